// One column of a table as a store of bytes keeps it. It has the arrays that memory uses (see data/cells/cells.ts), so
// that opening a table is little more than reading it. Columns are typed anew after that, since a later release may
// type them better. This shape is part of the format: if memory's changes, convert to and from it here.
import type { Cells } from '../data/cells/cells.ts';
import { NumeralShape, type NumeralSpelling } from '../data/cells/numeral-shape.ts';
import { type JoinedTexts, TextList } from '../data/cells/text-list.ts';
import { TimeShape } from '../data/cells/time-shape.ts';

export interface StoredColumn {
  /** By row, and NaN where the cell is null or in the dictionary. */
  numbers: Float64Array | undefined;
  /** How many of `numbers` are not NaN. */
  held: number;
  /** With this, each number is the clock of a time that is written like this example. */
  timeLike: string | undefined;
  /** With this, each number is a cell of text that is spelled so. */
  numerals: NumeralSpelling | undefined;
  dictionary: StoredDictionary | undefined;
  /** What the column takes in memory, packed and as items of rows. */
  bytes: number;
  unpackedBytes: number;
}

interface StoredDictionary {
  /** By row, the index of its text, or 0 if it has none. */
  codes: Uint32Array;
  texts: JoinedTexts;
  /** By code, 1 if the text is the JSON of a cell that is not a string. */
  jsonCodes: Uint8Array;
  /** The codes whose text is white space or `NaN`. */
  blankCodes: readonly number[];
}

export function storedColumnOf(cells: Cells): StoredColumn {
  const { numbers, held, shape, numerals, dictionary, bytes, unpackedBytes } = cells;
  return {
    numbers,
    held,
    timeLike: shape?.write(0),
    numerals: numerals?.spelling(),
    dictionary: dictionary && {
      codes: dictionary.codes,
      texts: dictionary.texts.joined(),
      jsonCodes: dictionary.jsonCodes,
      blankCodes: dictionary.blankCodes,
    },
    bytes,
    unpackedBytes,
  };
}

export function cellsOf(column: StoredColumn, length: number): Cells {
  const { numbers, held, timeLike, numerals, dictionary, bytes, unpackedBytes } = column;
  return {
    length,
    numbers,
    shape: timeLike === undefined ? undefined : TimeShape.of(timeLike),
    numerals: numerals && NumeralShape.of(numerals),
    held,
    dictionary: dictionary && {
      codes: dictionary.codes,
      texts: TextList.of(dictionary.texts),
      jsonCodes: dictionary.jsonCodes,
      blankCodes: dictionary.blankCodes,
    },
    bytes,
    unpackedBytes,
  };
}
