import type { Intake } from '../../../base/intake.ts';
import { objectOf, own, stringOf } from '../../../base/json.ts';
import { oneLine } from '../../../base/text.ts';
import { fieldOf, type Unit } from '../vega/units.ts';

const CHECKED_CHANNELS = ['x', 'x2', 'y', 'y2', 'theta', 'latitude', 'longitude', 'color', 'size'];
/** These aggregates take values of any type. */
const COUNTING = ['count', 'distinct', 'valid', 'missing'];
const MISSING = /^(|-|n\/?a|nan|null|none)$/i;
/** A spreadsheet's count of days, which would be read as a year. */
const SERIAL_DATE = /^\d{5,}(\.\d+)?$/;
const NUMERIC_DATE = /^(\d\d?)[./-](\d\d?)[./-]\d\d/;

/** Vega leaves out what it cannot read in a CSV without a word, and reads every 01/02/2026 as January. */
export function checkDelimited(units: Unit[], intake: Intake): void {
  for (const { encoding, records, transformed, delimited } of units) {
    const [first] = records;
    if (!delimited || transformed || !first) continue;
    for (const channel of CHECKED_CHANNELS) {
      const { field, type, aggregate } = objectOf(own(encoding, channel));
      if (typeof field !== 'string') continue;
      if (fieldOf(first, field) === undefined) {
        intake.fail(
          `its CSV has no column "${oneLine(field, 60)}" among ${oneLine(Object.keys(first), 200)}: the first line must ` +
            'name the columns, and another separator needs a format such as { type: "dsv", delimiter: ";" }',
        );
      }
      if (own(objectOf(delimited.parse), field) !== undefined || COUNTING.includes(stringOf(aggregate) ?? '')) continue;
      const cells = records.map((record) => String(fieldOf(record, field)));
      const [row, cause] = (type === 'quantitative' ? badNumber(cells) : type === 'temporal' && badDate(cells)) || [];
      if (row === undefined) continue;
      intake.fail(
        `row ${row + 1} of its CSV has "${oneLine(cells[row] ?? '', 60)}" for ${oneLine(field, 60)}, ${cause}`,
      );
    }
  }
}

type Fault = [row: number, cause: string] | false;

function badNumber(cells: string[]): Fault {
  const row = cells.findIndex((cell) => Number.isNaN(Number(cell)) && !MISSING.test(cell));
  return row >= 0 && [row, 'which is not a plain number such as 1234.5'];
}

function badDate(cells: string[]): Fault {
  const fix = 'write it as 2026-01-31, or give its pattern in format.parse';
  const unread = cells.findIndex(
    (cell) => SERIAL_DATE.test(cell) || (Number.isNaN(Date.parse(cell)) && !MISSING.test(cell)),
  );
  if (unread >= 0) return [unread, `which Vega cannot read as a date: ${fix}`];
  const pairs = cells.map((cell) => NUMERIC_DATE.exec(cell)?.slice(1).map(Number) ?? []);
  const monthIsFirst = pairs.some(([, second = 0]) => second > 12);
  const row = monthIsFirst ? -1 : pairs.findIndex(([one, other]) => one !== other);
  return row >= 0 && [row, `where either the day or the month may come first: ${fix}`];
}
