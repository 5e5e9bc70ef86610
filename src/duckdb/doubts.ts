// Says what is in doubt about an answer, from the columns that its SQL read and from how it brought them together. Which
// rows the SQL used is not known, so a note on a column is about all of it.
import { clip, count } from '../base/text.ts';
import { forEachIndex, type Work } from '../base/work.ts';
import { textsPerStep } from '../data/cells/cells.ts';
import type { ColumnInfo } from '../data/column-info.ts';
import { differingUnits } from '../data/format.ts';
import { MAX_COMPARED_TEXTS, type Spellings, spellingsAmong } from '../data/memory/notes.ts';
import { doubtNotes, mixedUnitsNote, quotedName, skippedNote } from '../data/messages.ts';
import { PARTIAL_CAUTION } from '../data/reader/partial-rows.ts';
import type { Column, TypedDictionary } from '../data/typing/column.ts';
import { matchKey } from '../data/values/text.ts';
import type { Meeting, Place } from './child/descent.ts';
import type { Lineage, Use } from './child/lineage.ts';
import { columnsOf, type SqlColumn } from './sql-table.ts';

/** Digits that are text for such a reason are ids, about which only an order can mislead. */
const OF_IDS = /(leading zero|more digits than a number can hold|telephone number)$/;
/** A longer text is no name or code. */
const LONGEST_COMPARED = 500;
const DAY = /^\d{4}-\d\d?-\d\d?$/;
const SUBTOTALS = 'The answer has rows of subtotals, so a sum over its rows counts twice.';

/** All that a note needs of a column, without its rows. */
export interface ColumnFacts {
  own: ColumnInfo;
  /** The same under its name for notes, which may have its table's before it. */
  info: ColumnInfo;
  /** Those about its type and its cells. */
  doubts: string[];
  /** That some of the stacked tables lack it. */
  missing: string | undefined;
  /** For a column of text. */
  texts: Texts | undefined;
}

interface Texts extends Spellings {
  /** One with spaces around it. */
  padded: string | undefined;
}

const knownTexts = new WeakMap<Column, Texts>();

/** `prefix` tells its table from the others. Its texts are looked at only if `isNamed`, as only then can they matter. */
export function* factsOf(column: SqlColumn, prefix: string, isNamed: boolean): Work<ColumnFacts> {
  const name = prefix + column.name;
  const [info, parts] = [{ ...column.info, name }, columnsOf(column)];
  const isText = info.type === 'text';
  const doubts = [info, ...parts.map((part) => ({ ...part.info, name }))].flatMap(doubtNotes);
  const invalid = isText ? [] : dictionariesOf(parts);
  const cells = invalid.reduce((sum, { textRows }) => sum + textRows, 0);
  const [first] = invalid;
  if (first) doubts.unshift(skippedNote(info, cells, first.texts.at(first.isText.indexOf(1))));
  const tables = count(column.stretches.length, 'stacked table');
  const missing = `${quotedName(info)} is missing from ${column.missingIn} of the ${tables}, and is null in their rows.`;
  return {
    own: column.info,
    info,
    doubts: [...new Set(doubts)],
    missing: column.missingIn > 0 ? missing : undefined,
    texts: isText && isNamed ? yield* textsIn(parts) : undefined,
  };
}

/** Those that have any text. */
function dictionariesOf(parts: Column[]): TypedDictionary[] {
  return parts.flatMap(({ dictionary }) => (dictionary?.textRows ? dictionary : []));
}

function* textsIn(parts: Column[]): Work<Texts> {
  const only = parts.length === 1 ? parts[0] : undefined;
  const known = only && knownTexts.get(only);
  if (known) return known;
  const compared: string[] = [];
  let padded: string | undefined;
  for (const dictionary of dictionariesOf(parts)) {
    const visit = (code: number): void => {
      if (!dictionary.isText[code]) return;
      const text = dictionary.texts.at(code);
      if (compared.length < MAX_COMPARED_TEXTS && text.length <= LONGEST_COMPARED) compared.push(text);
      if (text.trim().length < text.length) padded ??= text;
    };
    yield* forEachIndex(dictionary.isText.length, visit, textsPerStep(dictionary));
  }
  const texts = { padded, ...(yield* spellingsAmong(compared)) };
  if (only) knownTexts.set(only, texts);
  return texts;
}

/** Gives nothing for a column that nothing is known of. */
type FactsAt = (place: Place) => ColumnFacts | undefined;

/** Those that bear on a figure come first, since an answer cannot keep many. */
export function* doubtsOf({ read, meetings, hasSubtotals }: Lineage, factsAt: FactsAt): Work<string[]> {
  const doubts = hasSubtotals ? [SUBTOTALS] : [];
  const lesser: string[] = [];
  for (const use of read) {
    const facts = factsAt(use);
    if (facts) doubts.push(...doubtsAbout(facts, use));
    if (facts && use.isNamed) lesser.push(...[facts.missing ?? [], spellingNote(facts) ?? []].flat());
  }
  for (const meeting of meetings) {
    const [sides, cells] = [meeting.origins, meeting.cells].map((places) =>
      places.flatMap((place) => factsAt(place) ?? []),
    ) as [ColumnFacts[], ColumnFacts[]];
    doubts.push(...unitNotes(sides), ...dayNotes(cells, meeting));
    if (meeting.test === 'equal') doubts.push(...(yield* mismatchNotes(cells, meeting)));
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
  const pair = texts?.lookalikes?.map(shown).join(' and ');
  if (pair) return `${lead} differ only in case, accents or spaces (${pair}), and so differ in SQL.`;
  return texts?.padded && `${lead} have spaces around them (${shown(texts.padded)}), which count in SQL.`;
}

function unitNotes(sides: ColumnFacts[]): string[] {
  const numbers = sides.map(({ info }) => info).filter(({ type }) => type === 'number');
  const units = differingUnits(numbers);
  return units ? [mixedUnitsNote(`The SQL, with ${numbers.slice(0, 4).map(quotedName).join(' and ')},`, units)] : [];
}

/** To a filter, a day is all of that day. To SQL it is the midnight with which it starts. */
function dayNotes(cells: ColumnFacts[], { test, texts }: Meeting): string[] {
  const day = test && texts.find((text) => DAY.test(text));
  const times = cells.find(({ info }) => info.type === 'datetime');
  if (!day || !times) return [];
  const name = quotedName(times.info);
  return [`${name} has times, and '${day}' is only the start of that day. To compare whole days, cast it with ::date.`];
}

/** For texts that are compared with `=` or joined, and that a person or a filter would take for the same. */
function* mismatchNotes(cells: ColumnFacts[], { texts: asked }: Meeting): Work<string[]> {
  const notes: string[] = [];
  const columns = cells.flatMap(({ info, texts }) => (texts ? { name: quotedName(info), ...texts } : []));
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
      if (!pair || (column.lookalikes?.includes(pair[1] as string) ?? false)) continue;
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
