// Reads a text that is JSON or Python's `repr`: one value or several, alone or between words and tags.
import { isObject, type Json } from '../../../base/json.ts';
import { withSeparators } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import { withPartCautions } from '../partial-rows.ts';
import { asTitle, MAX_TITLE_LENGTH, partsOf, type Shape, together, withNotes } from '../shape.ts';
import { MAX_TABLES, type ReadText } from './json-lists.ts';
import { BrokenJson, HeapBudget, LongValue } from './json-pieces.ts';
import { afterBlanks, type JsonInText, jsonAt, readString } from './json-scanner.ts';
import { pythonAt } from './python-repr.ts';
import { valueShape } from './value-shape.ts';

/** More words than this in one place make a text a document, as do more than the second figure around little data. */
const [MAX_WORDS_LENGTH, FEW_WORDS_LENGTH] = [2_000, 600];
/** Words may have what code has, as a query does, if the data is this many times as long. */
const DATA_TO_CODE = 5;
/** A value starts a line, or follows a label, a sentence or a tag. A list of records may also follow a plain word. */
const START =
  /(?<=(?:^|[\r\n]|[:.][ \t]|[\w"]>)[ \t]{0,80})[[{]|(?<=^|[\r\n])\((?=[^\r\n]*,)|(?<=[a-z] )(?<!\b(?:return|yield|default|await|in|of|else|or|and) )\[(?=[{(])/g;
const NUMBERED = /([^\d\r\n]{0,40})\b([01])([^\d\r\n]{0,8}\s*)$/;
/** What only data starts with. */
const DATA = /\{\s*["']|\[\s*(?:[[{(]|[A-Z]\w*\((?:\w+=|\[\())|\(\(?(?:[-\d'"]|None,|True,|False,|[\w.]+\()/y;
const PLAIN_LIST = /\[\s*(?:["'\]]|(?:-?\d[\d.eE+-]*|true|false|null|NaN)\s*[,\]])|\{\s*\}/y;
const TAG = /<\/?[A-Za-z][^<>]{0,200}>/g;
const CODE = /[={}[\]`]|;(?! \p{L})/u;
const OPENING_FENCE = /(^|[\r\n])```(json[lc]?|ndjson|te?xt)?\s*$/i;
const CLOSING_FENCE = /^\s*```[ \t]*(?=[\r\n]|$)/;

interface Found extends JsonInText {
  start: number;
  isPython: boolean;
  hasTuples: boolean;
  /** The words between it and the value before. */
  lead: string;
}

/** Nothing for text that is not JSON, and code for text that only looks like it, which no other reader should try. */
export function* jsonShape(text: string, readText: ReadText): Work<Shape | undefined> {
  const first = afterBlanks(text, 0);
  const inString = text[first] === '"' ? yield* shapeInString(text, first, readText) : undefined;
  if (inString) return inString;
  const startsAsJson = /^(\{\s*["']|\[\s*(\{\s*["'}]|\[\s*[-\d"[\]{]))/.test(text.slice(first, first + 200));
  const values: Found[] = [];
  try {
    const tail = yield* findValues(text, values);
    const shape = tail === undefined ? undefined : yield* shapeOfAll(values, tail, readText);
    if (shape || !startsAsJson) return shape;
    throw new BrokenJson('other text follows it', afterBlanks(text, values[0]?.end ?? first));
  } catch (error) {
    if (!(error instanceof BrokenJson)) throw error;
    // A table or some code may have something like JSON in it, but not much.
    const last = values.at(-1);
    const isMuch = last ? lengthOf(values) > last.end / 2 : error.reach >= Math.min(text.length, 2 * MAX_WORDS_LENGTH);
    if (!startsAsJson && !isMuch) return undefined;
    const place = yield* placeIn(text, error.at);
    return {
      kind: 'code',
      text,
      remark: `It looks like data, but is not read as that, since ${error.message} (${place}).`,
    };
  }
}

/** A server may put all that it has to say through `JSON.stringify`. */
function* shapeInString(text: string, start: number, readText: ReadText): Work<Shape | undefined> {
  try {
    const { value, end } = yield* readString(text, start);
    const shape = afterBlanks(text, end) === text.length ? yield* readText(value) : undefined;
    return shape?.kind === 'code' ? { ...shape, text } : shape;
  } catch (error) {
    if (error instanceof BrokenJson) return undefined;
    throw error;
  }
}

/** Gives the words after the last value, or nothing if the text is no data with a few words around it. */
function* findValues(text: string, values: Found[]): Work<string | undefined> {
  let from = 0;
  for (let start = nextStart(text, 0); start !== undefined; start = nextStart(text, from)) {
    const lead = text.slice(from, start);
    const found = yield* valueAt(text, start);
    if (!found) break;
    const last = values.at(-1);
    if (last && (last.isSeveral || found.isSeveral) && text.startsWith(text.slice(start, start + 4), last.start)) {
      throw new BrokenJson('a line among its records is no record', afterBlanks(text, from));
    }
    const whole = yield* withNumberedOthers(text, { ...found, start, lead });
    if (values.push(whole) > MAX_TABLES) throw new BrokenJson(`it has over ${MAX_TABLES} values between words`, start);
    from = whole.end;
  }
  const tail = text.slice(from).trimEnd();
  return values.length > 0 && tail.length <= MAX_WORDS_LENGTH ? tail : undefined;
}

/** Records that follow `Row 1:`, `Row 2:` and so on are one list, whose order says all that those labels do. */
function* withNumberedOthers(text: string, first: Found): Work<Found> {
  const [label, before = '', number, after = ''] = NUMBERED.exec(first.lead) ?? [];
  const isOneRecord = ({ value }: JsonInText): boolean => isObject(value) && !(value instanceof LongValue);
  if (!label || !isOneRecord(first)) return first;
  const [records, budget] = [[first.value as Json], new HeapBudget()];
  let { end } = first;
  for (;;) {
    const expected = `${before}${Number(number) + records.length}${after}`.trimStart();
    const at = afterBlanks(text, end);
    const isNext = text.startsWith(`${expected}{`, at);
    const found = isNext ? yield* valueAt(text, at + expected.length) : undefined;
    if (!found || !isOneRecord(found)) break;
    budget.spendOn(found.value as Json);
    records.push(found.value as Json);
    end = found.end;
    yield;
  }
  if (records.length === 1) return first;
  return { ...first, value: records, end, isSeveral: true, lead: first.lead.slice(0, -label.length) };
}

function nextStart(text: string, from: number): number | undefined {
  const first = afterBlanks(text, from);
  for (const { index } of text.slice(first, first + MAX_WORDS_LENGTH).matchAll(START)) {
    const start = first + index;
    // What goes on from an operator, a bracket or a quoted key is a part of some code.
    if (/([=([{,]|[{,]\s*["'][^"']*["']:)$/.test(text.slice(first, start).trimEnd())) continue;
    if (isAt(DATA, text, start) || (from === 0 && isAt(PLAIN_LIST, text, start))) return start;
  }
  return undefined;
}

/** Nothing for words in brackets, such as `[1] Smith` or `(one, two)`. */
function* valueAt(text: string, start: number): Work<Omit<Found, 'start' | 'lead'> | undefined> {
  const isData = text[start] !== '(' && isAt(DATA, text, start);
  const endsLine = ({ end }: JsonInText): boolean => isAt(/[ \t]*(?:[\r\n]|$)/y, text, end);
  let fault: unknown;
  for (const isPython of text[start] === '(' ? [true] : [false, true]) {
    try {
      const found = isPython ? yield* pythonAt(text, start) : { ...(yield* jsonAt(text, start)), hasTuples: false };
      return isData || (endsLine(found) && (text[start] !== '(' || text[start + 1] === '(' || found.isSeveral))
        ? { ...found, isPython }
        : undefined;
    } catch (error) {
      if (!(error instanceof BrokenJson)) throw error;
      // Only what JSON has no word for may be Python, and then the reading that came further knows the fault.
      if (!(fault instanceof BrokenJson) || error.reach > fault.reach) fault = error;
      if (!error.message.startsWith('it has an unexpected')) break;
    }
  }
  if (isData || (fault as BrokenJson).reach - start > MAX_WORDS_LENGTH) throw fault;
  return undefined;
}

function* shapeOfAll(values: Found[], tail: string, readText: ReadText): Work<Shape | undefined> {
  const words = withoutFences([...values.map(({ lead }) => lead), tail]);
  const wordsLength = words.join('').length;
  const dataLength = lengthOf(values);
  const isMostlyData = dataLength >= DATA_TO_CODE * wordsLength;
  if (!words.every((each, index) => areWords(each, index > 0, isMostlyData))) return undefined;
  // A short list in the middle of a sentence is an example.
  if (!isMostlyData && values.some(({ lead }) => /[a-z] $/.test(lead))) return undefined;
  if (dataLength < wordsLength && words.some(({ length }) => length > FEW_WORDS_LENGTH)) return undefined;

  const shapes: Shape[] = [];
  for (const { value, hasTuples, isPython, start } of values) {
    try {
      shapes.push(yield* valueShape(value, readText, hasTuples));
    } catch (error) {
      // Its place is one in the JSON that the Python was turned into.
      throw isPython && error instanceof BrokenJson ? new BrokenJson(error.message, start) : error;
    }
  }
  const lines = words.map((each) => each.split(/[\r\n]/).flatMap((line) => line.trim().replace(/^\.( |$)/, '') || []));
  const hasTable = shapes.flatMap(partsOf).some(({ kind }) => kind === 'table');
  const [only, other] = shapes as [Shape, Shape?];
  if (!other) return withWords(only, lines.flat(), hasTable || isMostlyData);
  if (!hasTable) return undefined;
  const parts = shapes.flatMap((shape, index) => {
    const own = lines[index] as string[];
    const label = own.findLast((line) => line.length <= MAX_TITLE_LENGTH && !line.match(TAG));
    const notes = [
      ...own.filter((line) => line !== label),
      ...(index === shapes.length - 1 ? (lines.at(-1) as string[]) : []),
    ];
    const titled = partsOf(shape).map((part) => ({
      ...part,
      title: [label && asTitle(label), part.title].filter(Boolean).join(' ') || undefined,
    }));
    return noted(titled, notes);
  });
  // A value that is no table may say of the others that they are one page.
  const notices = shapes.flatMap((shape) => (shape.kind === 'json' ? [shape.value] : []));
  return withPartCautions(together(parts) as Shape, notices);
}

/** A fence directly around a value says nothing. */
function withoutFences(words: string[]): string[] {
  const bare = [...words];
  for (let index = 0; index + 1 < bare.length; index++) {
    const [before, after] = [bare[index] as string, bare[index + 1] as string];
    if (!OPENING_FENCE.test(before) || !CLOSING_FENCE.test(after)) continue;
    bare.splice(index, 2, before.replace(OPENING_FENCE, ''), after.replace(CLOSING_FENCE, ''));
  }
  return bare;
}

/** Not so if they may be code, a table, or what is left of a broken record. */
function areWords(text: string, followsValue: boolean, isMostlyData: boolean): boolean {
  if (followsValue && /^\s*([,;)\]}]|\.\w)/.test(text)) return false;
  const words = text.replace(TAG, '').replace(/\[(?:[\p{L}.…]|\d[\d,]* \p{L})[^[\]{}"']*\]/gu, '');
  if (/^\s*[{[]|```/m.test(words) || (words.match(/^.*\S[\t|].*$/gm)?.length ?? 0) > 1) return false;
  const isBalanced = words.split(/[[{]/).length === words.split(/[\]}]/).length;
  return isMostlyData ? isBalanced : !CODE.test(words);
}

/** A few words are the title. Nothing if more are not worth a place beside the data. */
function withWords(shape: Shape, lines: string[], areWorthAPlace: boolean): Shape | undefined {
  if (lines.length === 0) return shape;
  const title = [...lines, shape.title].filter(Boolean).join(' ');
  const isTitle = title.length <= MAX_TITLE_LENGTH && !title.match(TAG);
  if (!isTitle && !areWorthAPlace) return undefined;
  const whole = together(noted(partsOf(shape), isTitle ? [] : lines)) as Shape;
  return isTitle ? { ...whole, title } : whole;
}

/** The notes go to the first part if that is a table, and else before it. They may say of any part that rows are missing. */
function noted(parts: Shape[], notes: string[]): Shape[] {
  const [first, ...others] = parts.length > 1 ? partsOf(withPartCautions(together(parts) as Shape, notes)) : parts;
  if (first?.kind === 'table') return [withNotes(first, notes), ...others];
  return [...(notes.length > 0 ? [{ kind: 'code' as const, text: notes.join('\n') }] : []), first as Shape, ...others];
}

function lengthOf(values: Found[]): number {
  return values.reduce((sum, { start, end }) => sum + end - start, 0);
}

function isAt(sticky: RegExp, text: string, at: number): boolean {
  sticky.lastIndex = at;
  return sticky.test(text);
}

function* placeIn(text: string, at: number): Work<string> {
  let [line, lineStart] = [1, 0];
  for (let end = text.indexOf('\n'); end >= 0 && end < at; end = text.indexOf('\n', end + 1)) {
    lineStart = end + 1;
    if (++line % 16_384 === 0) yield;
  }
  return `line ${withSeparators(line)}, column ${withSeparators(at - lineStart + 1)}`;
}
