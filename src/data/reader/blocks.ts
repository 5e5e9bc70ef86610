// The data among the text blocks of a tool's result.
import { isObject } from '../../base/json.ts';
import type { Work } from '../../base/work.ts';
import { withNotices } from './finish.ts';
import { wholeJsonIn } from './json/json-scanner.ts';
import { atEitherEnd, MAX_NOTICE_LENGTH } from './partial-rows.ts';
import { flatParts, MAX_TITLE_LENGTH, partsOf, type Shape } from './shape.ts';
import { dataIn } from './shape-of.ts';

/** A line that ends in a colon, or up to three plain words. */
const LABEL = /^(.+:|[\p{L}\d]+( [\p{L}\d]+){0,2})$/u;

/** Blocks that are drawn as one. */
export interface Piece {
  /** Their indexes. */
  blocks: number[];
  shape: Shape;
  /** The index of the block before them, if that is their title. */
  label?: number;
}

/** A piece of code is a text that only looks like data, and its remark says why it is none. */
export function* piecesOf(texts: string[]): Work<Piece[]> {
  const pieces: Piece[] = [];
  for (const blocks of yield* runsOf(texts)) {
    yield;
    const shape = yield* dataIn(blocks.map((index) => texts[index]).join('\n'));
    if (!shape) continue;
    const label = (blocks[0] as number) - 1;
    const words = pieces.at(-1)?.blocks.at(-1) === label ? '' : (texts[label] ?? '').trim();
    const title = [words, shape.title].filter(Boolean).join(' ');
    const isLabel = LABEL.test(words) && title.length <= MAX_TITLE_LENGTH;
    pieces.push(isLabel ? { blocks, shape: { ...shape, title }, label } : { blocks, shape });
  }
  return pieces;
}

/** What the other blocks say, such as a warning, which the person must see too. */
export function wordsBeside(texts: string[], drawn: Piece[]): string {
  return textsBeside(texts, drawn).join('\n');
}

/**
 * The shapes of a result, with a caution on their tables if the rest of it shows the rows to be only a part. That is its
 * blocks that are in no table's piece, and its structured content.
 */
export function* withRestHeeded(shapes: Shape[], texts: string[], pieces: Piece[], structured: unknown): Work<Shape[]> {
  const withTables = pieces.filter(({ shape }) => hasTable(shape));
  const [notices, others]: [unknown[], Shape[]] = [[structured], []];
  for (const text of atEitherEnd(textsBeside(texts, withTables))) {
    const shape = text.length <= MAX_NOTICE_LENGTH ? yield* dataIn(text) : undefined;
    // What a block with a table of its own says is about that table.
    if (shape && hasTable(shape)) others.push(shape);
    else notices.push(...(shape?.kind === 'json' ? [shape.title, shape.value] : [text]));
  }
  return partsOf(withNotices({ kind: 'dashboard', components: shapes, columns: 1 }, notices, others));
}

export function hasTable(shape: Shape): boolean {
  return flatParts(shape).some(({ kind }) => kind === 'table');
}

export function textsBeside(texts: string[], drawn: Piece[]): string[] {
  const isUsed = new Uint8Array(texts.length);
  for (const { blocks, label } of drawn) {
    for (const index of blocks) isUsed[index] = 1;
    if (label !== undefined) isUsed[label] = 1;
  }
  return texts.filter((_, index) => !isUsed[index]);
}

/** Python's SDK gives each record of a list a block of its own. An object at either end that is unlike them is apart. */
function* runsOf(texts: string[]): Work<number[][]> {
  const runs: number[][] = [];
  for (const [index, text] of texts.entries()) {
    if (text[0] === '{' && texts[index - 1]?.[0] === '{') runs.at(-1)?.push(index);
    else runs.push([index]);
  }
  function* keysAt(index: number | undefined): Work<string[]> {
    const value = yield* wholeJsonIn(texts[index as number] ?? '');
    return isObject(value) ? Object.keys(value) : [];
  }
  function* isUnlike(run: number[], end: number, next: number): Work<boolean> {
    if (run.length < 2) return false;
    const [own, others] = [yield* keysAt(run.at(end)), new Set(yield* keysAt(run.at(next)))];
    return own.filter((key) => others.has(key)).length < own.length / 2;
  }
  const parted: number[][] = [];
  for (const run of runs) {
    const first = (yield* isUnlike(run, 0, 1)) ? [run.splice(0, 1)] : [];
    const last = (yield* isUnlike(run, -1, -2)) ? [run.splice(-1)] : [];
    parted.push(...first, run, ...last);
  }
  return parted;
}
