import type { Json } from '../base/json.ts';
import { rowTest } from './filter.ts';
import type { Query } from './query.ts';
import { sortRows } from './sort.ts';

/** Each takes four bytes a row, and lives as long as the rows do. */
const KEPT_ORDERS = 4;
const orders = new WeakMap<object, Map<string, Uint32Array>>();

export interface Selected {
  total: number;
  /** The original index of each row from `offset` on, at most `limit` of them. */
  slice(offset: number, limit: number): number[];
}

/** The rows that a query picks. The last few answers are kept, so later pages neither sort nor filter again. */
export function selectRows(rows: readonly Json[][], query: Query): Selected {
  const order = orderOf(rows, query);
  const total = (order ?? rows).length;
  return {
    total,
    slice: (offset, limit) =>
      Array.from({ length: Math.min(limit, total - offset) }, (_, index) => order?.[offset + index] ?? offset + index),
  };
}

function orderOf(rows: readonly Json[][], { sort, search, filters }: Query): Uint32Array | undefined {
  const sorted = (): Uint32Array | undefined => sort && remembered(rows, [sort], () => sortRows(rows, sort));
  if (!search && !filters?.length) return sorted();
  return remembered(rows, [sort, search, filters], () => {
    const test = rowTest({ search, filters });
    const passes = Uint8Array.from(rows, (row) => Number(test(row)));
    return (sorted() ?? new Uint32Array(rows.length).map((_, index) => index)).filter((index) => passes[index]);
  });
}

function remembered(rows: object, question: unknown[], work: () => Uint32Array): Uint32Array {
  const kept = orders.get(rows) ?? new Map<string, Uint32Array>();
  const key = JSON.stringify(question);
  const order = kept.get(key) ?? work();
  kept.delete(key);
  orders.set(rows, kept.set(key, order));
  if (kept.size > KEPT_ORDERS) kept.delete(kept.keys().next().value as string);
  return order;
}
