import { findHandle } from '../src/protocol/view-protocol.ts';
import { library } from './built.ts';
import { afterGc, duration, heapUsed, interleaved, printTable, ratio, timed } from './measure.ts';
import { HEADERS, makeRows } from './rows.ts';
import { type Call, caller } from './serve.ts';

async function serve(rows: () => unknown[][]): Promise<Call> {
  const vitrine = new library.Vitrine({ store: library.memoryStore({ maxBytes: 300 * 2 ** 20 }) });
  vitrine.registerTool('content', {}, () => library.RichContent.table(HEADERS, rows()));
  vitrine.registerTool('skill', {}, () => library.skillSuccessWithTable('Frames', HEADERS, rows()));
  return caller(vitrine);
}

export async function results(): Promise<void> {
  const [sizes, returns, sorts, memory]: [string[][], string[][], string[][], string[][]] = [[], [], [], []];
  for (const length of [100, 10_000, 100_000, 1_000_000]) {
    const label = length.toLocaleString('en');
    const rows = makeRows(length);
    const call = await serve(() => rows);
    sizes.push([label, ...[JSON.stringify(rows), await call('skill')].map((text) => text.length.toLocaleString('en'))]);
    if (length < 100_000) continue;

    const ms = await interleaved(
      {
        json: afterGc(() => JSON.stringify(rows)),
        content: afterGc(() => call('content')),
        skill: afterGc(() => call('skill')),
      },
      7,
    );
    returns.push([label, duration(ms.json), ratio(ms.content, ms.json, 2), ratio(ms.skill, ms.json, 2)]);

    for (const column of [3, 4, 2, 1]) {
      const compare = (one: unknown[], other: unknown[]): number => {
        const [a, b] = [one[column] as number, other[column] as number];
        return a < b ? -1 : a > b ? 1 : 0;
      };
      let handle: string | undefined;
      const page = (offset: number): Promise<string> =>
        call('vitrine_view', { handle, ask: 'page', query: { sort: { column }, offset } });
      const first = async (): Promise<number> => {
        handle = findHandle(await call('content'));
        return afterGc(() => page(0))();
      };
      const sorted = await interleaved(
        { plain: afterGc(() => rows.toSorted(compare)), first },
        length > 100_000 ? 3 : 7,
      );
      const whole = await timed(() => page(length / 4))();
      const later = await timed(() => page(length / 2), 50)();
      sorts.push([
        label,
        HEADERS[column] as string,
        duration(sorted.plain),
        ratio(sorted.first, sorted.plain, 1.5),
        ratio(whole, sorted.plain, 1.5),
        duration(later),
      ]);
    }
    memory.push([label, ...(await heldMemory(length))]);
  }
  printTable('Characters that the model gets', ['Rows', 'The rows as JSON', 'mcp-vitrine'], sizes);
  printTable(
    'Returning a table',
    ['Rows', '`JSON.stringify`', '`RichContent.table`', '`skillSuccessWithTable`'],
    returns,
  );
  printTable('Sorting', ['Rows', 'Column', '`Array.sort`', 'First page', 'A middle page', 'Pages after that'], sorts);
  printTable('Memory', ['Rows', 'The rows alone', 'Held, with two sorts'], memory);
}

async function heldMemory(length: number): Promise<string[]> {
  const kept: unknown[] = [];
  const grows = async (work: () => unknown): Promise<number> => {
    const before = heapUsed();
    kept.push(await work());
    return heapUsed() - before;
  };
  const own = await grows(() => makeRows(length));
  const call = await serve(() => makeRows(length));
  const held = await grows(async () => {
    const handle = findHandle(await call('skill'));
    for (const column of [1, 3]) await call('vitrine_view', { handle, ask: 'page', query: { sort: { column } } });
    return call;
  });
  return [`${Math.round(own / 2 ** 20)} MiB`, ratio(held, own, 2)];
}
