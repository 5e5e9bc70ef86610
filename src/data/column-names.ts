// A table may have several columns of one name. Each is then asked for by a name that has its place, and none by the
// bare one, since that would be a guess.
import { oneLine } from '../base/text.ts';
import { TextMap } from '../base/text-map.ts';

const PLACE = / ?\(column \d+\)$/;

/** Such as `Amount (column 3)`, for the column at this index. */
export function nameWithPlace(name: string, index: number): string {
  return `${name && `${name} `}(column ${index + 1})`;
}

/** The name by which each column is asked for. */
export function askedNames(headers: readonly string[]): string[] {
  const counts = new TextMap<number>();
  for (const header of headers) counts.set(header, (counts.get(header) ?? 0) + 1);
  return headers.map((header, index) => {
    if (counts.get(header) === 1) return header;
    let name = nameWithPlace(header, index);
    while (counts.has(name)) name = nameWithPlace(name, index);
    return name;
  });
}

/** The header that such a name was made from, or nothing if it has no place. */
export function withoutPlace(name: string): string | undefined {
  return PLACE.test(name) ? name.replace(PLACE, '') : undefined;
}

/** On one line of at most `room` characters. A long name is cut before its place, which tells it from the others. */
export function shownName(name: string, room: number): string {
  const [place = ''] = PLACE.exec(name) ?? [];
  return oneLine(name.slice(0, name.length - place.length), Math.max(1, room - place.length)) + place;
}
