// The errors, notes and summary phrases about a table's columns. They are all here so that every source uses the same
// words.

import { type Offer, sampleOffers, sampleText } from '../base/samples.ts';
import { clip, count, oneLine, withSeparators } from '../base/text.ts';
import { distinct } from '../base/text-map.ts';
import { type ColumnInfo, type ColumnType, type LabelOrder, typeNoun } from './column-info.ts';
import type { GroupKey, Operand } from './query.ts';
import type { Profile } from './table-source.ts';
import { HOUR, UNITS, zoneNamed } from './values/calendar.ts';

const DATE_FORMS = '"2024", "2024-Q1", "2024-03", "2024-03-15" or "2024-03-15 09:30"';
const FORMS = {
  number: 'a number, such as 1200.5',
  text: 'text',
  date: `a date, such as ${DATE_FORMS}`,
  datetime: `a date, such as ${DATE_FORMS}`,
  boolean: 'true or false',
};

/** A range of dates shows how to write one, and that of a boolean says next to nothing. */
export const RANGE_PRICES: Record<ColumnType, number> = { date: 15, datetime: 18, number: 30, text: 30, boolean: 80 };

export function quotedName({ name }: Pick<ColumnInfo, 'name'>): string {
  return `"${oneLine(name, 60)}"`;
}

/** Such as `"zip" is a text column (02134 has a leading zero)`. */
export function typeClause(column: ColumnInfo): string {
  return `${quotedName(column)} is a ${column.type} column${column.doubt ? ` (${column.doubt})` : ''}`;
}

export function wrongType(column: ColumnInfo, consequence: string): TypeError {
  return new TypeError(`${typeClause(column)}, so ${consequence}.`);
}

export function valueDoesNotFit(column: ColumnInfo, value: Operand): TypeError {
  const unit = column.unit ? ` Its unit is ${column.unit}.` : '';
  const given = oneLine(JSON.stringify(value), 60);
  return new TypeError(`${typeClause(column)}, and ${given} does not fit it. Pass ${FORMS[column.type]}.${unit}`);
}

export function notALabel(column: ColumnInfo, value: Operand, { starts, type }: LabelOrder): TypeError {
  const [given, example] = [value, [...starts.keys()][0]].map((each) => oneLine(JSON.stringify(each), 60));
  const other = type ? `, or ${FORMS[type]}` : '';
  return new TypeError(
    `${given} has no place in the order of ${quotedName(column)}. Pass one of its values, such as ${example}${other}.`,
  );
}

export function comparedByStartNote(info: ColumnInfo): string {
  return `Each value of ${quotedName(info)} was compared by where it starts.`;
}

export function valueMissing(op: string): TypeError {
  return new TypeError(`"${op}" needs a value. To find empty cells, use the op "empty".`);
}

export function binNotes({ step, unit }: GroupKey, info: ColumnInfo): string[] {
  return [
    step && `Each step of ${quotedName(info)} is ${step} wide, and has its lower end as its name.`,
    unit && info.type === 'datetime' && info.zone && `Times are in ${info.zone}.`,
    unit === 'week' && 'A week starts on Monday, and has that date as its name.',
  ].filter((note) => typeof note === 'string');
}

const REPEATED_HOUR = 'The clocks of ';

/** `starts` are the clocks at which a key's groups start. */
export function repeatedHourNotes({ unit }: GroupKey, { type, zone }: ColumnInfo, starts: Iterable<number>): string[] {
  if (unit !== 'hour' || type !== 'datetime' || !zone || zone === 'UTC') return [];
  // Some zones go back by only the second half of an hour.
  const start = [...starts].find((clock) => Number.isFinite(clock) && zoneNamed(zone).comesTwice(clock + HOUR - 1));
  if (start === undefined) return [];
  return [`${REPEATED_HOUR}${zone} went back, so the group of ${UNITS.hour.label(start)} is longer than an hour.`];
}

