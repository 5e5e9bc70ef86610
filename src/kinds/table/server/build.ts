import { type Fields, Intake, isRecord } from '../../../base/intake.ts';
import { jsonForm } from '../../../base/json-form.ts';
import { cellsOf, checkTableSize } from './parse.ts';

/** The unchecked payload for the arguments of `RichContent.table`. */
export function buildTable([given, second, third]: unknown[]): object {
  const first = jsonForm(given);
  const hasRecords =
    Array.isArray(first) && (first.length === 0 ? !Array.isArray(second) : isRecord(jsonForm(first[0], 0)));
  const title = ((hasRecords ? second : third) as { title?: unknown } | undefined)?.title;
  return { ...(hasRecords ? fromRecords(first) : { headers: first, rows: second }), title };
}

function fromRecords(given: unknown[]): object {
  const intake = new Intake('table');
  const keys = new Set<string>();
  const records: Fields[] = [];
  for (const [index, item] of given.entries()) {
    const record = jsonForm(item, index);
    if (!isRecord(record)) return intake.at(index, () => intake.expected(`row ${index + 1} to be an object`, record));
    for (const key of Object.keys(record)) keys.add(key);
    checkTableSize(given.length, keys.size, intake);
    records.push(record);
  }
  const headers = [...keys];
  return { headers, rows: records.map((record) => cellsOf(record, headers)) };
}
