// Gathers from a column's cells all that the notes on an answer need, so that those can be written without its rows.
import { count } from '../base/text.ts';
import { forEachIndex, type Work } from '../base/work.ts';
import { textsPerStep } from '../data/cells/cells.ts';
import type { ColumnInfo } from '../data/column-info.ts';
import { MAX_COMPARED_TEXTS } from '../data/memory/notes.ts';
import { doubtNotes, quotedName, skippedNote } from '../data/messages.ts';
import type { Column, TypedDictionary } from '../data/typing/column.ts';
import { Spellings } from '../data/values/text.ts';
import { columnsOf, type StackedColumn } from './stacked-table.ts';

/** A longer text is no name or code. */
const LONGEST_COMPARED = 500;

/** What is known of a column that SQL has read. */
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

interface Texts {
  spellings: Spellings;
  /** One with spaces around it. */
  padded: string | undefined;
}

const knownTexts = new WeakMap<Column, Texts>();

/** `prefix` tells its table from the others. Its texts are looked at only if `isNamed`, as only then can they matter. */
export function* factsOf(column: StackedColumn, prefix: string, isNamed: boolean): Work<ColumnFacts> {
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
  const spellings = new Spellings();
  let padded: string | undefined;
  for (const dictionary of dictionariesOf(parts)) {
    const visit = (code: number): void => {
      if (!dictionary.isText[code]) return;
      const text = dictionary.texts.at(code);
      if (spellings.firsts.size < MAX_COMPARED_TEXTS && text.length <= LONGEST_COMPARED) spellings.add(text);
      if (text.trim().length < text.length) padded ??= text;
    };
    yield* forEachIndex(dictionary.isText.length, visit, textsPerStep(dictionary));
  }
  const texts = { padded, spellings };
  if (only) knownTexts.set(only, texts);
  return texts;
}