export function tellsOfRepeatedHour(note: string): boolean {
  return note.startsWith(REPEATED_HOUR);
}

export function lookalikeNote(info: ColumnInfo, pair: readonly string[]): string {
  const examples = pair.map((text) => JSON.stringify(clip(text, 30))).join(' and ');
  return `Some groups of ${quotedName(info)} differ only in case, accents or spaces (${examples}).`;
}

export function comparedAsTextNote(info: ColumnInfo, date: string): string {
  return `${typeClause(info)}, so ${date} was compared as text and not as a date.`;
}

/** The note for figures that mix several units. `subject` names what has them, such as a column's name in quotes. */
export function mixedUnitsNote(subject: string, units: readonly string[]): string {
  // A format names a unit such as `kilogram` by a word.
  const kinds = units.some((unit) => /%|[a-z]{4}/.test(unit)) ? 'units' : 'currencies';
  return `${subject} mixes ${units.slice(0, 4).join(' and ')}, so figures from it add or compare different ${kinds} as if they were one.`;
}

/** Tells whether a note is a `mixedUnitsNote`, and if so gives `currencies` or `units`. */
export function mixedIn(note: string): string | undefined {
  return /different (currencies|units) as if they were one\.$/.exec(note)?.[1];
}

/** A column's doubt, without the part that a `mixedUnitsNote` tells. */
export function otherDoubt({ doubt, mixedUnits }: ColumnInfo): string | undefined {
  if (!mixedUnits) return doubt;
  const others = doubt?.split('; ').filter((each) => !each.startsWith('it mixes'));
  return others?.join('; ') || undefined;
}

/** The notes for an answer that rests on a column's numbers or on its order. */
export function doubtNotes(info: ColumnInfo): string[] {
  const doubt = otherDoubt(info);
  return [
    info.mixedUnits && mixedUnitsNote(quotedName(info), info.mixedUnits),
    doubt && info.type === 'text' && `${typeClause(info)}, and is sorted as text.`,
    doubt && info.type !== 'text' && `${quotedName(info)} is a ${info.type} column, though ${doubt}.`,
  ].filter((note) => typeof note === 'string' && note !== '') as string[];
}

export function skippedNote(info: ColumnInfo, cells: number, example: string): string {
  return `Skipped ${invalidClause(info, cells, example)}.`;
}

/** The first rows of a sort are taken for the largest, and one of these cells may have been larger. */
export function sortedLastNote(info: ColumnInfo, cells: number, example: string): string {
  return `The sort puts last ${invalidClause(info, cells, example)}.`;
}

function invalidClause(info: ColumnInfo, cells: number, example: string): string {
  const noun = info.type === 'text' ? 'a plain number' : typeNoun(info.type);
  const [verb, lead] = cells === 1 ? ['is', ''] : ['are', 'such as '];
  return `${count(cells, 'cell')} of ${quotedName(info)} that ${verb} not ${noun} (${lead}${oneLine(example, 30)})`;
}

export function sameNumberNote(info: ColumnInfo, [one, other]: readonly string[]): string {
  return `In ${quotedName(info)}, ${one} and ${other} count as the same number, though as versions or codes they would differ.`;
}

/** The note for a filter that asks which cells of a text column are empty, where some only look it. */
export function notEmptyNote(info: ColumnInfo, cells: number, example: string): string {
  const text = JSON.stringify(oneLine(example, 30));
  return `Text such as ${text} does not count as empty, and is in ${count(cells, 'cell')} of ${quotedName(info)}. Ask for it with "=".`;
}

/** The note for rows that are in one figure of a ratio and not in the other. With no `other`, that counts rows. */
export function oneSidedNote(rows: number, lacking: ColumnInfo, other: ColumnInfo | undefined): string {
  const has = other ? `a value in ${quotedName(other)} but none` : 'no value';
  const [verb, counts] = rows === 1 ? ['has', 'counts'] : ['have', 'count'];
  return `${count(rows, 'row')} ${verb} ${has} in ${quotedName(lacking)}, and so ${counts} on only one side of the ratio.`;
}

