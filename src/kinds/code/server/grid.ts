// A text as a table with a row for each line, so that the model can filter and group by level, file or change.
import type { Json } from '../../../base/json.ts';
import type { ColumnType } from '../../../data/column-info.ts';
import type { Grid } from '../../../data/table-source.ts';
import { changeAt, type Diff } from '../document/diff.ts';
import type { CodeDocument } from '../document/document.ts';
import type { Lines } from '../document/lines.ts';
import { levelAt, startsEntry } from '../document/log.ts';

const NUMBER_COLUMNS = ['line', 'entry', 'old', 'new'];

export function headersOf({ log, diff }: CodeDocument): string[] {
  return ['line', ...(log ? ['level', 'entry'] : []), ...(diff ? ['file', 'change', 'old', 'new'] : []), 'text'];
}

/** A row for each line. */
export function gridOf(document: CodeDocument): Grid {
  const { lines, log, diff } = document;
  const headers = headersOf(document);
  return {
    headers,
    types: headers.map((name): ColumnType => (NUMBER_COLUMNS.includes(name) ? 'number' : 'text')),
    rows: log ? logRows(lines, log.marks) : diff ? diffRows(lines, diff) : plainRows(lines),
  };
}

function* plainRows(lines: Lines): Generator<Json[]> {
  for (let index = 0; index < lines.count; index++) yield [index + 1, lines.at(index)];
}

function* logRows(lines: Lines, marks: Uint8Array): Generator<Json[]> {
  for (let index = 0, entry = 0; index < lines.count; index++) {
    if (startsEntry(marks, index)) entry = index + 1;
    yield [index + 1, levelAt(marks, index), entry, lines.at(index)];
  }
}

function* diffRows(lines: Lines, diff: Diff): Generator<Json[]> {
  for (let index = 0, file = -1; index < lines.count; index++) {
    if (diff.files[file + 1]?.start === index) file++;
    const change = changeAt(diff, index);
    const path = (change !== 'note' && diff.files[file]?.path) || null;
    yield [index + 1, path, change, diff.oldNumbers[index] || null, diff.newNumbers[index] || null, lines.at(index)];
  }
}
