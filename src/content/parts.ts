import { jsonLength } from '../base/json-length.ts';
import { memo } from '../base/memo.ts';
import { clip, inline } from '../base/text.ts';
import { kindOf } from '../rich-content/built-in-kinds.ts';
import type { Grid, Part, RichDict } from '../rich-content/dict.ts';

export function childrenOf(dict: RichDict): readonly RichDict[] {
  return kindOf(dict).parts?.(dict) ?? [];
}

export const gridOf: (dict: RichDict) => Grid = memo((dict) => kindOf(dict).grid(dict));

function childPath(path: string, index: number): string {
  return path === '' ? String(index) : `${path}.${index}`;
}

export function partAt(root: RichDict, path: string): RichDict {
  let dict: RichDict | undefined = root;
  for (const step of path === '' ? [] : path.split('.')) {
    dict = dict && /^\d+$/.test(step) ? childrenOf(dict)[Number(step)] : undefined;
  }
  if (!dict) throw new RangeError(`This result has no part "${inline(path, 40)}".`);
  return dict;
}

/** Every part with its path, parents first. */
export function* walkParts(dict: RichDict, path = ''): Generator<[path: string, dict: RichDict]> {
  yield [path, dict];
  for (const [index, child] of childrenOf(dict).entries()) yield* walkParts(child, childPath(path, index));
}

export function summarize(dict: RichDict, room: number): string {
  const children = childrenOf(dict);
  const summarizeChild = (index: number, share: number): string => summarize(children[index] as RichDict, share);
  return clip(kindOf(dict).summarize(dict, room, summarizeChild), room);
}

/** The part with its view, however large that turns out. */
export function viewPart(dict: RichDict, path: string, room: number): Part {
  const children = childrenOf(dict);
  const viewChild = (index: number, share: number): Part =>
    viewPartWithin(children[index] as RichDict, childPath(path, index), share);
  const { actions, refresh } = dict;
  const bare = { ...deferredPart(dict, path), ...(actions && { actions }), ...(refresh && { refresh }) };
  const spent = jsonLength({ ...bare, view: {} }, room);
  return { ...bare, view: kindOf(dict).view(dict, Math.max(0, room - spent), viewChild) };
}

/** The part with its view if that fits in `room` characters, else without. */
export function viewPartWithin(dict: RichDict, path: string, room: number): Part {
  const deferred = deferredPart(dict, path);
  if (jsonLength(deferred, room) > room) return deferred;
  const part = viewPart(dict, path, room);
  return jsonLength(part, room) <= room ? part : deferred;
}

function deferredPart({ kind, span }: RichDict, path: string): Part {
  return { kind, path, ...(span && { span }) };
}
