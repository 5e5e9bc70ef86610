import type { CallToolResult } from '@modelcontextprotocol/client';
import { type Context, createContext } from 'preact';
import { count, messageOf, oneLine } from '../../base/text.ts';
import type { Action } from '../../protocol/part.ts';
import { runForPerson } from '../../ui/run-for-person.ts';
import type { Selected } from '../../ui/view-props.ts';
import type { Refresher } from '../live/refresher.ts';
import type { Selections } from '../selections.ts';
import { Watched } from '../watched.ts';

/** An action that waits for the person's word. */
export interface Question {
  action: Action;
  selected: Selected;
  /** Of the selection that it is about. */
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

/** Runs a part's actions, one at a time, and only on the selection that the person saw and agreed to. */
export class ActionRunner extends Watched {
  progress: Progress = {};
  /** The progress of an action of an inner part that a refresh has taken away. */
  inherited: Progress = {};
  readonly #selections: Selections;
  readonly #refresher: Refresher;
  readonly #outer: ActionRunner | undefined;
  #hasLeft = false;

  constructor(selections: Selections, refresher: Refresher, outer: ActionRunner | undefined) {
    super();
    this.#selections = selections;
    this.#refresher = refresher;
    this.#outer = outer;
  }

  /** Why an action cannot run as things stand. */
  obstacleTo(action: Action): string | undefined {
    return unmetNeed(action, this.#selections.size);
  }

  async press(action: Action, agreed?: Question): Promise<void> {
    if (this.progress.running) return;
    if (this.#stillRuns(action)) return this.#show(stillRunning(action.label));
    if (!this.inherited.running) this.inherited = {};
    this.#show({ running: action });
    this.#show(await this.#proceed(action, agreed).catch((error: unknown) => ({ error: messageOf(error) })));
  }

  answer(agrees: boolean): void {
    const { question } = this.progress;
    if (agrees && question) void this.press(question.action, question);
    else this.#show({});
  }

  /** Withdraws a question that is no longer about what would run. */
  review(offered: Action[]): void {
    const { question } = this.progress;
    if (!question) return;
    const isOffered = offered.some((each) => callOf(each) === callOf(question.action));
    const what = this.#selections.version !== question.version ? 'selection' : !isOffered && 'action';
    if (what) this.#show(withdrawn(what, question.action));
  }

  /** The part is gone, so the one around it shows what comes of its action. */
  leave(): void {
    const { question, running, result, error } = this.progress;
    this.#hasLeft = true;
    if (question) this.#show(withdrawn('view', question.action));
    else if (running || result || error) this.#show(this.progress);
  }

  async #proceed(action: Action, agreed: Question | undefined): Promise<Progress> {
    const { version } = this.#selections;
    // Indexes and paths that the page knows to be old must not reach the tool.
    await this.#refresher.untilDrawn();
    if (this.#selections.version !== version) return withdrawn('selection', action);
    const selected = await this.#selections.take().catch((error: unknown) => {
      throw new Error(`"${action.label}" was not run, because the selection is not all here. ${messageOf(error)}`);
    });
    const notice = unmetNeed(action, selected.size);
    if (notice) return { notice };
    const { rival } = this.#selections;
    if (rival && selected.size > 0) return stillRunning(rival);
    if (action.confirm && agreed?.version !== version) return { question: { action, selected, version } };
    if (!action.refresh) return call(action, selected);
    if (selected.size > 0) this.#selections.changingBy = action.label;
    const outcome = await call(action, selected);
    // Even a failure may have done part of the work. Until the refresh, the old rows must not be acted on again.
    this.#show({ ...outcome, running: action });
    const hasRefreshed = await this.#refresher.askNearest();
    this.#selections.changingBy = undefined;
    return hasRefreshed ? outcome : { ...outcome, notice: 'This view has no refresh, so it may now be out of date.' };
  }

  #stillRuns(action: Action): boolean {
    const { running } = this.inherited;
    return (running && callOf(running) === callOf(action)) || (this.#outer ? this.#outer.#stillRuns(action) : false);
  }

  #show(progress: Progress): void {
    this.progress = progress;
    const heir = this.#nearestShown();
    if (heir && heir !== this) heir.inherited = progress;
    heir?.changed();
  }

  #nearestShown(): ActionRunner | undefined {
    if (!this.#hasLeft) return this;
    return this.#outer ? this.#outer.#nearestShown() : undefined;
  }
}

export const OuterRunner: Context<ActionRunner | undefined> = createContext<ActionRunner | undefined>(undefined);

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

function call(action: Action, { items, size }: Selected): Promise<Progress> {
  return runForPerson({
    did: `ran "${oneLine(action.label, 80)}"${size > 0 ? ` on ${count(size, 'selected item')}` : ''}`,
    tool: action.tool,
    args: { ...action.arguments, selection: items },
  }).then(
    (result) => ({ result }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
}
