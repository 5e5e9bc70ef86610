// Gives a column its type in two steps. First its cells are surveyed alone. Then, once the surveys of all the table's
// columns have settled its conventions, they are read.
import { forEachIndex, type Work } from '../../base/work.ts';
import { ARRAY_BYTES, asDictionary, type Cells, cellAt, type Dictionary, textsPerStep } from '../cells/cells.ts';
import { type ColumnType, typeNoun, type Zones } from '../column-info.ts';
import { readDate } from '../values/dates.ts';
import { readNumber, VERSION_DOUBT } from '../values/numbers.ts';
import { isPlaceholder } from '../values/text.ts';
import type { Column, TypedDictionary } from './column.ts';
import type { Conventions } from './conventions.ts';
import { measureDoubt } from './measures.ts';
import { surveyDates } from './read-dates.ts';
import { surveyBooleans, surveyNumbers } from './read-numbers.ts';
import { SPELLING_DOUBT } from './spellings.ts';
import { type Candidate, type Choice, mostInvalid, type Refusal, type Uses, usesOf, type Values } from './survey.ts';

/** The column's own objects and functions. */
const COLUMN_BYTES = 1_000;
const SAMPLED_TEXTS = 128;
const FIRST_TEXTS = 20;

/** What an author has said of one column. */
export interface Declaration {
  type?: ColumnType | undefined;
  locale?: string | undefined;
  /** It has a format or a sum, so its numbers are quantities however they are spelled. */
  hasQuantities?: boolean;
}

export interface SurveyedColumn {
  cells: Cells;
  uses: Uses;
  declared: Declaration;
  /** The type that its cells were read as, unless it is text. */
  candidate: Candidate | undefined;
  /** Why it is text, though it looks like more. */
  doubt?: string | undefined;
}

/** Finds the type that is declared, or else the one that the cells bear out. */
export function* surveyColumn(cells: Cells, declared: Declaration, tableLocale?: string): Work<SurveyedColumn> {
  const { type, locale = tableLocale, hasQuantities } = declared;
  const uses = yield* usesOf(cells);
  const column = { cells, uses, declared, candidate: undefined };
  const surveyAs = (family: Candidate['family'], these: Cells, theirUses: Uses): Work<Candidate | undefined> => {
    if (family === 'boolean') return surveyBooleans(these, theirUses, type !== undefined);
    if (family === 'date') return surveyDates(these, theirUses, type, locale);
    return surveyNumbers(these, theirUses, { isDeclared: type !== undefined, hasQuantities, locale });
  };
  if (type === 'text') return column;
  if (!type && isPlainlyText(cells, locale)) return { ...column, doubt: measureDoubt(cells) };

  const found = type ? undefined : yield* bestCandidate(cells, (family) => surveyAs(family, cells, uses));
  if (found && !('family' in found)) return { ...column, doubt: found.doubt ?? measureDoubt(cells) };
  const family = found?.family ?? (type === 'number' || type === 'boolean' ? type : 'date');
  if (cells.held === 0 || family === (cells.shape ? 'date' : 'number')) {
    return { ...column, candidate: found ?? (yield* surveyAs(family, cells, uses)) };
  }
  // Packed numbers or times that are not of the column's type are invalid cells, and those must be in the dictionary.
  const texts = yield* asDictionary(cells, family === 'number');
  return { ...column, candidate: yield* surveyAs(family, texts, yield* usesOf(texts)) };
}

/**
 * Whether a sample of a large dictionary shows that far too few texts are numbers or dates for the column to be either.
 */
function isPlainlyText(cells: Cells, locale: string | undefined): boolean {
  const texts = cells.dictionary?.texts;
  if (!texts || texts.length < 4 * mostInvalid(cells)) return false;
  let invalid = 0;
  for (let step = 0; step < SAMPLED_TEXTS; step++) {
    const text = texts.at(Math.floor(((step + 0.5) * texts.length) / SAMPLED_TEXTS));
    if (!readNumber(text) && !readDate(text, locale)) invalid++;
  }
  return invalid > 0.75 * SAMPLED_TEXTS;
}

/** Tries numbers and dates, and gives the type that fits more rows. If neither fits, it tries booleans. */
function* bestCandidate(
  cells: Cells,
  surveyAs: (family: Candidate['family']) => Work<Candidate | undefined>,
): Work<Candidate | Refusal> {
  let best: Candidate | undefined;
  for (const family of cells.shape ? (['date', 'number'] as const) : (['number', 'date'] as const)) {
    const candidate = (yield* surveyAs(family)) as Candidate;
    const { values, invalid, mostlyValues } = candidate.survey;
    if (!mostlyValues) continue;
    if (!candidate.refusal && values.cells > invalid.cells) return candidate;
    const lead = values.cells - (best?.survey.values.cells ?? 0);
    // In a tie, numbers are taken unless they are in doubt. Of two doubts, that about dates says more.
    const number = family === 'number' ? candidate : best;
    const winsTie = (family === 'number') === !number?.refusal;
    if (lead > 0 || (lead === 0 && winsTie)) best = candidate;
  }
  if (best && !best.refusal) return best;
  return (yield* surveyAs('boolean')) ?? { doubt: best?.refusal };
}

