import { useMemo, useRef, useState } from 'preact/hooks';
import { useSettled } from '../../../ui/use-timers.ts';
import type { TableViewData } from '../types.ts';
import { type Asked, askedBy, type Choices, NO_CHOICES } from './choices.ts';
import type { Column } from './columns.ts';
import { movedChoices } from './moved-choices.ts';
import type { ViewQuery } from './view-query.ts';

const TYPING_REST_MS = 200;

export interface Choosing {
  choices: Choices;
  change(change: Partial<Choices>): void;
  /** What the rows should answer. It waits for typing to rest, and stays as it was while a filter cannot be read. */
  query: ViewQuery;
  problem: string | undefined;
  notes: string[];
  /** As things stand this moment, with some choices changed. */
  askedNow(change?: Partial<Choices>): Asked;
  /** What `query` will be once a refresh has given this view. */
  queryFor(view: TableViewData, columns: Column[]): ViewQuery;
}

/** Choices name columns by index, so they are kept with the headers that they were made under. */
interface Made {
  choices: Choices;
  headers: string[];
}

export function useChoices(view: TableViewData, columns: Column[]): Choosing {
  const { headers } = view;
  const [made, setMade] = useState<Made>({ choices: NO_CHOICES, headers });
  const settled = useSettled(made, TYPING_REST_MS);
  const choices = useMemo(() => choicesUnder(headers, made), [made, headers]);
  const askedOf = (asked: TableViewData, itsColumns: Column[]): Asked =>
    askedBy({ ...choicesUnder(asked.headers, made), typed: choicesUnder(asked.headers, settled).typed }, itsColumns);
  const { query, problem, notes = [] } = useMemo(() => askedOf(view, columns), [made, settled, columns]);

  const lastRead = useRef({ query: '{}', headers });
  const lastUnder = (names: string[]): string =>
    JSON.stringify(names) === JSON.stringify(lastRead.current.headers) ? lastRead.current.query : '{}';
  if (query) lastRead.current = { query: JSON.stringify(query), headers };
  const current = query ? lastRead.current.query : lastUnder(headers);
  return {
    choices,
    change: (change) => setMade((before) => ({ choices: { ...choicesUnder(headers, before), ...change }, headers })),
    query: useMemo(() => JSON.parse(current), [current]),
    problem,
    notes,
    askedNow: (change) => askedBy({ ...choices, ...change }, columns),
    queryFor: (next, itsColumns) => askedOf(next, itsColumns).query ?? JSON.parse(lastUnder(next.headers)),
  };
}

function choicesUnder(headers: string[], made: Made): Choices {
  return movedChoices(made.choices, made.headers, headers);
}
