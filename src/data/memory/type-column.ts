import { forEachIndex, type Work } from '../../base/work.ts';
import { type ColumnType, typeNoun, type Zones } from '../column-info.ts';
import { VERSION_DOUBT } from '../values/numbers.ts';
import { cellText, isBlank, isPlaceholder } from '../values/text.ts';
import { ARRAY_BYTES, type Cells, CellsBuilder, cellAt, type Dictionary, textsPerStep } from './cells.ts';
import type { Column, Words } from './column.ts';
import { readDates } from './read-dates.ts';
import { readBooleans, readNumbers } from './read-numbers.ts';
import type { Refusal, Values } from './read-values.ts';
import { type Uses, usesOf } from './survey.ts';

/** The column's own objects and functions. */
const COLUMN_BYTES = 400;

/** Gives cells their one type: the declared one, or else the first that they all bear out. */
export function* typeColumn(name: string, given: Cells, declared: ColumnType | undefined, zones: Zones): Work<Column> {
  const uses = yield* usesOf(given);
  const found = declared ? undefined : yield* findType(given, uses, zones);
  const type = declared ?? (found && 'info' in found ? found.info.type : 'text');

  // Numbers or times that are not of the column's type are words, and words are kept in a dictionary.
  const heldFit = given.shape ? type === 'date' || type === 'datetime' : type === 'number';
  const cells = given.numbers && !heldFit ? yield* asDictionary(given) : given;
  const counts = cells === given ? uses : yield* usesOf(cells);
  const outcome =
    found && (cells === given || type === 'text') ? found : yield* readAs(type, cells, counts, zones, declared);
  if ('needsText' in outcome) {
    const texts = yield* asDictionary(given, true);
    const column = yield* typeColumn(name, texts, declared, zones);
    return { ...column, cell: cellReader(given), bytes: column.bytes + texts.bytes };
  }
  const values = 'info' in outcome ? outcome : undefined;
  const words = cells.dictionary && (yield* wordsOf(cells.dictionary, counts, values?.byCode));

  const unread = values && words?.rows && cells.held === 0 && values.byCode.every(Number.isNaN);
  const doubt =
    (values?.info ?? (outcome as Refusal)).doubt ?? (unread ? `no cell reads as ${typeNoun(type)}` : undefined);
  if (words && !values) words.natural = declared === 'text' || doubt?.endsWith(VERSION_DOUBT);
  const blank = !declared && !values && !words?.rows;
  const ownAmounts = values && values.amounts !== given.numbers ? ARRAY_BYTES + values.amounts.byteLength : 0;
  return {
    info: { name, type, ...values?.info, ...(doubt && { doubt }), ...(blank && { blank }) },
    amounts: values?.amounts,
    words,
    hasNumerals: cells.numerals !== undefined,
    cell: cellReader(given),
    shown: values?.shown,
    bytes:
      COLUMN_BYTES +
      ownAmounts +
      (values?.bytes ?? 0) +
      (words ? ARRAY_BYTES + words.isWord.length : 0) +
      (cells === given ? 0 : cells.bytes),
  };
}

/** Made apart from the rest, so that it holds on to nothing but the cells. */
function cellReader(cells: Cells): Column['cell'] {
  return (row) => cellAt(cells, row);
}

function* findType(cells: Cells, uses: Uses, zones: Zones): Work<Values | Refusal> {
  let doubt: string | undefined;
  for (const type of ['number', 'datetime', 'boolean'] as const) {
    const outcome = yield* readAs(type, cells, uses, zones, undefined);
    if ('info' in outcome || outcome.needsText) return outcome;
    doubt = outcome.doubt ?? doubt;
  }
  return { doubt };
}

function* readAs(
  type: ColumnType,
  cells: Cells,
  uses: Uses,
  zones: Zones,
  declared: ColumnType | undefined,
): Work<Values | Refusal> {
  if (type === 'text') return {};
  if (type === 'date' || type === 'datetime') return yield* readDates(cells, uses, zones, declared);
  return yield* (type === 'number' ? readNumbers : readBooleans)(cells, uses, declared !== undefined);
}

/** With `keepsNumbers`, a cell that is a number is not made text, so that no convention applies to it. */
function* asDictionary(cells: Cells, keepsNumbers = false): Work<Cells> {
  const builder = new CellsBuilder(cells.length);
  yield* forEachIndex(cells.length, (row) => {
    const code = cells.dictionary?.codes[row];
    const cell = code ? cells.dictionary?.texts.at(code) : cellAt(cells, row);
    if (keepsNumbers && code && cells.dictionary?.jsonCodes[code]) builder.setJson(row, cell as string);
    else if (cell !== null) builder.setEntry(row, cellText(cell));
  });
  return builder.build(cells.length);
}

/** `amounts` is by code, and is given unless the column is text. */
function* wordsOf(dictionary: Dictionary, uses: Uses, amounts: Float64Array | undefined): Work<Words> {
  const { texts } = dictionary;
  const isWord = new Uint8Array(uses.length);
  let rows = 0;
  const visit = (code: number): void => {
    if (amounts && (!Number.isNaN(amounts[code]) || isPlaceholder(texts.at(code)))) return;
    if (isBlank(texts.at(code))) return;
    isWord[code] = 1;
    rows += uses[code] as number;
  };
  yield* forEachIndex(uses.length, visit, textsPerStep(dictionary));
  return { ...dictionary, isWord, rows };
}
