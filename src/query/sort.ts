import type { Json } from '../kinds/model.ts';
import { cellText, isEmpty, naturalKey, numberOf, timeOf } from './cells.ts';
import type { Sort } from './query.ts';

/** Row indexes in order. Ties keep their order, and empty cells come last either way. */
export function sortRows(rows: readonly Json[][], { column, descending }: Sort): Uint32Array {
  const amounts = new Float64Array(rows.length);
  const keys: string[] = [];
  const [numbers, dates, texts, empties]: [number[], number[], number[], number[]] = [[], [], [], []];
  for (let index = 0; index < rows.length; index++) {
    const cell = rows[index]?.[column];
    let amount = numberOf(cell);
    if (!Number.isNaN(amount)) numbers.push(index);
    else if (isEmpty(cell)) empties.push(index);
    else {
      amount = timeOf(cell);
      if (Number.isNaN(amount)) {
        amount = keys.push(cellText(cell)) - 1;
        texts.push(index);
      } else dates.push(index);
    }
    amounts[index] = amount;
  }
  const ranks = rankTexts(keys);
  for (const index of texts) amounts[index] = ranks[amounts[index] as number] as number;
  const groups = [numbers, dates, texts].map((group) =>
    sortByAmount(group, amounts, descending, (index) => rows[index]?.[column]),
  );
  if (descending) groups.reverse();

  const order = new Uint32Array(rows.length);
  let filled = 0;
  for (const group of [...groups, empties]) {
    order.set(group, filled);
    filled += group.length;
  }
  return order;
}

/** Each text's place in natural order. Equal texts, which most columns are full of, are keyed and sorted once. */
function rankTexts(texts: readonly string[]): Uint32Array {
  const seen = new Map<string, number>();
  const keys: string[] = [];
  const slots = Uint32Array.from(texts, (text) => {
    const known = seen.size < MAX_REMEMBERED ? seen.get(text) : undefined;
    if (known !== undefined) return known;
    if (seen.size < MAX_REMEMBERED) seen.set(text, keys.length);
    return keys.push(naturalKey(text)) - 1;
  });
  const order = Array.from(keys.keys()).sort((a, b) => {
    const [one, other] = [keys[a] as string, keys[b] as string];
    return one < other ? -1 : one > other ? 1 : 0;
  });
  const ranks = new Uint32Array(keys.length);
  for (let place = 1; place < order.length; place++) {
    const [slot, before] = [order[place] as number, order[place - 1] as number];
    ranks[slot] = keys[slot] === keys[before] ? (ranks[before] as number) : place;
  }
  return slots.map((slot) => ranks[slot] as number);
}

/** Past this many distinct texts, looking each one up costs more than it saves. */
const MAX_REMEMBERED = 20_000;

function sortByAmount(
  indexes: number[],
  amounts: Float64Array,
  descending: boolean,
  cellAt: (index: number) => Json | undefined,
): number[] {
  // Whole numbers past 2^53 arrive as text, and neighbours round to the same amount.
  const breakTie = (a: number, b: number): number => {
    if (Math.abs(amounts[a] as number) <= Number.MAX_SAFE_INTEGER) return 0;
    const [one = '', other = ''] = [a, b].map((index) => cellText(cellAt(index)));
    return /^-?\d+$/.test(one) && /^-?\d+$/.test(other) ? Number(BigInt(one) - BigInt(other)) : 0;
  };
  const sign = descending ? -1 : 1;
  return indexes.sort((a, b) => sign * ((amounts[a] as number) - (amounts[b] as number) || breakTie(a, b)));
}
