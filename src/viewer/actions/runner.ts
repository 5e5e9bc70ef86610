import type { CallToolResult } from '@modelcontextprotocol/client';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count, messageOf, oneLine } from '../../base/text.ts';
import type { Action } from '../../protocol/part.ts';
import { runForPerson } from '../../ui/run-for-person.ts';
import type { Selected } from '../../ui/view-props.ts';
import type { Refresher } from '../live/refresher.ts';
import type { Selections } from '../selections.ts';
import { useWatched } from '../watched.ts';

/** An action that waits for the person's word. */
export interface Question {
  action: Action;
  selected: Selected;
  /** Of the selection that it is about. */
  version: string;
}

interface State {
  isBusy?: boolean;
  question?: Question;
  notice?: string;
  error?: string;
  result?: CallToolResult;
}

export interface Acting extends State {
  /** Why an action cannot run as things stand. */
  obstacleTo(action: Action): string | undefined;
  press(action: Action): void;
  answer(agrees: boolean): void;
}

/** Runs a part's actions, one at a time, and only on the selection that the person saw and agreed to. */
export function useActions(actions: Action[], selections: Selections, refresher: Refresher): Acting {
  const [state, setState] = useState<State>({});
  const isBusy = useRef(false);
  useWatched(selections);
  const { question } = state;

  const offered = (action: Action): boolean => actions.some((each) => callOf(each) === callOf(action));
  const outdated =
    question && (selections.version !== question.version ? 'selection' : !offered(question.action) && 'action');
  useLayoutEffect(() => {
    if (outdated) setState({ notice: `The ${outdated} changed, so "${question.action.label}" was not run.` });
  }, [outdated]);

  async function proceed(action: Action, agreed: Question | undefined): Promise<State> {
    const { version } = selections;
    const selected = await selections.take().catch((error: unknown) => {
      throw new Error(`"${action.label}" was not run, because the selection is not all here. ${messageOf(error)}`);
    });
    const notice = unmetNeed(action, selected.size);
    if (notice) return { notice };
    if (action.confirm && agreed?.version !== version) return { question: { action, selected, version } };
    return run(action, selected, refresher);
  }

  async function start(action: Action, agreed?: Question): Promise<void> {
    if (isBusy.current) return;
    isBusy.current = true;
    setState({ isBusy: true });
    setState(await proceed(action, agreed).catch((error: unknown) => ({ error: messageOf(error) })));
    isBusy.current = false;
  }

  return {
    ...state,
    obstacleTo: (action) => unmetNeed(action, selections.size),
    press: (action) => void start(action),
    answer: (agrees) => void (agrees && question ? start(question.action, question) : setState({})),
  };
}

/** A refresh may reword the question, but must leave what it is about. */
function callOf({ label, tool, arguments: given }: Action): string {
  return JSON.stringify([label, tool, given]);
}

function unmetNeed({ label, needs }: Action, size: number | undefined): string | undefined {
  if (size === undefined || needs === undefined || (needs === 'one' ? size === 1 : size > 0)) return undefined;
  return `Select ${needs === 'one' ? 'exactly' : 'at least'} one item for "${label}".`;
}

/** A call that failed may have done part of its work, so the refresh follows either way. */
async function run(action: Action, { items, size }: Selected, refresher: Refresher): Promise<State> {
  const state = await runForPerson({
    did: `ran "${oneLine(action.label, 80)}"${size > 0 ? ` on ${count(size, 'selected item')}` : ''}`,
    tool: action.tool,
    args: { ...action.arguments, selection: items },
  }).then(
    (result) => ({ result }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  if (!action.refresh || refresher.askNearest()) return state;
  return { ...state, notice: 'This view has no refresh, so it may now be out of date.' };
}
