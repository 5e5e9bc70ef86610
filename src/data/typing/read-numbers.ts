// Types a column as numbers or as booleans: surveys its cells, reads them under the chosen convention, and finds its
// unit, its decimals and any doubt.
import { inBatches, type Work } from '../../base/work.ts';
import type { Cells } from '../cells/cells.ts';
import type { Digits } from '../column-info.ts';
import { isSameUnit, readNumber, VERSION_DOUBT } from '../values/numbers.ts';
import { certain, type Reading, readBoolean } from '../values/reading.ts';
import { LEAST_DECIMALS, ROUNDED_DECIMALS, signsOf } from '../values/write.ts';
import { hasConvention, isFew } from './conventions.ts';
import { looksLikeQuantities, spellingDoubt } from './spellings.ts';
import {
  type Candidate,
  type Choice,
  joinDoubts,
  numbersByRow,
  type Refusal,
  Survey,
  Tally,
  type Uses,
  type Values,
} from './survey.ts';

/** More than all the spellings of true, false and nothing that one column would have. */
const MAX_BOOLEAN_TEXTS = 100;
/** The countries that write these signs have a decimal point. */
const POINT_CURRENCY = /^(US|[ACS]|AU|CA|HK|NZ)?\$$|^([£¥₹₩円元원]|USD|GBP|JPY|INR)$/;
const SEPARATOR = /\d[,'’\s]\d/;
const GROUPED_BY_SPACE = /\d\s\d/;
/**
 * Text such as `999 799` may be two numbers. With a space that does not break, a group such as 000, or a fraction, it
 * is plainly one.
 */
const LIKE_TWO_NUMBERS = /^\D*\d+( [1-9]\d\d)+\D*$/;

/** What is known of a column besides its cells. */
interface Known {
  isDeclared: boolean;
  /** Its author has given it a format or a sum. */
  hasQuantities?: boolean | undefined;
  locale?: string | undefined;
}

/** What the cells of a column of numbers say besides their values. */
interface Findings {
  /** Its currencies and `%`, each once, and `plain numbers` if those stand beside `%`. */
  units: string[];
  /** It has a cell such as `950`. */
  hasSmallWhole: boolean;
  hasSeparators: boolean;
  /** The cells whose digits are grouped with spaces. */
  spaced: Tally;
  hasDebits: boolean;
  /** The codes of the cells that have CR. */
  credits: number[];
  /** Whether the cells that have neither DR nor CR include positive and negative numbers. */
  hasPositive: boolean;
  hasNegative: boolean;
}

export function* surveyNumbers(cells: Cells, uses: Uses, known: Known): Work<Candidate> {
  const { isDeclared, hasQuantities } = known;
  const found: Findings = {
    units: [],
    hasSmallWhole: false,
    hasSeparators: false,
    spaced: new Tally(),
    hasDebits: false,
    credits: [],
    hasPositive: false,
    hasNegative: false,
  };
  const units = new Set<string>();
  let hasPlain = false;
  const read = (cell: string | number, code: number): Reading | undefined => {
    const reading = typeof cell === 'number' ? certain(cell) : readNumber(cell);
    if (!reading) return undefined;
    const { american, european, unit, entry } = reading;
    const number = american || european;
    if (unit) units.add(unit);
    else if (number) hasPlain = true;
    if (entry === 'CR') found.credits.push(code);
    else if (entry === 'DR') found.hasDebits = true;
    else if (number > 0) found.hasPositive = true;
    else if (number < 0) found.hasNegative = true;
    if (typeof cell === 'string' && GROUPED_BY_SPACE.test(cell)) found.spaced.add(cell, uses[code] as number);
    found.hasSeparators ||= !Number.isNaN(american) && SEPARATOR.test(String(cell));
    found.hasSmallWhole ||= american === european && isSmallWhole(american);
    return reading;
  };
  const survey = yield* new Survey(cells, uses).run(read, !cells.shape, isDeclared);

  const distinct = [...units].filter((unit, index, all) => all.findIndex((each) => isSameUnit(each, unit)) === index);
  // A plain 0.5 beside 12% may mean 50% or 0.5%. Beside $12 it can only be dollars.
  const mixesPercent = units.has('%') && (hasPlain || someHeld(cells, Boolean));
  found.units = [...distinct, ...(mixesPercent ? ['plain numbers'] : [])];
  const candidate: Candidate = {
    family: 'number',
    survey,
    read: (choice) => readNumbers(survey, found, choice, known),
  };
  if (isDeclared || !survey.mostlyValues) return candidate;

  const isMistake = (doubt: string, count: number): boolean =>
    isFew(count, survey.values.cells - count) &&
    (looksLikeQuantities(survey) || (doubt === VERSION_DOUBT && survey.onlyAmerican.cells === 0));
  const refusal = survey.firstDoubt(isMistake) ?? mixedDoubt(found);
  return { ...candidate, refusal: refusal ?? (hasQuantities ? undefined : yield* spellingDoubt(survey)) };
}

function* readNumbers(survey: Survey, found: Findings, choice: Choice, known: Known): Work<Values | Refusal> {
  if (choice.conflict && !known.isDeclared) return { doubt: choice.conflict };
  const { cells } = survey;
  const hasComma = choice.convention === 'european' && hasConvention(survey);
  const byCode = hasComma ? survey.european : survey.american;
  const negativeEntry = negativeEntryOf(cells, found);
  if (negativeEntry === 'CR') for (const code of found.credits) byCode[code] = -(byCode[code] as number);
  const numbers = yield* numbersByRow(cells, byCode);
  const [unit, secondUnit] = found.units;
  const info = {
    type: 'number',
    ...(yield* digitsOf(numbers)),
    ...(secondUnit ? { mixedUnits: found.units } : unit && { unit }),
    ...(hasComma && { convention: 'decimal comma' as const }),
    ...(negativeEntry && { negativeEntry }),
    ...joinDoubts(
      choice.conflict ?? markDoubt(survey, found, choice),
      !hasComma && spaceDoubt(survey, found, known),
      negativeEntry === 'DR' && 'DR is read as negative and CR as positive',
      negativeEntry === 'CR' && 'CR is read as negative and an amount with no sign as positive',
      mixedDoubt(found),
    ),
  } as const;
  const areQuantities = known.hasQuantities || unit || hasComma || found.hasSeparators;
  const hasSpellings = hasConvention(survey) || survey.values.cells > cells.held;
  return { info, byCode, numbers, mayBeNames: hasSpellings && !areQuantities };
}

/** A rare cell such as `999 799` may be an old price and a new one, unless the locale groups digits so. */
function spaceDoubt({ values }: Survey, { spaced }: Findings, { locale }: Known): string | undefined {
  const others = values.cells - spaced.cells;
  const isRare = others > 0 && (spaced.distinct === 1 || isFew(spaced.cells, others));
  if (!isRare || !LIKE_TWO_NUMBERS.test(spaced.example)) return undefined;
  if (locale && /\s/.test(signsOf(locale, {}).group)) return undefined;
  return `${spaced.example} is read as one number and may be several`;
}

function mixedDoubt({ units }: Findings): string | undefined {
  return units.length > 1 ? `it mixes ${units.slice(0, 4).join(' and ')}` : undefined;
}

/**
 * Says which of DR and CR is negative. An account's statement marks what leaves it with DR. A card's statement leaves
 * its charges bare, and marks repayments with CR.
 */
function negativeEntryOf(
  cells: Cells,
  { hasDebits, credits, hasPositive, hasNegative }: Findings,
): 'DR' | 'CR' | undefined {
  if (hasDebits) return 'DR';
  if (credits.length === 0) return undefined;
  const hasCharges = hasPositive || someHeld(cells, (number) => number > 0);
  return hasCharges && !hasNegative && !someHeld(cells, (number) => number < 0) ? 'CR' : 'DR';
}

/** Says how a cell such as `1.200` is read, unless that is settled or nothing about the column speaks against it. */
function markDoubt(survey: Survey, found: Findings, choice: Choice): string | undefined {
  const reading = choice.basis !== 'settled' && readNumber(survey.ambiguous.example);
  if (!reading || (choice.basis !== 'guessed' && !mayBeEuropean(survey, found, choice))) return undefined;
  const [read, unread] =
    choice.convention === 'european' ? [reading.european, reading.american] : [reading.american, reading.european];
  return `${survey.ambiguous.example} is read as ${read} and may mean ${unread}`;
}

/** Whether a column that is read with a decimal point, for want of proof, looks as if it could have decimal commas. */
function mayBeEuropean({ ambiguous, onlyAmerican, cells }: Survey, found: Findings, { basis }: Choice): boolean {
  const { example } = ambiguous;
  const [unit] = found.units;
  const hasSmallWhole = (): boolean =>
    found.hasSmallWhole || (!cells.numerals?.padding && someHeld(cells, isSmallWhole));
  if (/\.\d{3}/.test(example)) {
    // Money seldom has three decimals, nor has a column with 950. One cell such as 0.125 shows that measurements do.
    if (unit) return unit !== '%';
    return hasSmallWhole() || (basis === 'default' && onlyAmerican.cells === 0);
  }
  if (unit && POINT_CURRENCY.test(unit)) return false;
  // A unit that comes last, as in 1,789 €, is how those with a decimal comma write it. Beside 950, 1,200 is as expected.
  if (unit && !/\d\)?$/.test(example)) return true;
  return basis === 'default' && !hasSmallWhole();
}

