// Servers say in many ways that their rows are one page, or were cut off. A count or a sum of those is not the whole.
import { type Fields, isRecord } from '../../base/intake.ts';
import { count, oneLine } from '../../base/text.ts';
import { cellText } from '../values/text.ts';
import { readJson } from './json/json-scanner.ts';
import { flatParts, type Shape, type TableShape, withCaution } from './shape.ts';

const MAX_KEYS = 100;
const MAX_DEPTH = 3;
/** A longer text is a document, and what it says is not about the rows. */
export const MAX_NOTICE_LENGTH = 2_000;
/** Of more notices than twice this, only so many at either end are looked at. */
const NOTICES_AT_AN_END = 50;
/** How the cautions that are made here are known again. */
export const PARTIAL_CAUTION: RegExp = /The rows (are|may be) only a part|, but its source says/;

// These are tried on a key in lower case, with only its letters.
const MORE =
  /truncated$|^(has|is)?(more|next)(pages?|results|rows|records|items|data|available)?$|^(is)?(incomplete|partial|limited|capped)(results?|data)?$|limit(reached|exceeded|hit)|exceeded\w*limit/;
/** Any number but 0 under one of these says the same. */
const LEFT_OUT = /truncated|^hasmore$|^(omitted|remaining)(rows|results|records|items)$|^(rows|results)omitted$/;
const LAST = /^(is)?(last(page)?|done|complete)$/;
const NEXT =
  /^(odata)?next(page|records|chunk|results)?(token|cursor|ur[il]|link|offset|marker|key|id|index)?$|^(continuation|page|pagination)(token|cursor)$|^(cursor|marker|after|continue|lastevaluatedkey)$/;
const EARLIER = /^hasprev(ious)?(page)?$/;
const COUNTED = 'count|rows|results|records|items|hits|size|elements|entries|matches|rowcount|itemcount|found';
const TOTAL = new RegExp(
  `^(total|count|odatacount|rowsbeforelimitatleast|(total|num)(${COUNTED})|(row|result|record)count)$`,
);
const PAGES = /^(totalpages|numpages|pagecount|pages|lastpage)$/;
/** Beside one of these, a `total` is an amount of money. */
const MONEY = /^(subtotal|tax|vat|currency)/;
const MESSAGE = /^(message|warning|note|notice|hint|info|summary|status|truncat\w+)s?$/;
/** An offset that is none of these is a cursor. */
const NUMBER_OR_ZONE = /^([-+]?[\d:.]*|Z|(UTC|GMT).*)$/;

// These are tried on a line in lower case, with no separators in its numbers.
const ROWS = '(?:rows?|results?|records?|items?|lines?|entries|matches|hits|documents)';
const CUT_OFF = new RegExp(
  [
    String.raw`(?<![\w/-])truncated(?![.-]?\w| (?:mean|at zero|to (?:\w+ ){0,2}(?:decimal|digit|whole|nearest|integer)))`,
    String.raw`\b[1-9]\d* (?:more|additional|other) ${ROWS}\b|(?:\.\.\.|…) ?\(?(?:and |\+)?\d+ more\b`,
    String.raw`\b(?:more|additional) ${ROWS} (?:are )?(?:available|exist|remain)|\b(?:there are|has) more (?:${ROWS}|ranges|pages)`,
    String.raw`\b${ROWS} (?:were |are )?(?:omitted|not shown|hidden)|\b(?:partial|incomplete) results?\b`,
    String.raw`\b(?:row|result|output) limit (?:of \d+ )?(?:was )?(?:reached|exceeded)|\b(?:get|fetch|see|for) the next page\b`,
  ].join('|'),
);
const DENIAL = /\b(not|no|never|0) (\w+ ){0,2}(truncated|more|additional|omitted|hidden)|truncated\W+(false|no|0)\b/;
const LIMIT = new RegExp(
  String.raw`\b(?:(?:limited|capped) (?:to|at)|(?:show|display|return)\w* (?:only )?(?:the )?(?:first|top|last)|only the first) (?:the )?(?:first )?(\d+)|^\W*first (\d+) ${ROWS}`,
);
const SHARE = new RegExp(
  String.raw`\b(?:(?:show|display|return|fetch)\w*|first|top|${ROWS})\b[^.]{0,40}?\b(\d+) (?:\w+ )?(?:(?:out )?of|/) (?:about |over |~)?(\d+)|\b(\d+) (?:out )?of (\d+) (?:\w+ )?(?:${ROWS}|shown)\b`,
);
const COUNT = new RegExp(
  String.raw`(?:^\W*|[([]|\b(?:found|returned|fetched|retrieved|showing|total(?: of)?):? )(\d+) (?:total |matching )?${ROWS}\b(?! per\b)|\bshape: \((\d+),|\ba tibble: (\d+)`,
);
/** What it counts may be other things than the rows, so only a greater number is a sign. */
const FOUND = /^\W*found (\d+) [a-z]/;
const PAGE = /\b(?:page|seite|p[aá]gina):? (\d+) ?(?:of|von|de|di|sur|\/) ?(\d+)/;
/** In words, a bare `Total: 90` is a sum, and `Next: Monday` no cursor. */
const LABELLED = /^\W*(?!(?:total|count|pages|next|after|done|complete|last)[:=])([a-z][\w ]{2,30})[:=] ?(\S+)$/i;

