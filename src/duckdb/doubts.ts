// Says what is in doubt about an answer, from the columns that its SQL read and from how it brought them together. Which
// rows the SQL used is not known, so a note on a column is about all of it.
import { clip, count } from '../base/text.ts';
import { forEachIndex, type Work } from '../base/work.ts';
import type { ColumnInfo } from '../data/column-info.ts';
import { ratioUnitNotes } from '../data/figures.ts';
import { differingUnits } from '../data/format.ts';
import { mixedUnitsNote, quotedName } from '../data/messages.ts';
import { parentNotes } from '../data/parent-fields.ts';
import { PARTIAL_CAUTION } from '../data/reader/partial-rows.ts';
import { DAY, zoneNamed } from '../data/values/calendar.ts';
import { matchKey } from '../data/values/text.ts';
import type { Meeting, Place } from './child/descent.ts';
import type { Lineage, Use } from './child/lineage.ts';
import type { ColumnFacts } from './column-facts.ts';

/** Digits that are text for such a reason are ids, about which only an order can mislead. */
const OF_IDS = /(leading zero|more digits than a number can hold|telephone number)$/;
const WHOLE_DAY = /^\d{4}-\d\d?-\d\d?$/;
const SUBTOTALS = 'The answer seems to have rows of totals, so a sum over its rows would count twice.';

/** Gives nothing for a column that nothing is known of. */
type FactsAt = (place: Place) => ColumnFacts | undefined;

/** Those that bear on a figure come first, since an answer cannot keep many. */
export function* doubtsOfAnswer(lineage: Lineage, factsAt: FactsAt, timeZone: string): Work<string[]> {
  const { read, meetings, calls, hasSubtotals } = lineage;
  const hasInstants = read.some((use) => isInstant(factsAt(use)?.info));
  const doubts = [...(hasSubtotals ? [SUBTOTALS] : []), ...callNotes(calls, hasInstants, timeZone)];
  const lesser: string[] = [];
  for (const use of read) {
    const facts = factsAt(use);
    if (facts) doubts.push(...doubtsAbout(facts, use));
    // Which aggregate the SQL took of a column is not known.
    if (facts?.info.type === 'number' && use.isNamed) lesser.push(...parentNotes('sum', facts.info));
    if (facts && use.isNamed) lesser.push(...[facts.missing ?? [], spellingNote(facts) ?? []].flat());
  }
  const factsAmong = (places: Place[]): ColumnFacts[] => places.flatMap((place) => factsAt(place) ?? []);
  for (const meeting of meetings) {
    const [sides, cells] = [factsAmong(meeting.origins), factsAmong(meeting.cells)];
    doubts.push(...unitNotes(sides, meeting), ...dayNotes(cells, meeting), ...castNotes(cells, meeting));
    if (meeting.by === 'minus') doubts.push(...elapsedNotes(sides, timeZone));
    if (meeting.by === 'equal') doubts.push(...(yield* mismatchNotes(cells, meeting)));
    yield;
  }
  return [...new Set([...doubts, ...lesser])];
}

/** A column of text that only a `*` has read was neither compared nor sorted. */
export function doubtsAbout({ info, doubts }: ColumnFacts, use: Pick<Use, 'isNamed' | 'isOrdered'>): string[] {
  const matters = info.type !== 'text' || use.isOrdered || (use.isNamed && !OF_IDS.test(info.doubt ?? ''));
  return matters ? doubts : [];
}

function spellingNote({ info, texts }: ColumnFacts): string | undefined {
  const lead = `Some values of ${quotedName(info)}`;
  const pair = texts?.spellings.pair?.map(shown).join(' and ');
  if (pair) return `${lead} differ only in case, accents or spaces (${pair}), and so differ in SQL.`;
  return texts?.padded && `${lead} have spaces around them (${shown(texts.padded)}), which count in SQL.`;
}

/** For functions that do not do what a model expects of them. */
function callNotes(calls: string[], hasInstants: boolean, timeZone: string): string[] {
  const isLocal = timeZone !== 'UTC';
  const notes = [
    calls.includes('summarize') && 'The quartiles of SUMMARIZE are estimates. For exact ones, use quantile_cont.',
    isLocal &&
      hasInstants &&
      calls.includes('time_bucket/2') &&
      `time_bucket cuts by UTC, unless it gets '${timeZone}' as a third argument.`,
    isLocal &&
      calls.includes('epoch_ms/1') &&
      `epoch_ms makes a time by the clock of UTC. For ${timeZone}, use to_timestamp of the seconds.`,
  ];
  return notes.filter((note) => note !== false);
}

