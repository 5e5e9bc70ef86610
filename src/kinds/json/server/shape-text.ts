// A shape as text, such as `{total: number; items: [30 × {id, size: number; name?: string|null}]}`.

import { pathTo } from '../../../base/json.ts';
import { clip, count, withSeparators } from '../../../base/text.ts';
import type { JsonType } from '../types.ts';
import { repeatsItself } from './record-lists.ts';
import type { Members, Shape } from './shape.ts';
import { quoted } from './sketch.ts';

const MAX_TRIES = 100;
/** Arrays in arrays are told to this depth. */
const MAX_RANK = 6;
const KEY_LENGTH = 50;

/** How many of its fields each record shows. One that is absent shows none. */
type Opened = Map<Shape, number>;

/** Opens records from the top down, for as long as the text fits. */
export function shapeText(root: Shape, room: number): string {
  const opened: Opened = new Map();
  const fits = (): boolean => write(root, opened).length <= room;
  const waiting = recordsIn(root);
  const tooWide: Shape[] = [];
  for (const [tries, record] of waiting.entries()) {
    if (tries === MAX_TRIES) break;
    opened.set(record, Infinity);
    if (fits()) {
      for (const [key, field] of record.fields ?? []) {
        const inner = recordsIn(field);
        // The records of a list matter more than the objects beside it.
        if (!repeatsItself(record, key, field)) waiting.splice(field.fields ? Infinity : tries + 1, 0, ...inner);
      }
    } else if (opened.delete(record)) tooWide.push(record);
  }
  for (const record of tooWide.slice(0, 1)) {
    let shown = 0;
    do opened.set(record, ++shown);
    while (fits());
    opened.set(record, shown - 1);
  }
  return clip(write(root, opened), room);
}

/** The nearest records, through any arrays and maps. */
function recordsIn(shape: Shape): Shape[] {
  const inner = [shape.items, shape.entries].flatMap((members) => (members ? recordsIn(members.shape) : []));
  return shape.fields ? [shape, ...inner] : inner;
}

function write(shape: Shape, opened: Opened, rank = 0): string {
  const types = [...shape.types.keys()].sort((one, other) => Number(one === 'null') - Number(other === 'null'));
  const inner = (members: Members): string => (rank < MAX_RANK ? write(members.shape, opened, rank + 1) : '…');
  const writeType = (type: JsonType): string => {
    const { items, entries } = shape;
    if (type === 'array' && items) return items.most === 0 ? '[]' : `[${lengthsOf(items)} × ${inner(items)}]`;
    if (type !== 'object') return type;
    if (!entries) return writeRecord(shape, opened);
    const keys = entries.firstKeys.map((key) => quoted(key, KEY_LENGTH)).join(', ');
    return `{${lengthsOf(entries)} keys like ${keys}: ${inner(entries)}}`;
  };
  return types.map(writeType).join('|');
}

/** Keys of one type are named together. */
function writeRecord(record: Shape, opened: Opened): string {
  const size = record.fields?.size ?? 0;
  const shown = Math.min(size, opened.get(record) ?? 0);
  if (shown === 0) return size === 0 ? '{}' : `{${count(size, 'key')}}`;
  const keysByType = new Map<string, string[]>();
  for (const [key, field] of [...(record.fields ?? [])].slice(0, shown)) {
    const type = repeatsItself(record, key, field) ? '[more of these, nested]' : write(field, opened);
    const name = pathTo('', key) === key ? clip(key, KEY_LENGTH) : quoted(key, KEY_LENGTH);
    const isOptional = field.count < (record.types.get('object') ?? 0);
    keysByType.set(type, [...(keysByType.get(type) ?? []), isOptional ? `${name}?` : name]);
  }
  const groups = [...keysByType].map(([type, keys]) => `${keys.join(', ')}: ${type}`);
  return `{${[...groups, ...(shown < size ? [`… ${count(size - shown, 'more key')}`] : [])].join('; ')}}`;
}

function lengthsOf({ least, most }: Members): string {
  return withSeparators(least) + (most > least ? `–${withSeparators(most)}` : '');
}
