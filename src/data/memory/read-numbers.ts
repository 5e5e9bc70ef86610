import type { Json } from '../../base/json.ts';
import type { Work } from '../../base/work.ts';
import { isSameUnit, readNumber } from '../values/numbers.ts';
import { certain, type Reading, readBoolean } from '../values/reading.ts';
import type { Cells } from './cells.ts';
import { digitsOf } from './digits.ts';
import { amountsByRow, type Refusal, type Values } from './read-values.ts';
import { Survey, type Uses } from './survey.ts';

/** More than all the spellings of true, false and nothing that one column would have. */
const MAX_BOOLEAN_TEXTS = 100;

export function* readNumbers(cells: Cells, uses: Uses, declared: boolean): Work<Values | Refusal> {
  const units = new Set<string>();
  // A plain 0.5 beside 12% may mean 50% or 0.5%. Beside $12 it can only be dollars.
  let hasPlain = !cells.shape && cells.held > 0 && (cells.numbers?.some(Boolean) ?? false);
  let hasWhole =
    Boolean(cells.numerals && cells.numbers?.some((n) => n > 0 && n < 1000 && Number.isInteger(n))) &&
    !cells.numerals?.padding;
  const read = (cell: Json): Reading | undefined => {
    hasWhole ||= typeof cell === 'string' && cell.length < 4 && /^[1-9]\d*$/.test(cell);
    const reading = typeof cell === 'number' ? certain(cell) : readNumber(cell as string);
    if (reading?.unit) units.add(reading.unit);
    else if (reading?.usual || reading?.other) hasPlain = true;
    return reading;
  };
  const survey = yield* new Survey(cells, uses, read).run(!cells.shape, declared);
  if (!declared && !survey.mostlyValues) return {};
  const distinct = [...units].filter((unit, index, all) => all.findIndex((each) => isSameUnit(each, unit)) === index);
  const written = [...distinct, ...(units.has('%') && hasPlain ? ['plain numbers'] : [])];
  const mixed = written.length > 1 ? `it mixes ${written.slice(0, 4).join(' and ')}` : undefined;
  const doubt = survey.doubt ?? survey.conflict ?? mixed;
  if (doubt && !declared) return { doubt };
  const comma = survey.onlyOther.cells > survey.onlyUsual.cells;
  const { numerals } = cells;
  if (numerals && numerals.hasComma !== comma && numerals.decimal.cells + numerals.ambiguous.cells > 0) {
    return { needsText: true };
  }
  const byCode = comma ? survey.other : survey.usual;
  const unit = written.length === 1 ? written[0] : undefined;
  const remaining =
    survey.conflict ?? mixed ?? (unit !== '%' && (unit || hasWhole) ? thousandsDoubt(survey) : undefined);
  const amounts = yield* amountsByRow(cells, byCode);
  const info = {
    type: 'number',
    ...(yield* digitsOf(amounts)),
    ...(unit && { unit }),
    ...(mixed && { mixedUnits: written }),
    ...(comma && { convention: 'decimal comma' as const }),
    ...(remaining && { doubt: remaining }),
  } as const;
  return { info, byCode, amounts };
}

/**
 * Money seldom has three decimals, nor does a column that also has `950`. So there `1.200` is in doubt, unless another
 * cell settles the convention.
 */
function thousandsDoubt({ ambiguous: { example }, onlyUsual, onlyOther }: Survey): string | undefined {
  const reading = onlyUsual.cells + onlyOther.cells === 0 && /\.\d{3}/.test(example) && readNumber(example);
  return reading ? `${example} is read as ${reading.usual} and may mean ${reading.other}` : undefined;
}

export function* readBooleans(cells: Cells, uses: Uses, declared: boolean): Work<Values | Refusal> {
  if (cells.held > 0 || (!declared && uses.length > MAX_BOOLEAN_TEXTS)) return {};
  const read = (cell: Json): Reading | undefined => readBoolean(String(cell), declared);
  const survey = yield* new Survey(cells, uses, read).run(false, declared);
  if (!declared && (survey.values.cells === 0 || survey.words.cells > 0)) return {};
  return { info: { type: 'boolean' }, byCode: survey.usual, amounts: yield* amountsByRow(cells, survey.usual) };
}
