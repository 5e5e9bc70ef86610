import type { Json } from '../../base/json.ts';

const INSTANT = /"\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)"/;

/** The model gets an instant as it was written, and the person may see another day. Empty if there is no such doubt. */
export function zoneNote(value: Json, timeZone: string): string {
  const instant = INSTANT.exec(JSON.stringify(value));
  return instant && !(timeZone === 'UTC' && instant[1] === 'Z')
    ? `times are as written, but are shown and grouped in ${timeZone}`
    : '';
}
