// The data among the text blocks of a tool's result.
import { isObject } from '../../base/json.ts';
import type { Work } from '../../base/work.ts';
import { wholeJsonIn } from './json/read-json.ts';
import { MAX_TITLE_LENGTH, type Shape } from './shape.ts';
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
  const isUsed = new Uint8Array(texts.length);
  for (const { blocks, label } of drawn) {
    for (const index of blocks) isUsed[index] = 1;
    if (label !== undefined) isUsed[label] = 1;
  }
  return texts.filter((_, index) => !isUsed[index]).join('\n');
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
