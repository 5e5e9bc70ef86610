import { useMemo, useRef, useState } from 'preact/hooks';
import { useSettled } from '../../../ui/use-async.ts';
import { type Asked, askedBy, type Choices, NO_CHOICES } from './choices.ts';
import type { Column } from './columns.ts';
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
}

export function useChoices(columns: Column[], key: string | undefined): Choosing {
  const [choices, setChoices] = useState(NO_CHOICES);
  const typed = useSettled(choices.typed, TYPING_REST_MS);
  const {
    query,
    problem,
    notes = [],
  } = useMemo(() => askedBy({ ...choices, typed }, columns, key), [choices, typed, columns]);
  const lastRead = useRef('{}');
  if (query) lastRead.current = JSON.stringify(query);
  return {
    choices,
    change: (change) => setChoices((before) => ({ ...before, ...change })),
    query: useMemo(() => JSON.parse(lastRead.current), [lastRead.current]),
    problem,
    notes,
    askedNow: (change) => askedBy({ ...choices, ...change }, columns, key),
  };
}
