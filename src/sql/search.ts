// The conditions under which a cell, as it is drawn, has some text in it.
import { isTemporal } from '../data/column-info.ts';
import { quotedName } from '../data/messages.ts';
import { asDrawn, foldText } from '../data/values/text.ts';
import type { Dialect, Match } from './dialects/dialect.ts';
import { type Field, valueIn } from './field.ts';
import { anyOf, literal, ownText, type Sql, sql } from './fragment.ts';
import { numberSearch, type ValueSearch } from './number-search.ts';
import { timeSearch } from './time-search.ts';

type Within = Exclude<Match, 'equals'>;
type Replacement = readonly [from: string, to: string];

/** Who asks, and where an answer's notes go. Without a `locale` it is the model. */
export interface Searching {
  dialect: Dialect;
  locale: string | undefined;
  notes: Set<string>;
}

/** A cell of JSON is drawn with no space after a colon or a comma, whichever way the database writes it. */
const JSON_SPACES: Replacement[] = [
  [': ', ':'],
  [', ', ','],
];
const QUOTES: Replacement[] = [
  ['‘', "'"],
  ['’', "'"],
  ['“', '"'],
  ['”', '"'],
];
/** Not every database has regular expressions. These steps make one space of any run of up to 100. */
const SPACES: Replacement[] = ['\n', '\r', '\t', '\u00a0', ' '.repeat(13), ' '.repeat(5), '   ', '   ', '  '].map(
  (space) => [space, ' '],
);

/** Holds where a cell of any of these columns has the text. */
export function hasText(fields: readonly Field[], text: string, match: Within, searching: Searching): Sql {
  const { dialect, locale, notes } = searching;
  const conditions = fields.flatMap((field) => inText(field, text, match, searching));
  const add = (searched: readonly Field[], found: ValueSearch, plainForm: string): void => {
    conditions.push(...found.conditions);
    if (!found.ignoresFormat) return;
    for (const { info } of searched) notes.add(`${quotedName(info)} was searched without its format, as ${plainForm}.`);
  };
  const numbers = new Map<string, Field[]>();
  for (const field of fields) {
    const { info, storage } = field;
    if (isTemporal(info)) add([field], timeSearch(field, text, match, dialect, locale), '2024-03-15');
    if (info.type !== 'number') continue;
    const look = JSON.stringify([storage, info.decimals, info.format]);
    numbers.set(look, [...(numbers.get(look) ?? []), field]);
  }
  for (const alike of numbers.values()) {
    add(alike, numberSearch(alike, text, match === 'starts with', dialect, locale), '1200.5');
  }
  return anyOf(conditions);
}

/** The conditions on those of a column's cells that are drawn as text. */
function inText(field: Field, text: string, match: Within, { dialect, locale }: Searching): Sql[] {
  const { info, storage, plain, invalid, given } = field;
  if (storage === 'json') return [matchesJson(plain, [text], match, dialect)];
  // The person does not see how an instant, or a time under a format, is stored.
  const written = info.zone || (locale && info.format && isTemporal(info)) ? invalid : (given ?? invalid);
  const cells = [...(info.type === 'text' ? [plain] : []), ...(written ? [written] : [])];
  const conditions = cells.map((cell) => hasDrawnText(cell, text, match, dialect));
  if (info.type !== 'boolean') return conditions;
  const fits = (word: string): boolean => word[match === 'contains' ? 'includes' : 'startsWith'](foldText(text));
  const value = valueIn(field);
  const meant = ['false', 'true'].flatMap((word, number) => (fits(word) ? sql`${value} = ${literal(number)}` : []));
  return [...meant, ...conditions];
}

export function matchesJson(cell: Sql, texts: readonly string[], match: Match, dialect: Dialect): Sql {
  const compact = texts.map((text) => JSON_SPACES.reduce((each, [from, to]) => each.replaceAll(from, to), text));
  const hasSigns = texts.some((text) => /[:,]/.test(text));
  return dialect.matches(hasSigns ? replaced(cell, JSON_SPACES) : cell, compact, match);
}

/** Most searches are one word, and can leave the cells' spaces and quotes alone. */
function hasDrawnText(cell: Sql, text: string, match: Within, dialect: Dialect): Sql {
  const wanted = asDrawn(text);
  const replacements = [...(/['"]/.test(wanted) ? QUOTES : []), ...(wanted.includes(' ') ? SPACES : [])];
  const drawn = replacements.length > 0 ? replaced(dialect.inUnicode?.(cell) ?? cell, replacements) : cell;
  return dialect.matches(drawn, [wanted], match);
}

function replaced(cell: Sql, replacements: readonly Replacement[]): Sql {
  return replacements.reduce((text, [from, to]) => sql`replace(${text}, ${ownText(from)}, ${ownText(to)})`, cell);
}
