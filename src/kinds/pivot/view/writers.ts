// Writes a pivot's names and figures in the person's locale.
import type { Json } from '../../../base/json.ts';
import { cellText } from '../../../data/values/text.ts';
import { valueWriter } from '../../../data/values/write.ts';
import type { Line } from '../arrange.ts';
import { nameText } from '../flat.ts';
import type { Axis, GroupName, Look, Pivot } from '../types.ts';

export interface Writers {
  /** The group's own name. */
  name(axis: Axis, line: Line): string;
  /** Its name after those of the groups around it. */
  path(axis: Axis, line: Line): string;
  /** The name of a group of the field at this level. */
  nameAt(axis: Axis, level: number, name: GroupName): string;
  figure(value: number, figure: Json): string;
}

export function writersOf({ looks, layout }: Pivot, values: readonly Look[], locale: string): Writers {
  const fields = { rows: looks.rows, columns: looks.columns };
  const figureWriters = values.map((look) => (look.type === 'number' ? valueWriter(look, locale) : undefined));
  const nameWriters = new Map(
    [...looks.rows, ...looks.columns].map((look) => [look, look.format && valueWriter(look, locale)]),
  );
  // Without a format no digit is dropped, or two groups could have one name.
  const plain = new Intl.NumberFormat(locale, { useGrouping: false, maximumSignificantDigits: 21 }).format;

  function nameAt(axis: Axis, level: number, name: GroupName): string {
    if (typeof name !== 'number') return nameText(name);
    const write = nameWriters.get(fields[axis][level] as Look) ?? plain;
    const step = layout[axis][level]?.step;
    return step ? `${write(name)} to <${write(Number((name + step).toPrecision(15)))}` : write(name);
  }
  const namesOf = (axis: Axis, { names }: Line): string[] =>
    names.length > 0 ? names.map((name, level) => nameAt(axis, level, name)) : ['Total'];
  return {
    nameAt,
    name: (axis, line) => namesOf(axis, line).at(-1) as string,
    path: (axis, line) => namesOf(axis, line).join(' › '),
    // A database gives as text a number that has more digits than JavaScript keeps.
    figure: (value, figure) => (typeof figure === 'number' && figureWriters[value]?.(figure)) || cellText(figure),
  };
}
