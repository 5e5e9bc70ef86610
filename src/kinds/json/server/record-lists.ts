// Where a value has arrays and maps of records, which can be questioned as tables.

import { pathTo, shownPath } from '../../../base/json.ts';
import { literalPattern } from '../../../base/text.ts';
import type { Shape } from './shape.ts';

const MAX_PATH_LENGTH = 200;

export interface RecordList {
  path: string;
  /** The rows of its table. Unknown if its path may reach more than this shape. */
  rows: number | undefined;
  /** It is inside the records of another. */
  isInner: boolean;
}

/** What lies on the way to a shape. */
interface Way {
  path: string;
  /** It has a `[*]`. */
  isPlural?: boolean;
  isInner?: boolean;
  /** It passes a mix of arrays and other values, where one step leads into both. */
  isMixed?: boolean;
}

/** The outer ones first, and among those the longest. */
export function recordListsIn(root: Shape): RecordList[] {
  const distinct = [...new Map([...listsIn(root, { path: '' })].map((list) => [list.path, list])).values()];
  return distinct.sort((one, other) => Number(one.isInner) - Number(other.isInner) || sizeOf(other) - sizeOf(one));
}

function* listsIn(shape: Shape, way: Way): Generator<RecordList> {
  const { path, isPlural, isInner = false } = way;
  if (path.length > MAX_PATH_LENGTH) return;
  const areArrays = [...shape.types.keys()].every((type) => type === 'array' || type === 'null');
  const isMixed = way.isMixed || (shape.types.has('array') && !areArrays);
  for (const [key, field] of shape.fields ?? []) {
    if (repeatsItself(shape, key, field)) yield { path: atAnyDepth(path, key), rows: undefined, isInner: true };
    else yield* listsIn(field, { ...way, path: pathTo(path, key), isMixed });
  }
  // Of many values, only the arrays at a key give their members as rows without one more step.
  const needsStep = isPlural && (!areArrays || path.endsWith('[*]'));
  for (const members of [shape.items, shape.entries]) {
    if (!members) continue;
    const { fields, count } = members.shape;
    if (fields) yield { path: shownPath(needsStep ? `${path}[*]` : path), rows: isMixed ? undefined : count, isInner };
    yield* listsIn(members.shape, { path: `${path}[*]`, isPlural: true, isInner: isInner || Boolean(fields), isMixed });
  }
}

/** Whether a field holds a list of records like the ones that have it, as the folders in a folder do. */
export function repeatsItself(record: Shape, key: string, field: Shape): boolean {
  const [outer, inner] = [record.fields, field.items?.shape.fields];
  if (!outer || !inner?.has(key) || record.count < 2) return false;
  return [...inner.keys()].every((each) => outer.has(each));
}

/** From where the nesting starts, so `tree.children[*]` and `children` give `tree..children`. */
function atAnyDepth(path: string, key: string): string {
  const step = pathTo('', key);
  const start = path.replace(new RegExp(`((^|\\.)${literalPattern(`${step}[*]`)})+$`), '');
  return `${shownPath(start)}..${step}`;
}

function sizeOf({ rows }: RecordList): number {
  return rows ?? Number.MAX_SAFE_INTEGER;
}
