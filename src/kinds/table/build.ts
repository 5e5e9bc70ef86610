import { type Fields, isRecord } from '../intake.ts';
import { newIntake } from '../parse.ts';
import { checkTableSize } from './parse.ts';

/** The unchecked payload for the arguments of `RichContent.table`. */
export function buildTable([first, second, third]: unknown[]): object {
  const hasRecords = Array.isArray(first) && (first.length === 0 ? !Array.isArray(second) : isRecord(first[0]));
  const title = ((hasRecords ? second : third) as { title?: unknown } | undefined)?.title;
  return { ...(hasRecords ? fromRecords(first) : { headers: first, rows: second }), title };
}

function fromRecords(records: unknown[]): object {
  const intake = newIntake('table');
  const keys = new Set<string>();
  for (const [index, record] of records.entries()) {
    if (!isRecord(record)) intake.at(index, () => intake.expected(`row ${index + 1} to be an object`, record));
    for (const key of Object.keys(record as Fields)) keys.add(key);
    checkTableSize(records.length, keys.size, intake);
  }
  const headers = [...keys];
  const cells = (record: Fields): unknown[] => headers.map((key) => (Object.hasOwn(record, key) ? record[key] : null));
  return { headers, rows: (records as Fields[]).map(cells) };
}
