import { inBatches, type Work } from '../../base/work.ts';
import type { Profile } from '../table-source.ts';
import { LISTED_WORDS } from '../table-source.ts';
import { isPlaceholder } from '../values/text.ts';
import { type Column, valueAt } from './column.ts';

const LISTED_PLACEHOLDERS = 3;

/** How many rows have an amount, and which have the least and the greatest. */
interface Extent {
  count: number;
  least: number;
  most: number;
}

export function* profileOf(column: Column, length: number): Work<Profile> {
  const { amounts, words, info } = column;
  const extent: Extent = { count: 0, least: -1, most: -1 };
  if (amounts) yield* inBatches(length, (from, to) => extend(extent, amounts, from, to));

  const [first, placeholders]: [string[], string[]] = [[], []];
  let distinct = 0;
  yield* inBatches(words?.texts.length ?? 0, (from, to) => {
    for (let code = from; words && code < to; code++) {
      if (words.isWord[code]) {
        if (distinct++ < LISTED_WORDS) first.push(words.texts.at(code));
      } else if (placeholders.length < LISTED_PLACEHOLDERS && isPlaceholder(words.texts.at(code))) {
        placeholders.push(words.texts.at(code).trim());
      }
    }
  });
  const cells = words?.rows ?? 0;
  const ranged = extent.count > 0 && info.type !== 'text';
  return {
    ...(ranged && { range: [valueAt(column, extent.least), valueAt(column, extent.most)] }),
    empty: length - extent.count - cells,
    placeholders,
    words: { cells, distinct, first },
  };
}

function extend(extent: Extent, amounts: Float64Array, from: number, to: number): void {
  let { count, least, most } = extent;
  let low = amounts[least] ?? NaN;
  let high = amounts[most] ?? NaN;
  for (let row = from; row < to; row++) {
    const amount = amounts[row] as number;
    if (Number.isNaN(amount)) continue;
    count++;
    // Against NaN, the first amount is both.
    if (!(amount >= low)) {
      low = amount;
      least = row;
    }
    if (!(amount <= high)) {
      high = amount;
      most = row;
    }
  }
  Object.assign(extent, { count, least, most });
}