export function unitsOfRatioNote(divided: ColumnInfo, divisor: ColumnInfo): string {
  return `${quotedName(divided)} is in ${divided.unit} and ${quotedName(divisor)} in ${divisor.unit}, and neither was converted for the ratio.`;
}

/** Whether a sentence is one of the two above. */
export function tellsOfRatio(note: string): boolean {
  return /(on only one side of|neither was converted for) the ratio\.$/.test(note);
}

/** `info` is the column that names each row's currency. */
export function currenciesNote(info: ColumnInfo): string {
  return `${quotedName(info)} names several currencies, and any figure of amounts across them mixes them unconverted.`;
}

export function repeatedNote(info: ColumnInfo): string {
  return `${quotedName(info)} belongs to the record around the items, so its value is counted once for each item.`;
}

/** Whether a sentence says that an answer left out, merged, repeated or divided cells, which its rows no longer show. */
export function tellsOfLoss(note: string): boolean {
  return (
    /^Skipped [\d,]+ cells? of |^In ".* count as the same number, |(once for each item|mixes them unconverted)\.$/.test(
      note,
    ) || tellsOfRatio(note)
  );
}

/** Such as `number in €`, `datetime in Europe/Berlin` or `text (02134 has a leading zero)`. */
export function typeText({ type, unit, convention, zone, doubt, blank }: ColumnInfo): string {
  if (blank) return 'all empty';
  const within = unit ?? (type === 'datetime' ? zone : undefined);
  const note = [convention, doubt].filter(Boolean).join('; ');
  return type + (within ? ` in ${within}` : '') + (note ? ` (${note})` : '');
}

/**
 * Ever longer accounts of what a column holds, for a summary with `room` characters: `-4 to 35.6; 2 empty`, or
 * `40 distinct values, such as rain, sun`. `counts` has the number of rows for every value of a text column.
 */
export function profileOffers(
  info: ColumnInfo,
  { range, texts, empty, placeholders }: Profile,
  room: number,
  counts?: ReadonlyMap<string, number>,
): Offer[] {
  const named = placeholders.length > 0 ? ` (${listed(placeholders)})` : '';
  const empties = empty > 0 && !info.blank ? [`${withSeparators(empty)} empty${named}`] : [];
  if (info.type === 'text' && texts.cells > 0) {
    const samples = { texts: texts.first, distinct: texts.distinct, lookalikes: texts.lookalikes };
    const offers = sampleOffers(info.name, samples, room);
    if (counts) {
      // The first says what is counted, since a value may end in brackets of its own.
      const rowsText = (rows = 0, index = 0): string => (index === 0 ? count(rows, 'row') : withSeparators(rows));
      const counted = texts.first.map((text, index) => `${sampleText(text)} (${rowsText(counts.get(text), index)})`);
      offers.push({ text: counted.join(', '), price: (offers.at(-1)?.price ?? 0) + counted.length });
    }
    return offers.map(({ text, price }) => ({
      text: [text, ...empties].join('; '),
      price,
    }));
  }
  const facts = [
    ...(range ? [distinct(range.map((end) => oneLine(end, 60))).join(' to ')] : []),
    ...(texts.cells > 0 ? [invalidText(info.type, texts)] : []),
    ...empties,
  ].join('; ');
  // Cells that do not fit change every figure, so they are told before all else.
  return facts ? [{ text: facts, price: texts.cells > 0 ? 0 : RANGE_PRICES[info.type] }] : [];
}

/** Such as `2 not a number (TBD, ask)`, for the cells that do not fit their column's type. */
export function invalidText(type: ColumnType, { cells, first }: Profile['texts']): string {
  return `${withSeparators(cells)} not ${typeNoun(type)} (${listed(first.slice(0, 3))})`;
}

function listed(texts: string[]): string {
  return texts.map((text) => sampleText(text, 24)).join(', ');
}
