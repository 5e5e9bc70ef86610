// Says what is in doubt about a column that SQL has read. Which of its rows the SQL used is not known, so each note is
// about the whole column.
import { clip, count } from '../base/text.ts';
import { distinct } from '../base/text-map.ts';
import { forEachIndex, type Work } from '../base/work.ts';
import { textsPerStep } from '../data/cells/cells.ts';
import type { ColumnInfo } from '../data/column-info.ts';
import { lookalikesAmong, MAX_COMPARED_TEXTS } from '../data/memory/notes.ts';
import { doubtNotes, mixedUnitsNote, quotedName, skippedNote } from '../data/messages.ts';
import type { Column, TypedDictionary } from '../data/typing/column.ts';
import { isSameUnit } from '../data/values/numbers.ts';
import { columnsOf, type SqlColumn } from './sql-table.ts';

/** What makes texts differ in SQL that a person, and a filter, would take for the same. */
interface Spellings {
  lookalikes?: string[] | undefined;
  /** A text with spaces around it. */
  padded?: string | undefined;
}

const knownSpellings = new WeakMap<Column, Spellings>();

/** `prefix` tells its table from the others. A column that only a `*` has read was neither compared nor sorted as text. */
export function* doubtsAbout(column: SqlColumn, prefix: string, isNamed: boolean): Work<string[]> {
  const name = prefix + column.name;
  const [info, parts] = [{ ...column.info, name }, columnsOf(column)];
  const isText = info.type === 'text';
  const doubts = isText && !isNamed ? [] : parts.flatMap((part) => doubtNotes({ ...part.info, name }));

  const invalid = isText ? [] : dictionariesOf(parts);
  const cells = invalid.reduce((sum, { textRows }) => sum + textRows, 0);
  const [{ texts, isText: isInvalid } = {}] = invalid;
  if (texts && isInvalid) doubts.push(skippedNote(info, cells, texts.at(isInvalid.indexOf(1))));

  const units = distinct(parts.flatMap((part) => part.info.unit ?? []));
  if (units.some((unit) => !isSameUnit(unit, units[0] as string))) doubts.push(mixedUnitsNote(quotedName(info), units));
  if (column.missingIn > 0 && isNamed) {
    const tables = count(column.stretches.length, 'stacked table');
    doubts.push(`${quotedName(info)} is missing from ${column.missingIn} of the ${tables}, and is null in their rows.`);
  }
  if (isText && isNamed) doubts.push(...spellingNotes(info, yield* spellingsIn(parts)));
  return doubts;
}

/** Those that have any text. */
function dictionariesOf(parts: Column[]): TypedDictionary[] {
  return parts.flatMap(({ dictionary }) => (dictionary?.textRows ? dictionary : []));
}

function* spellingsIn(parts: Column[]): Work<Spellings> {
  const only = parts.length === 1 ? parts[0] : undefined;
  const known = only && knownSpellings.get(only);
  if (known) return known;
  const compared: string[] = [];
  let padded: string | undefined;
  for (const dictionary of dictionariesOf(parts)) {
    const visit = (code: number): void => {
      if (!dictionary.isText[code]) return;
      const text = dictionary.texts.at(code);
      if (compared.length < MAX_COMPARED_TEXTS) compared.push(text);
      if (text.trim().length < text.length) padded ??= text;
    };
    yield* forEachIndex(dictionary.isText.length, visit, textsPerStep(dictionary));
  }
  const spellings = { padded, lookalikes: yield* lookalikesAmong(compared) };
  if (only) knownSpellings.set(only, spellings);
  return spellings;
}

function spellingNotes(info: ColumnInfo, { lookalikes, padded }: Spellings): string[] {
  const shown = (text: string): string => JSON.stringify(clip(text, 30));
  const lead = `Some values of ${quotedName(info)}`;
  if (lookalikes) {
    return [
      `${lead} differ only in case, accents or spaces (${lookalikes.map(shown).join(' and ')}), and so differ in SQL.`,
    ];
  }
  return padded ? [`${lead} have spaces around them (${shown(padded)}), which count in SQL.`] : [];
}
