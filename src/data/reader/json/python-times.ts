// Dates and times as Python prints them, with the zones of its own library, pytz, dateutil, psycopg2 and Pydantic.
import { clockOfDay, DAY, HOUR, MINUTE, offsetText, padded, zoneNamed } from '../../values/calendar.ts';

const FIELDS = /^(\d+(?:, \d+)*)(.*)$/s;
const ZONE_NAME = /(?:key=|ZoneInfo\(|TzInfo |Timezone\(|zoneinfo\/)'?([\w/+-]+)'/;

/** ISO 8601 for the arguments of `date`, `datetime`, `time` or `Timestamp`, and what `str` gives for a `timedelta`. */
export function timeText(type: string, given: string): string | undefined {
  if (type === 'timedelta') return spanText(given);
  if (type === 'Timestamp') {
    const [, day, time, hours, minutes] = /^'([\d-]+) ([\d:.]+)(?:([+-]\d\d):?(\d\d))?'/.exec(given) ?? [];
    return day && `${day}T${time}${hours ? `${hours}:${minutes}` : ''}`;
  }
  const [, listed, rest = ''] = FIELDS.exec(given) ?? [];
  const numbers = listed?.split(', ').map(Number) ?? [];
  if (numbers.length < (type === 'time' ? 2 : 3)) return undefined;
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, micros = 0] =
    type === 'time' ? [1970, 1, 1, ...numbers] : numbers;
  const date = `${padded(year, 4)}-${padded(month)}-${padded(day)}`;
  if (type === 'date') return date;
  const clock = clockOfDay(year, month, day) + hour * HOUR + minute * MINUTE + second * 1000;
  const offset = rest.includes('tzinfo=') ? offsetIn(rest, clock) : undefined;
  const time = `${padded(hour)}:${afterHour(minute, second, micros)}${offset === undefined ? '' : offsetText(offset)}`;
  if (type === 'time') return time;
  // The zone of the server's machine is unknown, like that of a time which has none.
  return offset !== undefined || !/tzinfo=(?!tzlocal|None)/.test(rest) ? `${date}T${time}` : undefined;
}

/** In milliseconds east of UTC. */
function offsetIn(zone: string, clock: number): number | undefined {
  if (zone.includes('timedelta(')) return numberAt('days', zone) * DAY + numberAt('seconds', zone) * 1000;
  const [, sign, hours, minutes] = /([+-])(\d\d?):(\d\d)/.exec(zone) ?? [];
  if (sign && !zone.includes(' day'))
    return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  const [, seconds] = /(?:tzoffset\([^,]*, |TzInfo\()(-?\d+)\)/.exec(zone) ?? [];
  if (seconds) return Number(seconds) * 1000;
  const [, inMinutes] = /FixedOffset\w*\((?:offset=)?(-?\d+)/.exec(zone) ?? [];
  if (inMinutes) return Number(inMinutes) * MINUTE;
  // pytz writes an offset to the west as a time of the day before.
  const [, pytzHours, pytzMinutes] = /-1 day, (\d+):(\d\d)/.exec(zone) ?? [];
  if (pytzHours) return Number(pytzHours) * HOUR + Number(pytzMinutes) * MINUTE - DAY;
  if (/utc/i.test(zone)) return 0;
  const [, name] = ZONE_NAME.exec(zone) ?? [];
  return name === undefined ? undefined : offsetInZone(name, clock, zone.includes('fold=1'));
}

/** `isLate` picks the second of the times at which clocks that are put back show the same. */
function offsetInZone(name: string, clock: number, isLate: boolean): number | undefined {
  try {
    const zone = zoneNamed(name);
    return isLate && zone.comesTwice(clock) ? zone.offsetAt(clock + DAY) : clock - zone.instantOf(clock);
  } catch {
    return undefined;
  }
}

function spanText(given: string): string | undefined {
  if (!/^(0|((days|seconds|microseconds)=-?\d+(, )?)+)$/.test(given)) return undefined;
  const [days, seconds] = [numberAt('days', given), numberAt('seconds', given)];
  const rest = afterHour(Math.floor(seconds / 60) % 60, seconds % 60, numberAt('microseconds', given));
  return `${days === 0 ? '' : `${days} ${Math.abs(days) === 1 ? 'day' : 'days'}, `}${Math.floor(seconds / 3600)}:${rest}`;
}

function numberAt(keyword: string, given: string): number {
  return Number(new RegExp(`\\b${keyword}=(-?\\d+)`).exec(given)?.[1] ?? 0);
}

function afterHour(minute: number, second: number, micros: number): string {
  return `${padded(minute)}:${padded(second)}${micros > 0 ? `.${padded(micros, 6)}` : ''}`;
}
