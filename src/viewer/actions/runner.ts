// Runs a part's actions, one at a time, and only on the selection that the person saw and agreed to.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { type Signal, signal } from '@preact/signals';
import { memo } from '../../base/kept.ts';
import { count, messageOf, oneLine } from '../../base/text.ts';
import type { Action } from '../../protocol/part.ts';
import { runForPerson } from '../../ui/run-for-person.ts';
import type { PartLink, Selected } from '../../ui/view-props.ts';
import { refresherOf } from '../live/refresher.ts';
import { type Chosen, type PartNode, until } from '../part-tree.ts';
import { navigate } from '../trail/navigate.ts';
import { MAX_DEPTH, type Step } from '../trail/trail.ts';

/** An action that waits for the person's word. */
export interface Question {
  action: Action;
  selected: Selected;
  /** Gives what it is about as that stands now, which is the selection or the one item that is being opened. */
  chosen(): Chosen;
  /** Of what it is about, when it was asked. */
  version: string;
}

export interface Progress {
  /** The action under way. */
  running?: Action;
  question?: Question;
  notice?: string;
  error?: string;
  result?: CallToolResult;
}

export const runnerOf: (node: PartNode) => ActionRunner = memo((node: PartNode) => new ActionRunner(node));

/** A part's `link.open`. */
export function openerOf(node: PartNode): PartLink['open'] {
  const firstOf = ({ actions }: PartNode): Action | undefined => actions.find((action) => action.navigate);
  const findOwner = (): PartNode | undefined => [node, ...node.ancestors()].find(firstOf);
  if (!findOwner()) return undefined;
  return async (item) => {
    const owner = findOwner();
    if (!owner) return;
    const runner = runnerOf(owner);
    await runner.press(firstOf(owner) as Action, item);
    await until(() => !runner.progress.value.question && !runner.progress.value.running);
  };
}

class ActionRunner {
  readonly progress: Signal<Progress> = signal({});
  /** The progress of an action of an inner part that a refresh has taken away. */
  readonly inherited: Signal<Progress> = signal({});
  readonly #node: PartNode;
  /** The label of an action that may be changing the selected items, until its refresh is drawn. */
  #changingBy: string | undefined;

  constructor(node: PartNode) {
    this.#node = node;
  }

  /** Why an action cannot run as things stand. */
  obstacleTo(action: Action): string | undefined {
    return action.needs && unmetNeed(action, this.#node.wholeSelection().size);
  }

  async press(action: Action, chosen = (): Chosen => this.#node.wholeSelection(), agreed?: Question): Promise<void> {
    if (this.progress.value.running) return;
    if (this.#stillRuns(action)) return this.#show(stillRunning(action.label));
    if (action.navigate && this.#node.step.depth >= MAX_DEPTH)
      return this.#show({ notice: `No more than ${MAX_DEPTH} views can be opened in a row. Go back to open another.` });
    if (!this.inherited.value.running) this.inherited.value = {};
    this.#show({ running: action });
    this.#show(await this.#proceed(action, chosen, agreed).catch((error: unknown) => ({ error: messageOf(error) })));
  }

  answer(agrees: boolean): void {
    const { question } = this.progress.value;
    if (agrees && question) void this.press(question.action, question.chosen, question);
    else this.#show({});
  }

  /** Withdraws a question that is no longer about what would run. */
  review(offered: Action[]): void {
    const { question } = this.progress.value;
    if (!question) return;
    const { action, chosen, version } = question;
    if (chosen().version !== version) this.#show(withdrawn('selection', action));
    else if (!offered.some((each) => callOf(each) === callOf(action))) this.#show(withdrawn('action', action));
  }

  /** The part has left the tree, so the one around it shows what comes of its action. */
  leave(): void {
    const { question, running, result, error } = this.progress.value;
    // What had ended in an answer goes with that answer, which the next one may be replacing.
    const isResultShown = this.#node.ancestors().some(({ hasLeft }) => !hasLeft);
    if (question) this.#show(withdrawn('view', question.action));
    else if (running || (isResultShown && (result || error))) this.#show(this.progress.value);
  }

  async #proceed(action: Action, chosen: () => Chosen, agreed: Question | undefined): Promise<Progress> {
    const { version } = chosen();
    // Indexes and paths that the page knows to be old must not reach the tool.
    await this.#node.untilDrawn();
    const selection = chosen();
    if (selection.version !== version) return withdrawn('selection', action);
    const selected = await Promise.resolve(selection.take()).catch((error: unknown) => {
      throw new Error(`"${action.label}" was not run, because the selection is not all here. ${messageOf(error)}`);
    });
    const notice = unmetNeed(action, selected.size);
    if (notice) return { notice };
    const rival = this.#rival();
    if (rival && selected.size > 0) return stillRunning(rival);
    if (action.confirm && agreed?.version !== version) return { question: { action, selected, chosen, version } };
    if (!action.refresh) return call(action, selected, this.#node.step);
    if (selected.size > 0) this.#changingBy = action.label;
    const outcome = await call(action, selected, this.#node.step);
    // Even a failure may have done part of the work. Until the refresh, the old rows must not be acted on again.
    this.#show({ ...outcome, running: action });
    const hasRefreshed = await refresherOf(this.#node).askNearest();
    this.#changingBy = undefined;
    return hasRefreshed ? outcome : { ...outcome, notice: 'This view has no refresh, so it may now be out of date.' };
  }

  /** The label of an action, of a part around this one or inside it, that may be changing some of the same items. */
  #rival(): string | undefined {
    const others = [...this.#node.ancestors(), ...this.#node.descendants()].map(runnerOf);
    return others.map((each) => each.#changingBy).find(Boolean);
  }

  /** Whether the same action was started in a part that a refresh has since taken away. */
  #stillRuns(action: Action): boolean {
    return [this.#node, ...this.#node.surrounding()].some((node) => {
      const { running } = runnerOf(node).inherited.value;
      return running !== undefined && callOf(running) === callOf(action);
    });
  }

  #show(progress: Progress): void {
    this.progress.value = progress;
    if (!this.#node.hasLeft) return;
    const heir = this.#node.surrounding().find(({ hasLeft }) => !hasLeft);
    if (heir) runnerOf(heir).inherited.value = progress;
  }
}

/** Identifies an action across refreshes, which may reword its confirmation. */
function callOf({ label, tool, arguments: given }: Action): string {
  return JSON.stringify([label, tool, given]);
}

function withdrawn(changed: 'selection' | 'action' | 'view', { label }: Action): Progress {
  return { notice: `The ${changed} changed, so "${label}" was not run.` };
}

function stillRunning(label: string): Progress {
  return { notice: `"${label}" is still running.` };
}

function unmetNeed({ label, needs }: Action, size: number | undefined): string | undefined {
  if (size === undefined || needs === undefined || (needs === 'one' ? size === 1 : size > 0)) return undefined;
  return `Select ${needs === 'one' ? 'exactly' : 'at least'} one item for "${label}".`;
}

async function call(action: Action, { items, size }: Selected, step: Step): Promise<Progress> {
  const args = { ...action.arguments, selection: items };
  const did = `ran "${oneLine(action.label, 80)}"${size > 0 ? ` on ${count(size, 'selected item')}` : ''}`;
  try {
    const result = await runForPerson({ did, tool: action.tool, args });
    return action.navigate && (await navigate(step, action.label, args, result)) ? {} : { result };
  } catch (error) {
    return { error: messageOf(error) };
  }
}
