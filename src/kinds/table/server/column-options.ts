import type { Intake } from '../../../base/intake.ts';
import { count, oneLine } from '../../../base/text.ts';
import { TextMap } from '../../../base/text-map.ts';
import { COLUMN_TYPES, TONES } from '../../../data/column-info.ts';
import { readFormat } from '../../../data/format.ts';
import { MAX_COLUMNS } from '../../../data/memory/rows-reader.ts';
import { AGGREGATE_OPERATORS } from '../../../data/query.ts';
import { readLocale } from '../../../data/values/locale.ts';
import type { ColumnDeclaration, ColumnOption } from '../types.ts';

const KEYS = ['name', 'type', 'locale', 'label', 'format', 'hidden', 'link', 'tones', 'total', 'addsUp'];
const MAX_TONES = 1_000;

export function readColumnOptions(value: unknown, intake: Intake): ColumnOption[] {
  return intake.boundedList(value, MAX_COLUMNS, 'column', (item) =>
    typeof item === 'object' ? readDeclaration(item, intake) : intake.label(item),
  );
}

function readDeclaration(item: unknown, intake: Intake): ColumnDeclaration {
  const oneOf =
    <Choice>(choices: readonly Choice[]) =>
    (value: unknown): Choice =>
      choices.find((each) => each === value) ?? intake.expected(`one of ${choices.join(', ')}`, value);
  const readTones = (value: unknown): ColumnDeclaration['tones'] =>
    intake.object(value, (tones) => {
      const keys = Object.keys(tones);
      if (keys.length > MAX_TONES) intake.fail(`it has more than the limit of ${count(MAX_TONES, 'tone')}`);
      return Object.fromEntries(keys.map((key) => [intake.string(key), intake.required(tones, key, oneOf(TONES))]));
    });
  return intake.objectWith(item, KEYS, (fields) => ({
    name: intake.required(fields, 'name', intake.label),
    ...intake.optional(fields, 'type', oneOf(COLUMN_TYPES)),
    ...intake.optional(fields, 'locale', (value) => readLocale(value, intake)),
    ...intake.optional(fields, 'label', intake.label),
    ...intake.optional(fields, 'format', (value) => readFormat(value, intake)),
    ...intake.optional(fields, 'hidden', intake.boolean),
    ...intake.optional(fields, 'link', intake.boolean),
    ...intake.optional(fields, 'tones', readTones),
    ...intake.optional(fields, 'total', oneOf(AGGREGATE_OPERATORS)),
    ...intake.optional(fields, 'addsUp', intake.boolean),
  }));
}

export function nameOf(option: ColumnOption): string {
  return typeof option === 'string' ? option : option.name;
}

/** The indexes of the listed columns, and then of the others. A name that is listed again means its next column. */
export function columnOrder(headers: readonly string[], listed: readonly ColumnOption[], intake: Intake): number[] {
  const unlisted = new TextMap<number[]>();
  for (const [index, header] of headers.entries()) {
    if (!unlisted.get(header)?.push(index)) unlisted.set(header, [index]);
  }
  const first = listed.map(nameOf).map((name, place) => {
    const found = unlisted.get(name)?.shift();
    if (found !== undefined) return found;
    const cause = unlisted.has(name) ? 'is listed twice' : `is not among ${oneLine([...headers], 300)}`;
    return intake.within(['columns', place], () => intake.fail(`the column "${oneLine(name, 60)}" ${cause}`));
  });
  return [...new Set([...first, ...headers.keys()])];
}
