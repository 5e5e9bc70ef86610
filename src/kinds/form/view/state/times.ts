// Between the text of the browser's date and time pickers, and the ways in which a schema may want that written.

export type Picker = 'date' | 'time' | 'datetime-local';

const DATE = /^(?!0000)\d{4}-\d\d-\d\d$/;
/** A picker goes no finer than milliseconds. */
const CLOCK = /^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,3}0*)?)?$/;
const ZONE = /(Z|[+-]\d\d:\d\d)$/;
/** Digits of a fraction of a second, the usual first. */
const PRECISIONS = [3, 6, 9, 1, 2, 4, 5, 7, 8];

/** The picker's text for a value, or nothing if it cannot show all of it. An instant is shown in the person's zone. */
export function pickerText(picker: Picker, value: string): string | undefined {
  if (picker === 'date') return isDate(value) ? value : undefined;
  if (picker === 'time') return CLOCK.test(value) ? shortest(value) : undefined;
  const [date = '', clock = '', ...more] = value.replace(ZONE, '').split('T');
  if (more.length > 0 || !isDate(date) || !CLOCK.test(clock)) return undefined;
  const shown = ZONE.test(value) ? wallClock(new Date(value)) : `${date}T${shortest(clock)}`;
  return shown && DATE.test(shown.slice(0, 10)) ? shown : undefined;
}

/** The ways to write what a picker shows, the best first, or why there is none. `like` is the prefilled value. */
export function spellings(picker: Picker, text: string, like: string | undefined): string[] | { fault: string } {
  if (picker === 'time') return clockSpellings(text);
  const [date = '', clock = ''] = text.split('T');
  if (!DATE.test(date)) return { fault: 'The year must have four digits.' };
  if (picker === 'date') return [text];

  const local = clockSpellings(clock).map((each) => `${date}T${each}`);
  const isShown = (each: Date): boolean => wallClock(each) === `${date}T${shortest(clock)}`;
  // Of the two times that share an hour in autumn, an edit stays with the prefilled one's offset.
  const alike = new Date(Date.parse(`${text}Z`) + new Date(like ?? text).getTimezoneOffset() * 60_000);
  const instant = isShown(alike) ? alike : new Date(text);
  const exists = isShown(instant);
  const [utcDate, utcClock = ''] = instant.toISOString().slice(0, -1).split('T');
  const zoned = [
    ...[utcClock, ...clockSpellings(utcClock)].map((each) => `${utcDate}T${each}Z`),
    ...local.map((each) => each + offsetOf(instant)),
  ];
  if (like && !ZONE.test(like)) return exists ? [...local, ...zoned] : local;
  return exists ? [...zoned, ...local] : { fault: 'There is no such time here: the clocks skip it.' };
}

/** Says which clock an instant is shown on. The offset tells apart the two times that share an hour in autumn. */
export function zoneNote(value: string): string | undefined {
  const instant = new Date(value);
  if (!ZONE.test(value) || Number.isNaN(instant.getTime())) return undefined;
  return `In your time zone, UTC${offsetOf(instant)}.`;
}

function clockSpellings(clock: string): string[] {
  const short = shortest(clock);
  const [whole = '', fraction = ''] = short.split('.');
  const seconds = whole.padEnd(8, ':00');
  const fineEnough = PRECISIONS.filter((digits) => digits >= fraction.length);
  return [
    ...(fraction ? [] : [seconds, short]),
    ...fineEnough.map((digits) => `${seconds}.${fraction.padEnd(digits, '0')}`),
  ];
}

function shortest(clock: string): string {
  return (clock.includes('.') ? clock.replace(/\.?0*$/, '') : clock).replace(/^(.{5}):00$/, '$1');
}

function isDate(text: string): boolean {
  return DATE.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}

/** Read field by field, since `getTimezoneOffset` drops the seconds that old offsets have. */
function wallClock(instant: Date): string | undefined {
  const wall = new Date(0);
  wall.setUTCFullYear(instant.getFullYear(), instant.getMonth(), instant.getDate());
  wall.setUTCHours(instant.getHours(), instant.getMinutes(), instant.getSeconds(), instant.getMilliseconds());
  const [date, clock] = wall.toJSON()?.slice(0, -1).split('T') ?? [];
  return clock && `${date}T${shortest(clock)}`;
}

function offsetOf(instant: Date): string {
  const minutes = -Math.round(instant.getTimezoneOffset());
  return (minutes < 0 ? '-' : '+') + new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
}
