import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { call, connect, handleOf, textOf } from '../../../../test/support/connect.ts';
import { many, openResultOf, rootOf, summarize } from '../../../../test/support/content.ts';
import { decodeSlice } from '../../../protocol/view-protocol.ts';

const data = RichContent.table(
  many(20_000, (n) => ({
    name: n === 7 ? null : `Name ${n % 5_000}`,
    total: n,
    paid: n % 4 === 0,
    at: new Date(Date.UTC(2020, 0, 1, n)),
  })),
  { title: 'Orders' },
);
const metrics = RichContent.metrics([{ label: 'Revenue', value: { op: 'sum', column: 'total' } }]);
const chart = RichContent.chart({ mark: 'bar', encoding: { x: { field: 'paid' }, y: { aggregate: 'count' } } });
const board = RichContent.dashboard([metrics, chart, RichContent.dashboard([metrics, data])], {
  data,
  filters: ['name'],
});

test('a dict has the data once, and reads back as the same dashboard', () => {
  const dict = board.toDict();
  expect(JSON.stringify(dict).split('"rows"')).toHaveLength(2);
  expect(dict.components[2].components).toEqual([metrics.toDict(), { kind: 'table' }]);
  expect(RichContent.fromDict(dict).toDict()).toEqual(dict);
});

test('the memory of a result has its table once', async () => {
  const bytesOf = async (content) => {
    const result = openResultOf(content);
    await result.root.view(100_000);
    return result.lastingBytes;
  };
  const alone = await bytesOf(data);
  for (const content of [board, RichContent.fromDict(board.toDict())]) {
    const share = (await bytesOf(content)) / alone;
    expect(share).toBeGreaterThan(0.9);
    expect(share).toBeLessThan(1.1);
  }
});

test('the summary tells of the links and the controls, and of the columns where no table does', async () => {
  const first = async (content) => (await summarize(content, 2_000)).split('\n')[0];
  expect(await first(board)).toBe(
    "Dashboard: 3 parts. Parts 0, 1, 2.0, 2.1 are linked: the person's picks in one filter the others. It has filter controls for name.",
  );
  expect(await first(RichContent.dashboard([metrics], { data }))).toBe(
    'Dashboard: 1 part. Its data has 20,000 rows. Columns: name: text; total: number; paid: boolean; at: datetime in UTC.',
  );
});

test('another server answers the bar, the metrics and the model from the store', async () => {
  const kept = new Map();
  const store = {
    put: async (handle, value) => void kept.set(handle, JSON.stringify(value)),
    get: async (handle) => JSON.parse(kept.get(handle) ?? 'null'),
  };
  const [one, other] = many(2, () => new Vitrine({ store }));
  for (const vitrine of [one, other]) vitrine.registerTool('board', {}, () => board);
  const handle = handleOf(await call(await connect(one), 'board'));
  const client = await connect(other);
  const ask = async (request) =>
    JSON.parse(decodeSlice(textOf(await call(client, 'vitrine_view', { handle, ...request }))).text);
  const filters = [{ column: 'total', op: '<', value: 5 }];
  expect((await ask({ ask: 'part' })).view.linked.map(({ members }) => members)).toEqual([
    ['', '0', '1', '2.0', '2.1'],
  ]);
  expect(await ask({ ask: 'page', query: { table: 0, filters } })).toEqual({ rows: 5, notes: [] });
  expect((await ask({ ask: 'page', part: '2.0', query: { filters } })).figures).toEqual([{ value: 10 }]);
  expect(textOf(await call(client, 'vitrine_read_result', { handle, part: '0', drawn: true }))).toContain(
    'Revenue | 199990000',
  );
});

test('a list is bounded and has the empty cells, and the days of a range are those of the time zone', async () => {
  const root = rootOf(board, { timeZone: 'America/New_York' });
  const { values, unlisted } = await root.page({ values: 'name' });
  expect([values.length, values.at(-1), unlisted]).toEqual([101, ['', 1], 4_900]);
  expect((await root.page({ values: 'name', find: 'e 4999' })).values).toEqual([['Name 4999', 4]]);
  expect((await root.page({ values: 'paid' })).values).toEqual([
    ['false', 15_000],
    ['true', 5_000],
  ]);
  expect((await root.page({ filters: [{ column: 'paid', op: 'exactly', value: ['true'] }] })).rows).toBe(5_000);
  expect((await root.page({ range: 'at' })).ends[0]).toBe('2019-12-31');
});

test.each([
  [{ table: 1 }, 'no such table'],
  [{ table: 'length' }, 'table must be a whole number'],
  [{ values: 'cost' }, 'There is no column "cost"'],
  [{ values: 'name', find: 'x'.repeat(501) }, 'find must be text of at most 500 characters'],
  [{ by: many(5, () => ({ column: 'name' })) }, 'by may have at most 4 items'],
  [{ filters: 'all' }, 'filters must be a list'],
])('a bad request is refused (%#)', async (request, message) => {
  await expect(rootOf(board).page(request)).rejects.toThrow(message);
});

test('filters with no data are refused', async () => {
  await expect(summarize(RichContent.dashboard([], { filters: ['name'] }), 500)).rejects.toThrow(
    'has filters, but no data',
  );
});
