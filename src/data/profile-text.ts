import { commaList, count, oneLine, withSeparators } from '../base/text.ts';
import { type ColumnInfo, type ColumnType, typeNoun } from './column-info.ts';
import type { Profile } from './table-source.ts';

/** Such as `number in €`, `datetime in Europe/Berlin` or `text (02134 has a leading zero)`. */
export function typeText({ type, unit, convention, zone, doubt, blank }: ColumnInfo): string {
  if (blank) return 'all empty';
  const within = unit ?? (type === 'datetime' ? zone : undefined);
  const remark = [convention, doubt].filter(Boolean).join('; ');
  return type + (within ? ` in ${within}` : '') + (remark ? ` (${remark})` : '');
}

/** Such as `-4 to 35.6` and `2 empty`, or `rain, sun, fog`. */
export function profileFacts({ type, blank }: ColumnInfo, { range, words, empty, placeholders }: Profile): string[] {
  const values = words.distinct > words.first.length ? count(words.distinct, 'distinct value') : listed(words.first);
  return [
    range && (range[0] === range[1] ? String(range[0]) : range.join(' to ')),
    words.cells > 0 && (type === 'text' ? values : straysText(type, words)),
    empty > 0 &&
      !blank &&
      `${withSeparators(empty)} empty${placeholders.length > 0 ? ` (${listed(placeholders)})` : ''}`,
  ].filter((fact) => typeof fact === 'string');
}

/** Such as `2 not a number (TBD, ask)`, for the cells that do not fit their column's type. */
export function straysText(type: ColumnType, { cells, first }: Profile['words']): string {
  return `${withSeparators(cells)} not ${typeNoun(type)} (${listed(first.slice(0, 3))})`;
}

function listed(texts: string[]): string {
  return commaList(texts.map((text) => oneLine(text, 24)));
}
