import type { Intake } from '../../../base/intake.ts';
import { oneLine } from '../../../base/text.ts';
import { unknownKey } from '../../../data/arguments.ts';
import { COLUMN_TYPES, type ColumnType } from '../../../data/column-info.ts';
import { MAX_COLUMNS } from '../../../data/memory/rows-reader.ts';
import type { ColumnOption, TablePayload } from '../types.ts';

const KEYS = ['name', 'type'];

export function readColumnOptions(value: unknown, intake: Intake): ColumnOption[] {
  const readType = (type: unknown): ColumnType =>
    COLUMN_TYPES.find((each) => each === type) ?? intake.expected(`one of ${COLUMN_TYPES.join(', ')}`, type);
  return intake.boundedList(value, MAX_COLUMNS, 'column', (item) => {
    if (typeof item !== 'object') return intake.label(item);
    return intake.object(item, (fields) => {
      const unknown = unknownKey(fields, KEYS);
      if (unknown) intake.fail(`a column has no option "${unknown}", only ${KEYS.join(' and ')}`);
      return { name: intake.required(fields, 'name', intake.label), ...intake.optional(fields, 'type', readType) };
    });
  });
}

export function nameOf(option: ColumnOption): string {
  return typeof option === 'string' ? option : option.name;
}

/** The indexes of the listed columns, and then of the others. A name that is listed again means its next column. */
export function columnOrder(headers: readonly string[], listed: readonly ColumnOption[], intake: Intake): number[] {
  const unlisted = new Map<string, number[]>();
  for (const [index, header] of headers.entries()) {
    if (!unlisted.get(header)?.push(index)) unlisted.set(header, [index]);
  }
  const first = listed.map(nameOf).map((name, place) => {
    const found = unlisted.get(name)?.shift();
    if (found !== undefined) return found;
    const cause = unlisted.has(name) ? 'is listed twice' : `is not among ${oneLine([...headers], 300)}`;
    return intake.at('columns', () =>
      intake.at(place, () => intake.fail(`the column "${oneLine(name, 60)}" ${cause}`)),
    );
  });
  return [...new Set([...first, ...headers.keys()])];
}

/** By column. It relies on the listed columns being the first. */
export function declaredTypes({ columns }: TablePayload<unknown>): (ColumnType | null)[] | undefined {
  return columns?.map((option) => (typeof option === 'string' ? null : (option.type ?? null)));
}
