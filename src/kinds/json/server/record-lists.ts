// Where a value has arrays and maps of records, which can be questioned as tables.
import { pathTo, shownPath } from '../path.ts';
import type { Shape } from './shape.ts';

const MAX_PATH_LENGTH = 200;

export interface RecordList {
  path: string;
  /** The rows of its table. Unknown for one at any depth, whose path may reach more than this shape. */
  rows: number | undefined;
  /** It is inside the records of another. */
  isInner: boolean;
}

/** The outer ones first, and among those the longest. */
export function recordListsIn(root: Shape): RecordList[] {
  const lists: RecordList[] = [];
  const visit = (shape: Shape, path: string, isPlural: boolean, isInner: boolean): void => {
    if (path.length > MAX_PATH_LENGTH) return;
    for (const [key, field] of shape.fields ?? []) {
      if (!repeatsItself(shape, key, field)) visit(field, pathTo(path, key), isPlural, isInner);
      else lists.push({ path: atAnyDepth(path, key), rows: undefined, isInner: true });
    }
    const members = [shape.items, shape.entries].flatMap((each) => each?.shape ?? []);
    const [only] = members;
    const isList = members.length === 1 && only?.fields !== undefined && !(shape.items && shape.fields);
    // Where a path leads to many objects, each is a row, so the entries of maps need one more step.
    if (isList)
      lists.push({ path: shownPath(path + (isPlural && shape.entries ? '[*]' : '')), rows: only.count, isInner });
    for (const inner of members) visit(inner, `${path}[*]`, true, isInner || isList);
  };
  visit(root, '', false, false);
  const distinct = [...new Map(lists.map((list) => [list.path, list])).values()];
  return distinct.sort((one, other) => Number(one.isInner) - Number(other.isInner) || sizeOf(other) - sizeOf(one));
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
  let start = path;
  for (let ending = `${step}[*]`; start.endsWith(ending); ) start = start.slice(0, -ending.length).replace(/\.$/, '');
  return `${shownPath(start)}..${step}`;
}

function sizeOf({ rows }: RecordList): number {
  return rows ?? Number.MAX_SAFE_INTEGER;
}
