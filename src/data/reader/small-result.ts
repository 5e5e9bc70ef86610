// Finds the tables, logs and diffs in a result that the proxy passes on whole. The proxy holds those tables, and the page
// draws them without asking it, so both read the result here.
import type { ContentBlock } from '@modelcontextprotocol/client';
import type { Fields } from '../../base/intake.ts';
import { isObject } from '../../base/json.ts';
import type { Work } from '../../base/work.ts';
import { hasTable, piecesOf, textsBeside, withRestHeeded } from './blocks.ts';
import { ROWS_KEY } from './json/json-lists.ts';
import { wholeJsonIn } from './json/json-scanner.ts';
import { textShape, textsApart } from './logs-and-diffs.ts';
import { fileNameIn, flatParts, type Shape, type TextShape, titledByFile } from './shape.ts';
import { shapeOf } from './shape-of.ts';

/** A longer file that the proxy let pass was not labelled as data. */
const MAX_FILE_LENGTH = 100_000;
/** With this many fields beside its list, an object is a record of its own and no wrapper. */
const RECORD_FIELDS = 3;
const ONE_FENCE = /^\s*(`{3,})\w*\r?\n(.*\n)\1\s*$/s;

/** A result as a host passed it on. */
export interface SmallResult {
  /** Of its text blocks. */
  texts: string[];
  /** Its embedded resources that are text. */
  files: { uri: string; text: string }[];
  structured: unknown;
}

export function smallResult(content: ContentBlock[], structured: unknown): SmallResult {
  const texts = content.flatMap((block) =>
    block?.type === 'text' && typeof block.text === 'string' ? block.text : [],
  );
  const files = content.flatMap((block) => {
    const { uri, text } =
      block?.type === 'resource' && isObject(block.resource) ? (block.resource as Fields) : ({} as Fields);
    return typeof uri === 'string' && typeof text === 'string' ? { uri, text } : [];
  });
  if (!isObject(structured)) return { texts, files, structured };
  const own = Object.entries(structured).filter(([, value]) => !listsBlocks(value, content));
  return { texts, files, structured: Object.fromEntries(own) };
}

/** The filesystem server repeats its blocks in its structured content, and those are no rows. */
function listsBlocks(value: unknown, content: ContentBlock[]): boolean {
  const repeats = (item: unknown, block: Fields | undefined): boolean =>
    isObject(item) &&
    Object.entries(item).every(([key, field]) => JSON.stringify(field) === JSON.stringify(block?.[key]));
  return Array.isArray(value) && value.length > 0 && value.every((item, index) => repeats(item, content[index]));
}

export interface Drawn {
  /** Tables first. JSON is among them only where it stood beside a table, and no part is a dashboard. */
  parts: Shape[];
  /** What the rest of the text says. */
  words: string;
}

export function* drawnIn({ texts, files, structured }: SmallResult): Work<Drawn> {
  const ofFiles: Shape[] = [];
  for (const { uri, text } of files) {
    const name = fileNameIn(uri);
    ofFiles.push(titledByFile(text.length > MAX_FILE_LENGTH ? textShape(text) : yield* shapeOf(text, name), name));
  }
  const { shapes, beside } = yield* dataAmong(texts, ofFiles.filter(isTables), structured);
  const data = shapes.flatMap((shape) => flatParts(shape));
  const others = yield* textsAmong(beside);
  for (const part of data) if (part.kind === 'code') others.push({ ...part, ...textShape(part.text) });
  const ofKind = (wanted: string): Shape[] => data.filter(({ kind }) => kind === wanted);
  const parts = [...ofKind('table'), ...ofKind('json'), ...[...others, ...ofFiles].filter(isLogOrDiff)];
  const words = others.flatMap((other) => (isLogOrDiff(other) ? [] : other.text));
  return {
    parts: parts.length > 0 ? parts : textsApart(structured).texts.filter(isLogOrDiff),
    words: words.join('\n'),
  };
}

/** The shapes that have tables, and the blocks beside them. Structured content counts only if nothing else has any. */
function* dataAmong(
  texts: string[],
  ofFiles: Shape[],
  structured: unknown,
): Work<{ shapes: Shape[]; beside: string[] }> {
  const pieces = (yield* piecesOf(texts)).filter(({ shape }) => isTables(shape));
  const shapes = [...pieces.map(({ shape }) => shape), ...ofFiles];
  if (shapes.length > 0) {
    return { shapes: yield* withRestHeeded(shapes, texts, pieces, structured), beside: textsBeside(texts, pieces) };
  }
  // Python's SDK writes a list of one record as that record.
  const list = isObject(structured) && structured.result;
  const isRecordAlone = Array.isArray(list) && list.length === 1 && texts.length === 1 && texts[0]?.[0] === '{';
  const shape = yield* shapeOf(isRecordAlone ? `[${texts[0]}]` : mayBeRounded(structured) ? null : structured);
  if (!isTables(shape)) return { shapes: [], beside: texts };
  const beside = isRecordAlone ? [] : texts;
  return { shapes: yield* withRestHeeded([shape], beside, [], undefined), beside };
}

/** Each block as a log, a diff or other text. */
function* textsAmong(blocks: string[]): Work<TextShape[]> {
  const shapes: TextShape[] = [];
  for (const block of blocks) {
    const { texts, rest } = textsApart(/^\s*\{/.test(block) ? yield* wholeJsonIn(block) : undefined);
    const unfenced = textShape(ONE_FENCE.exec(block)?.[2] ?? block);
    if (!texts.some(isLogOrDiff)) shapes.push(isLogOrDiff(unfenced) ? unfenced : { kind: 'code', text: block });
    else if (Object.keys(rest).length === 0) shapes.push(...texts);
    else shapes.push({ kind: 'code', text: JSON.stringify(rest) }, ...texts);
  }
  // Python's SDK gives each of a list of lines a block of its own.
  const joined = textShape(blocks.join('\n'));
  return !shapes.some(isLogOrDiff) && isLogOrDiff(joined) ? [joined] : shapes;
}

/** A record with a list of one item among its fields, as an issue with one label, is read as a table but is none. */
function isTables(shape: Shape): boolean {
  if (shape.kind !== 'table') return hasTable(shape);
  const { rows, title, facts = {} } = shape;
  return rows.cells.length > 1 || ROWS_KEY.test(title ?? 'rows') || Object.keys(facts).length < RECORD_FIELDS;
}

function isLogOrDiff(shape: Shape): boolean {
  return shape.kind === 'code' && shape.language !== undefined;
}

/** The host has parsed structured content, which changes the last digits of a long id. */
function mayBeRounded(value: unknown): boolean {
  if (typeof value === 'number') return Number.isInteger(value) && !Number.isSafeInteger(value);
  return typeof value === 'object' && value !== null && Object.values(value).some(mayBeRounded);
}