interface Fact {
  /** As it was written, with the keys that lead to it. */
  path: string;
  key: string;
  value: unknown;
}

/** The rows, as far as what stands beside them may speak of them. */
export interface Counted {
  /** The key that they are under, if any. */
  name: string;
  length: number;
  /** Other numbers that a true count may be, such as that of the rows of all tables together. */
  otherLengths?: number[];
  /** How many pages of a printed report they come from. */
  pages?: number;
}

/**
 * Gives each table a caution if its title, its notes or one of the `notices` shows its rows to be only a part. A notice
 * is a text or an object. `others` are tables of the same result, which a count may be about.
 */
export function withPartCautions(shape: Shape, notices: readonly unknown[] = [], others: Shape[] = []): Shape {
  const tables = [shape, ...others].flatMap((each) => flatParts(each)).filter((part) => part.kind === 'table');
  const lengths = tables.map(({ rows }) => rows.cells.length);
  const allLength = lengths.reduce((sum, length) => sum + length, 0);
  const marked = (part: Shape, outer: readonly unknown[]): Shape => {
    const said = [part.title, ...outer];
    if (part.kind === 'dashboard') return { ...part, components: part.components.map((each) => marked(each, said)) };
    if (part.kind !== 'table' || PARTIAL_CAUTION.test(cellText(part.facts?.caution ?? null))) return part;
    const { length } = part.rows.cells;
    const otherLengths = [...lengths, allLength, length + totalRowsOf(part)];
    const counted = { name: '', length, otherLengths, pages: Number(part.facts?.['printed pages'] ?? 1) };
    return withCaution(part, cautionAmong([said, part.facts?.notes].flat(), counted));
  };
  return marked(shape, notices);
}

function totalRowsOf({ facts = {} }: TableShape): number {
  return [facts['total row'], facts['subtotal rows'], facts['rows below the total']].flat().filter(Boolean).length;
}

/** Notices stand before or after the data, so those in the middle of very many need no look. */
export function atEitherEnd<Item>(items: readonly Item[]): Item[] {
  return items.filter((_, index) => index < NOTICES_AT_AN_END || index >= items.length - NOTICES_AT_AN_END);
}

function cautionAmong(notices: unknown[], counted: Counted): string | undefined {
  const read = atEitherEnd(notices).map((each) => (isNotice(each) && each[0] === '{' && readJson(each)) || each);
  const lines = read.filter(isNotice).flatMap((text) => text.split(/[\r\n]+/));
  const labelled = lines.map((line) => LABELLED.exec(line.trim())?.slice(1)).filter((pair) => pair !== undefined);
  return cautionOnPart([...read, Object.fromEntries(labelled)], counted) ?? cautionInWords(lines, counted);
}

function isNotice(value: unknown): value is string {
  return typeof value === 'string' && value.length <= MAX_NOTICE_LENGTH;
}

/** A sentence if the rows seem to be only a part. `around` has the objects that they lie in, the nearest first. */
export function cautionOnPart(around: readonly unknown[], counted: Counted): string | undefined {
  const { name, length, otherLengths = [] } = counted;
  const facts = around.flatMap((object) => (isRecord(object) ? factsIn(object, '', name, around, 1) : []));
  if (facts.length === 0) return undefined;
  const find = (keys: RegExp, fits: (value: unknown) => boolean): Fact | undefined =>
    facts.find(({ key, value }) => keys.test(key) && fits(value));
  const isTotal = (value: unknown): boolean => isAbove(length)(value) && !otherLengths.includes(Number(value));
  const own = lettersOf(name);
  const ownTotals = own ? [`total${own}`, `num${own}`, `${own}total`, `${own}count`] : [];

  const flag = find(MORE, isYes) ?? find(LEFT_OUT, isAbove(0)) ?? find(LAST, isNo) ?? find(EARLIER, isYes);
  const total =
    facts.find(({ key, value }) => ownTotals.includes(key) && isTotal(value)) ??
    find(find(MONEY, () => true) ? /^total(count|rows)$/ : TOTAL, isTotal);
  const number = total ?? (flag ? undefined : find(PAGES, isAbove(1)));
  const skipped = find(/^limit$/, isAbove(0)) && find(/^(offset|skip)$/, isAbove(0));
  const signs = [flag, number ?? skipped].flatMap((fact) => (fact ? `${fact.path} is ${fact.value}` : []));
  const next = find(/^has(more|next)/, isNo) ? undefined : (find(NEXT, isCursor) ?? find(/^offset$/, isOffsetCursor));
  if (signs.length === 0 && next) signs.push(`${next.path} leads to more`);
  if (signs.length > 0) return `The rows ${flag ? 'are' : 'may be'} only a part: ${signs.join(', and ')}.`;
  const messages = facts.flatMap(({ key, value }) => (MESSAGE.test(key) ? value : []));
  return cautionInWords(messages.filter(isNotice), counted);
}