function isSmallWhole(number: number): boolean {
  return Number.isInteger(number) && number !== 0 && Math.abs(number) < 1_000;
}

function someHeld({ shape, numbers }: Cells, test: (number: number) => boolean): boolean {
  return !shape && (numbers?.some(test) ?? false);
}

/** Surveys a column as booleans. Unless that type is declared, it gives nothing if any cell is something else. */
export function* surveyBooleans(cells: Cells, uses: Uses, isDeclared: boolean): Work<Candidate | undefined> {
  if (!isDeclared && (cells.held > 0 || uses.length > MAX_BOOLEAN_TEXTS)) return undefined;
  const survey = yield* new Survey(cells, uses).run((cell) => readBoolean(String(cell), isDeclared), false, true);
  if (!isDeclared && (survey.values.cells === 0 || survey.invalid.cells > 0)) return undefined;
  return {
    family: 'boolean',
    survey,
    *read() {
      return {
        info: { type: 'boolean' },
        byCode: survey.american,
        numbers: yield* numbersByRow(cells, survey.american),
      };
    },
  };
}

const GROUPED_FROM = 10_000;
/** Smaller numbers are written with an exponent. */
const LEAST_PLAIN = 1e-6;
/** Arithmetic on prices leaves errors under this share. */
const NOISE = 1e-13;

interface Needs {
  decimals: number;
  largest: number;
}

/**
 * Finds how a column's numbers are to be written. It goes by all of them, so that no page is written differently from
 * another.
 */
export function* digitsOf(numbers: Float64Array): Work<Digits> {
  const needs = { decimals: 0, largest: 0 };
  yield* inBatches(numbers.length, (from, to) => extend(needs, numbers, from, to));
  if (needs.decimals === 0) return {};
  return {
    decimals: Math.max(LEAST_DECIMALS, needs.decimals),
    ...(needs.largest >= GROUPED_FROM && { grouped: true }),
  };
}

function extend(needs: Needs, numbers: Float64Array, from: number, to: number): void {
  let { decimals, largest } = needs;
  let scale = 10 ** decimals;
  for (let row = from; row < to; row++) {
    const size = Math.abs(numbers[row] as number);
    if (!(size >= LEAST_PLAIN && size < Infinity)) continue;
    if (size > largest) largest = size;
    while (decimals < ROUNDED_DECIMALS && Math.abs(Math.round(size * scale) / scale - size) > size * NOISE) {
      decimals++;
      scale *= 10;
    }
  }
  Object.assign(needs, { decimals, largest });
}