/** DuckDB takes the difference of two instants by the calendar. */
function elapsedNotes(sides: ColumnFacts[], timeZone: string): string[] {
  const zone = zoneNamed(timeZone);
  const offsets = [0, 1, 2, 3].map((quarters) => zone.offsetAt(Date.now() - 91 * quarters * DAY));
  const changesClocks = new Set(offsets).size > 1;
  if (!changesClocks || !sides.every(({ info }) => isInstant(info))) return [];
  return [
    'A difference of a day or more between two times is an hour out if the clocks change in it. For elapsed time, use date_diff in seconds.',
  ];
}

/** DuckDB casts the text to the number's type, so "3.10" equals 3.1, and even 3. Long ids come to no harm. */
function castNotes(cells: ColumnFacts[], { by, hasNumber }: Meeting): string[] {
  const text = cells.find(({ info }) => info.type === 'text' && !info.blank && !/more digits/.test(info.doubt ?? ''));
  if (by !== 'equal' || !text || !(hasNumber || cells.some(({ info }) => info.type === 'number'))) return [];
  return [
    `${quotedName(text.info)} is text, and was cast and rounded to compare it with a number. To compare it as text, put the number in quotes or cast that.`,
  ];
}

export function isInstant(info: ColumnInfo | undefined): boolean {
  return info?.type === 'datetime' && info.zone !== undefined;
}

function unitNotes(sides: ColumnFacts[], { by }: Meeting): string[] {
  const numbers = sides.map(({ info }) => info).filter(({ type }) => type === 'number');
  if (by === 'ratio') return ratioUnitNotes({ op: 'sum', column: 0, per: { op: 'sum', column: 1 } }, numbers);
  const units = differingUnits(numbers);
  return units ? [mixedUnitsNote(`The SQL, with ${numbers.slice(0, 4).map(quotedName).join(' and ')},`, units)] : [];
}

/** To a filter, a day is all of that day. To SQL it is the midnight with which it starts. */
function dayNotes(cells: ColumnFacts[], { by, texts }: Meeting): string[] {
  const day = (by === 'equal' || by === 'end') && texts.find((text) => WHOLE_DAY.test(text));
  const times = cells.find(({ info }) => info.type === 'datetime');
  if (!day || !times) return [];
  const name = quotedName(times.info);
  return [`${name} has times, and '${day}' is only the start of that day. To compare whole days, cast it with ::date.`];
}

/** For texts that are compared with `=` or joined, and that a person or a filter would take for the same. */
function* mismatchNotes(cells: ColumnFacts[], { texts: asked }: Meeting): Work<string[]> {
  const notes: string[] = [];
  const columns = cells.flatMap(({ info, texts }) =>
    texts ? { name: quotedName(info), firsts: texts.spellings.firsts, pair: texts.spellings.pair } : [],
  );
  for (const [index, column] of columns.entries()) {
    const others = [{ name: 'the SQL', firsts: asked }, ...columns.slice(index + 1)];
    for (const other of others) {
      const texts = [...other.firsts.values()];
      let pair: string[] | undefined;
      yield* forEachIndex(texts.length, (at) => {
        const own = column.firsts.get(matchKey(texts[at] as string));
        if (own !== undefined && own !== texts[at]) pair ??= [own, texts[at] as string];
      });
      // If the column has both spellings, another note says so.
      if (!pair || column.pair?.includes(pair[1] as string)) continue;
      const [own, theirs] = pair.map(shown);
      notes.push(`${column.name} has ${own} where ${other.name} has ${theirs}, and those are not equal in SQL.`);
    }
  }
  return notes;
}

function shown(text: string): string {
  return JSON.stringify(clip(text, 30));
}

/** The cautions of the tables that were stacked. Pages say much the same, so of such notes only the last is given. */
export function stackedCautions(cautions: (readonly string[])[], rows: number): string[] {
  if (cautions.length < 2) return cautions.flat();
  const alike = new Map<string, { note: string; tables: number }>();
  for (const note of cautions.flat()) {
    const key = PARTIAL_CAUTION.test(note) && !note.includes('. ') ? 'a page' : note;
    alike.set(key, { note, tables: (alike.get(key)?.tables ?? 0) + 1 });
  }
  const stack = `the ${cautions.length} stacked tables`;
  return [...alike].map(([key, { note, tables }]) => {
    if (key !== 'a page') return `Of ${tables} of ${stack}: ${note}`;
    return `Check that no page is missing from ${stack}, which have ${count(rows, 'row')} in all. Of one alone: ${note}`;
  });
}