/** Whether an item at an end of a list of records says how many there are, or whether there are more. */
export function speaksOfRows(item: unknown): boolean {
  if (isNotice(item)) return CUT_OFF.test(plain(item));
  const facts = isRecord(item) ? factsIn(item, '', '', [], 1) : [];
  const isSign = ({ key, value }: Fact): boolean =>
    [MORE, LEFT_OUT, LAST, NEXT, TOTAL, PAGES].some((keys) => keys.test(key)) ||
    (MESSAGE.test(key) && isNotice(value) && speaksOfRows(value));
  return facts.some(isSign);
}

function cautionInWords(
  lines: readonly string[],
  { length, otherLengths = [], pages = 1 }: Counted,
): string | undefined {
  const isRead = (stated: number): boolean => stated === length || otherLengths.includes(stated);
  for (const line of lines) {
    const words = plain(line);
    const [shown, all] = numbersIn(SHARE, words.replace(PAGE, ''));
    const [stated = all] = all === undefined ? numbersIn(COUNT, words) : [];
    const [limit = Infinity] = numbersIn(LIMIT, words);
    const [found = 0] = numbersIn(FOUND, words);
    const [, lastPage = 0] = numbersIn(PAGE, words);
    const isPart =
      (CUT_OFF.test(words) && !DENIAL.test(words)) ||
      lastPage > pages ||
      [stated ?? 0, found].some((number) => number > length && !isRead(number)) ||
      (limit <= length && stated === undefined && found === 0) ||
      (shown !== undefined && shown < (all as number) && isRead(shown));
    const quoted = `"${oneLine(line.trim(), 100)}"`;
    if (isPart) return `The rows may be only a part: ${quoted}`;
    if (stated !== undefined && !isRead(stated))
      return `The table has ${count(length, 'row')}, but its source says ${quoted}`;
  }
  return undefined;
}

function plain(line: string): string {
  return line.toLowerCase().replace(/(?<=\d)[,._'\u00a0\u202f](?=\d{3}\b)|\*/g, '');
}

function numbersIn(pattern: RegExp, words: string): number[] {
  return (pattern.exec(words) ?? []).slice(1).filter(Boolean).map(Number);
}

function isYes(value: unknown): boolean {
  return value === true || (typeof value === 'string' && /^(true|yes)$/i.test(value));
}

function isNo(value: unknown): boolean {
  return value === false || (typeof value === 'string' && /^(false|no)$/i.test(value));
}

function isAbove(least: number): (value: unknown) => boolean {
  return (value) => {
    const digits = typeof value === 'object' ? '' : String(value).replace(/,(?=\d{3}\b)/g, '');
    return /^\d{1,15}$/.test(digits) && Number(digits) > least;
  };
}

function isCursor(value: unknown): boolean {
  return typeof value === 'string' ? !/^(|0|none|null|false|no)$/i.test(value) : Boolean(value) && value !== true;
}

function isOffsetCursor(value: unknown): boolean {
  return typeof value === 'string' && isCursor(value) && !NUMBER_OR_ZONE.test(value);
}

function factsIn(object: Fields, parent: string, name: string, around: readonly unknown[], depth: number): Fact[] {
  const keys = Object.keys(object);
  return (keys.length > MAX_KEYS ? [] : keys).flatMap((written) => {
    const fact = { path: parent + oneLine(written, 40), key: lettersOf(written), value: object[written] };
    const { path, key, value } = fact;
    if (Array.isArray(value)) return MESSAGE.test(key) && value.length <= MAX_KEYS ? [fact] : [];
    if (!isRecord(value)) return [fact];
    if (around.includes(value)) return [];
    // Elasticsearch gives its total as an object, and an object with a list like ours speaks of that list.
    if (key === 'total' && 'value' in value) return [{ ...fact, value: value.value }];
    const isOthers = Object.hasOwn(value, name) || /^_?(shards|clusters)$/.test(written);
    const inner = depth < MAX_DEPTH && !isOthers ? factsIn(value, `${path}.`, name, around, depth + 1) : [];
    return inner.some((each) => each.value) && key !== 'cursor' ? [fact, ...inner] : inner;
  });
}

function lettersOf(key: string): string {
  return key
    .slice(0, 100)
    .toLowerCase()
    .replace(/[^a-z]/g, '');
}
