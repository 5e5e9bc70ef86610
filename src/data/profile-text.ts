import { count, oneLine, withSeparators } from '../base/text.ts';
import { type ColumnInfo, typeNoun } from './column-info.ts';
import type { Profile } from './table-source.ts';

/** Such as `number in €`, `datetime in Europe/Berlin` or `text (02134 has a leading zero)`. */
export function typeText({ type, unit, convention, zone, doubt, blank }: ColumnInfo): string {
  if (blank) return 'all empty';
  const within = unit ?? (type === 'datetime' ? zone : undefined);
  const remark = doubt ?? convention;
  return type + (within ? ` in ${within}` : '') + (remark ? ` (${remark})` : '');
}

/** Such as `-4 to 35.6` and `2 empty`, or `rain, sun, fog`. */
export function profileFacts({ type, blank }: ColumnInfo, { range, words, empty, placeholders }: Profile): string[] {
  const listed = (texts: string[]): string => texts.map((text) => oneLine(text, 24)).join(', ');
  const values = words.distinct > words.first.length ? count(words.distinct, 'distinct value') : listed(words.first);
  const strays = `${withSeparators(words.cells)} not ${typeNoun(type)} (${listed(words.first.slice(0, 3))})`;
  return [
    range && (range[0] === range[1] ? String(range[0]) : range.join(' to ')),
    words.cells > 0 && (type === 'text' ? values : strays),
    empty > 0 &&
      !blank &&
      `${withSeparators(empty)} empty${placeholders.length > 0 ? ` (${listed(placeholders)})` : ''}`,
  ].filter((fact) => typeof fact === 'string');
}
