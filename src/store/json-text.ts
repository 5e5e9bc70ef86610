// Reads a stored result that is JSON. That is every small one, and every one of an earlier release. In those, a table's
// rows may come on lines that start with `ROWS_MARK`, so that a large table is never unpacked all at once.
import type { Json } from '../base/json.ts';
import { runInSlices, Slices } from '../base/work.ts';
import { type CellTable, CellTableBuilder } from '../data/cells/cell-table.ts';
import type { PackedResult } from './store.ts';
import type { Pieces } from './text-records.ts';

/** No JSON formatter indents with this, so a file that has been through one is read as plain JSON. */
const ROWS_MARK = ' \t';

/** Reads a result's JSON, however it is cut into pieces. Rows on marked lines come back packed. */
export async function parseJsonText(pieces: Pieces): Promise<PackedResult> {
  const tables: CellTable[] = [];
  const standIn = crypto.randomUUID();
  const slices = new Slices();
  let rest = '';
  let builder: CellTableBuilder | undefined;
  for await (const line of linesOf(pieces)) {
    if (line.startsWith(ROWS_MARK)) {
      const rows: Json[][] = JSON.parse(`[${line.slice(0, line.lastIndexOf(']') + 1)}]`);
      builder ??= new CellTableBuilder(rows[0]?.length ?? 0);
      await runInSlices(builder.add(rows));
      if (slices.due()) await slices.pause();
      continue;
    }
    if (builder) rest += `"${standIn}",${tables.push(await runInSlices(builder.build())) - 1}`;
    builder = undefined;
    rest += line;
  }
  const result: PackedResult = JSON.parse(rest);
  if (tables.length === 0) return result;
  const tableFor = (value: unknown): unknown =>
    Array.isArray(value) && value[0] === standIn ? tables[value[1]] : value;
  return { ...result, content: mapFields(result.content, tableFor) as PackedResult['content'] };
}

/** `readline` would also break at U+2028, which JSON leaves inside its strings. */
async function* linesOf(pieces: Pieces): AsyncGenerator<string> {
  let start = '';
  for await (const piece of pieces) {
    const lines = piece.split('\n');
    lines[0] = start + lines[0];
    start = lines.pop() as string;
    yield* lines;
  }
  yield start;
}

/** A copy of some content in which each field, of it and of the components inside it, has been through `change`. */
function mapFields(content: object, change: (value: unknown) => unknown): object {
  const changed = Object.entries(content).map(([key, value]) => [
    key,
    key === 'components' ? (value as object[]).map((part) => mapFields(part, change)) : change(value),
  ]);
  return Object.fromEntries(changed);
}
