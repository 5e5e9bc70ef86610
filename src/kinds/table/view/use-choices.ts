import { useMemo, useRef } from 'preact/hooks';
import { useSettled } from '../../../ui/use-timers.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import { type Asked, askedBy, type Choices, drawnColumns, NO_CHOICES } from './choices.ts';
import type { Column } from './columns.ts';
import type { ViewQuery } from './view-query.ts';

const TYPING_REST_MS = 200;

export interface Choosing {
  choices: Choices;
  change(change: Partial<Choices>): void;
  /** The columns that are not hidden. */
  drawn: Column[];
  /** What the rows should answer. It waits for typing to rest, and stays as it was while a filter cannot be read. */
  query: ViewQuery;
  problem: string | undefined;
  notes: string[];
  /** As things stand this moment, with some choices changed. */
  askedNow(change?: Partial<Choices>): Asked;
  /** What `query` will be once a refresh has given these columns. */
  queryFor(columns: Column[]): ViewQuery;
}

export function useChoices(link: PartLink, columns: Column[]): Choosing {
  const state = link.state('choices', NO_CHOICES);
  const choices = state.value;
  const typed = useSettled(choices.typed, TYPING_REST_MS);
  const settled = useMemo(() => ({ ...choices, typed }), [choices, typed]);
  const { query, problem, notes = [] } = useMemo(() => askedBy(settled, columns), [settled, columns]);

  const lastReadable = useRef(NO_CHOICES);
  if (query) lastReadable.current = settled;
  const queryFor = (given: Column[]): ViewQuery =>
    askedBy(settled, given).query ?? askedBy(lastReadable.current, given).query ?? {};
  const current = query ?? queryFor(columns);
  return {
    choices,
    change(change) {
      state.value = { ...state.value, ...change };
    },
    drawn: useMemo(() => drawnColumns(columns, choices.hidden), [columns, choices.hidden]),
    // Rows are fetched whenever this is a new object.
    query: useMemo(() => current, [JSON.stringify(current)]),
    problem,
    notes,
    askedNow: (change) => askedBy({ ...choices, ...change }, columns),
    queryFor,
  };
}
