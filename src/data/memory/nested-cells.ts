import type { Cells } from './cells.ts';

const MAX_TRIED = 1_000;

/** The JSON of a column's first distinct cell that is an array or an object, and starts as the pattern says. */
export function firstNested({ dictionary }: Cells, start: RegExp = /^[[{]/): string | undefined {
  if (!dictionary) return undefined;
  const { jsonCodes, texts } = dictionary;
  for (let code = jsonCodes.indexOf(1), tried = 0; code >= 0 && tried < MAX_TRIED; tried++) {
    if (start.test(texts.at(code))) return texts.at(code);
    code = jsonCodes.indexOf(1, code + 1);
  }
  return undefined;
}
