import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { SALES, specOf } from '../../test/support/charts.ts';
import { APPS, call, connect, handleOf, ROUTES, textOf } from '../../test/support/connect.ts';

const FLIGHTS = [
  { origin: 'SFO', date: '2024-03-31T23:30:00Z', delay: '1.200,5', day: '01/02/2024' },
  { origin: 'SFO', date: '2024-03-01T12:00:00Z', delay: '45', day: '13/02/2024' },
  { origin: 'LAX', date: '2024-04-02T12:00:00Z', delay: '1.000', day: '03/02/2024' },
];
const MONTHLY = {
  groupBy: [{ column: 'date', unit: 'month' }],
  aggregate: [{ op: 'mean', column: 'delay', as: 'late' }],
};

async function serve(content = RichContent.table(FLIGHTS), route = 'stdio 2026') {
  const vitrine = new Vitrine({ timeZone: 'Europe/Berlin' });
  vitrine.registerTool('a', {}, () => content);
  const client = await connect(vitrine, { route, capabilities: APPS });
  const handle = handleOf(await call(client, 'a'));
  const show = (question) => call(client, 'vitrine_show_result', { handle, ...question });
  return {
    client,
    show,
    read: async (question) => textOf(await call(client, 'vitrine_read_result', { handle, ...question })),
  };
}

test.each(ROUTES)('%s: one call plots the mean by month', async (route) => {
  const { client, show } = await serve(undefined, route);
  const result = await show({ ...MONTHLY, title: 'Delay', chart: { mark: 'line', x: 'date', y: 'late' } });
  expect(textOf(result)).toMatch(/Chart "Delay".*lowest 45 \(2024-03\), highest 1100.25 \(2024-04\)/s);
  const { tools } = await client.listTools();
  const pageOf = (name) => tools.find((tool) => tool.name === name)._meta.ui.resourceUri;
  expect(pageOf('vitrine_show_result')).toBe(pageOf('a'));
});

test('a table of some rows reads as they did among all, and can be questioned in turn', async () => {
  const { show, read } = await serve();
  const shown = await show({ filters: [{ column: 'origin', op: '=', value: 'LAX' }], columns: ['delay', 'day'] });
  expect(await read({ handle: handleOf(shown) })).toContain('delay | day\n1000 | 2024-02-03');
});

test.each([
  ['bar', 'SFO | 1245.5\nLAX | 1000'],
  ['arc', '1245.5 | SFO\n1000 | LAX'],
])('a %s chart draws a ranking', async (mark, rows) => {
  const { show } = await serve();
  const question = {
    groupBy: ['origin'],
    aggregate: [{ op: 'sum', column: 'delay', as: 'all' }],
    sort: { column: 'all', descending: true },
  };
  expect(textOf(await show({ ...question, chart: { mark, x: 'origin', y: 'all' } }))).toContain(rows);
});

test.each([
  [{ chart: { mark: 'bar', x: 'date', y: 'delay' } }, /no column "delay".*late/i],
  [{ chart: { mark: 'pie', x: 'date', y: 'late' } }, /chart.mark.*arc/],
  [{ chart: { mark: 'bar', x: 'date' } }, /chart.y is missing/],
  [{ handle: '0'.repeat(32) }, /is not available/],
])('%j gets an error that names the cause', async (more, cause) => {
  const result = await (await serve()).show({ ...MONTHLY, ...more });
  expect([result.isError, textOf(result)]).toEqual([true, expect.stringMatching(cause)]);
});

test("the model reads a chart's records, or what it draws", async () => {
  const { read } = await serve(RichContent.chart(specOf('bar', SALES, { x: 'quarter', y: 'sales' })));
  expect(await read({ groupBy: ['region'], aggregate: [{ op: 'max', column: 'sales' }] })).toContain('North | 70');
  expect(await read({ drawn: true, filters: [{ column: 'sales', op: '>', value: 70 }] })).toContain(
    'Q1 | 135\nQ2 | 80',
  );
});

const SUMS = { groupBy: ['k'], aggregate: [{ op: 'sum', column: 'a', as: 'a' }] };
const BARS = { chart: { mark: 'bar', x: 'k', y: 'a' } };

test.each([
  ['a chart of sums', '1.2k', { ...SUMS, ...BARS }],
  ['a table of sums', '1.2k', SUMS],
  ['a chart of rows', '12,00', BARS],
])('%s keeps saying that %s was skipped', async (_, odd, question) => {
  const records = [odd, ...Array(20).fill('1,100.50')].map((a, row) => ({ k: `k${row}`, a }));
  const { show, read } = await serve(RichContent.table(records));
  const shown = await show(question);
  const said = `Skipped 1 cell of "a" that is not a number (${odd}).`;
  expect(textOf(shown).replaceAll('\\"', '"').split(said)).toHaveLength(2);
  expect(await read({ handle: handleOf(shown), aggregate: [{ op: 'sum', column: 'a' }] })).toContain(said);
});

test('a chart names the group 3.10 as the answer does', async () => {
  const { show } = await serve(RichContent.table(['3.10', '3.11', '3.12'].map((k) => ({ k, a: 5 }))));
  expect(textOf(await show({ ...SUMS, ...BARS }))).toContain('3.10 | 5\n3.11 | 5');
});