export function* typeSurveyed(
  name: string,
  column: SurveyedColumn,
  conventions: Conventions,
  zones: Zones,
): Work<Column> {
  const { cells: given, declared } = column;
  const choice = column.candidate && conventions.choose(column.candidate, declared.locale);
  const candidate = choice && (yield* withMarkOf(choice, column.candidate as Candidate, declared));
  const outcome: Values | Refusal = candidate ? yield* candidate.read(choice, zones) : { doubt: column.doubt };
  const values = 'info' in outcome ? outcome : undefined;

  let { cells, uses } = values && candidate ? candidate.survey : column;
  if (!values && cells.held > 0) {
    cells = yield* asDictionary(given, false);
    uses = yield* usesOf(cells);
  }
  const dictionary = cells.dictionary && (yield* typedDictionary(cells.dictionary, uses, values?.byCode));
  const type = values?.info.type ?? 'text';
  const unread = values && dictionary?.textRows && cells.held === 0 && values.byCode.every(Number.isNaN);
  const doubt =
    (values?.info ?? (outcome as Refusal)).doubt ?? (unread ? `no cell reads as ${typeNoun(type)}` : undefined);
  const hasVersions = [VERSION_DOUBT, SPELLING_DOUBT].some((ending) => doubt?.endsWith(ending));
  const hasNaturalOrder = !values && (declared.type === 'text' || hasVersions);
  const blank = !declared.type && !values && !dictionary?.textRows;
  const ownNumbers = values && values.numbers !== given.numbers ? ARRAY_BYTES + values.numbers.byteLength : 0;
  return {
    info: { name, type, ...values?.info, ...(doubt && { doubt }), ...(blank && { blank }) },
    numbers: values?.numbers,
    dictionary,
    hasNaturalOrder,
    hasDoubles: type === 'number',
    hasDates: !values && !hasNaturalOrder && doubt !== undefined && startsWithDates(cells),
    hasNumerals: cells.numerals !== undefined,
    mayBeNames: values?.mayBeNames,
    cell: cellReader(given),
    shown: values?.shown,
    bytes:
      COLUMN_BYTES +
      ownNumbers +
      (values?.bytes ?? 0) +
      (dictionary ? ARRAY_BYTES + dictionary.isText.length : 0) +
      (cells === given ? 0 : cells.bytes),
  };
}

/**
 * Numerals may have been packed with another decimal mark than the chosen one. They are then read again from their
 * text.
 */
function* withMarkOf({ convention }: Choice, candidate: Candidate, { type }: Declaration): Work<Candidate> {
  const { cells } = candidate.survey;
  const { numerals } = cells;
  const marked = numerals ? numerals.decimal.cells + numerals.ambiguous.cells : 0;
  if (marked === 0 || numerals?.hasComma === (convention === 'european')) return candidate;
  const texts = yield* asDictionary(cells, true);
  return yield* surveyNumbers(texts, yield* usesOf(texts), { isDeclared: type !== undefined, hasQuantities: true });
}

/** Goes by the first few texts. Codes such as `1037-02` read as months, so those do not count. */
function startsWithDates({ dictionary }: Cells): boolean {
  const length = Math.min(dictionary?.texts.length ?? 0, FIRST_TEXTS);
  const readings = Array.from({ length }, (_, code) => readDate(dictionary?.texts.at(code) ?? ''));
  return readings.some((reading) => reading && reading.span !== 'month');
}

/** Made apart from the rest, so that it holds on to nothing but the cells. */
function cellReader(cells: Cells): Column['cell'] {
  return (row) => cellAt(cells, row);
}

/**
 * Marks which entries of a dictionary are text. `numbers` has each code's number, and is given unless the column is
 * text.
 */
function* typedDictionary(
  dictionary: Dictionary,
  uses: Uses,
  numbers: Float64Array | undefined,
): Work<TypedDictionary> {
  const { codes, texts, blankCodes } = dictionary;
  const isText = new Uint8Array(uses.length).fill(1);
  const placeholderCodes: number[] = [];
  let rows = codes.length;
  const exclude = (code: number): void => {
    if (isText[code]) rows -= uses[code] as number;
    isText[code] = 0;
  };
  exclude(0);
  for (const code of blankCodes) exclude(code);
  if (numbers) {
    const visit = (code: number): void => {
      const isRead = !Number.isNaN(numbers[code]);
      if (!isRead && !isPlaceholder(texts.at(code))) return;
      if (!isRead) placeholderCodes.push(code);
      exclude(code);
    };
    yield* forEachIndex(uses.length, visit, textsPerStep(dictionary));
  }
  return { ...dictionary, isText, textRows: rows, placeholderCodes };
}
