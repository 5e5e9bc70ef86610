import type { Json } from '../base/json.ts';
import { cellText, isEmpty, naturalKey, numberOf, timeOf } from './cells.ts';
import type { Sort } from './query.ts';

/** Past this many distinct texts, looking each one up costs more than it saves. */
const MAX_REMEMBERED = 4_096;

/** Row indexes in order. Ties keep their order, and empty cells come last either way. */
export function sortRows(rows: readonly Json[][], { column, descending }: Sort): Uint32Array {
  // For each row: its number, its time, or the index of its text's key.
  const amounts = new Float64Array(rows.length);
  const [numbers, dates, texts, empties]: [number[], number[], number[], number[]] = [[], [], [], []];
  const keys: string[] = [];
  const seen = new Map<Json | undefined, number>();

  function groupOf(cell: Json | undefined, index: number): number[] {
    const remembering = seen.size < MAX_REMEMBERED;
    const known = remembering && typeof cell !== 'number' ? seen.get(cell) : undefined;
    amounts[index] = known ?? numberOf(cell);
    if (known !== undefined) return texts;
    if (!Number.isNaN(amounts[index])) return numbers;
    if (isEmpty(cell)) return empties;
    amounts[index] = timeOf(cell);
    if (!Number.isNaN(amounts[index])) return dates;
    if (remembering) seen.set(cell, keys.length);
    amounts[index] = keys.push(naturalKey(cellText(cell))) - 1;
    return texts;
  }
  for (let index = 0; index < rows.length; index++) groupOf(rows[index]?.[column], index).push(index);

  // Whole numbers past 2^53 arrive as text, and neighbours round to the same amount.
  const breakTie = (a: number, b: number): number => {
    if (Math.abs(amounts[a] as number) <= Number.MAX_SAFE_INTEGER) return 0;
    const [one = '', other = ''] = [a, b].map((index) => cellText(rows[index]?.[column]));
    return /^-?\d+$/.test(one) && /^-?\d+$/.test(other) ? Number(BigInt(one) - BigInt(other)) : 0;
  };
  const sign = descending ? -1 : 1;
  const byAmount = (a: number, b: number): number =>
    sign * ((amounts[a] as number) - (amounts[b] as number) || breakTie(a, b));
  const groups = [numbers.sort(byAmount), dates.sort(byAmount), byRank(texts, amounts, ranksOf(keys, sign))];
  if (descending) groups.reverse();

  const order = new Uint32Array(rows.length);
  let filled = 0;
  for (const group of [...groups, empties]) {
    order.set(group, filled);
    filled += group.length;
  }
  return order;
}

/** Each key's place in the order. Equal keys share one. */
function ranksOf(keys: readonly string[], sign: number): Uint32Array {
  const order = Array.from(keys.keys()).sort((a, b) => {
    const one = keys[a] as string;
    const other = keys[b] as string;
    return one < other ? -sign : one === other ? 0 : sign;
  });
  const ranks = new Uint32Array(keys.length);
  for (let place = 1; place < order.length; place++) {
    const [slot, before] = [order[place] as number, order[place - 1] as number];
    ranks[slot] = keys[slot] === keys[before] ? (ranks[before] as number) : place;
  }
  return ranks;
}

/** A counting sort, so that a column of a few repeated texts takes no comparisons for its rows. */
function byRank(indexes: readonly number[], slots: Float64Array, ranks: Uint32Array): Uint32Array {
  const rankOf = (index: number): number => ranks[slots[index] as number] as number;
  const starts = new Uint32Array(ranks.length + 1);
  for (const index of indexes) (starts[rankOf(index) + 1] as number)++;
  for (let rank = 1; rank < starts.length; rank++) (starts[rank] as number) += starts[rank - 1] as number;
  const sorted = new Uint32Array(indexes.length);
  for (const index of indexes) sorted[(starts[rankOf(index)] as number)++] = index;
  return sorted;
}
