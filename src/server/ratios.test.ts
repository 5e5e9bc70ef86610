import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { APPS, call, connect, handleOf, textOf } from '../../test/support/connect.ts';

const sum = (column) => ({ op: 'sum', column });
const margin = { ...sum('profit'), per: sum('revenue') };
const SALES = [
  { shop: 'a', kind: 'x', profit: '$1.00', revenue: '$10.00', cost: '€9', margin: 0.1 },
  { shop: 'a', kind: 'y', profit: '$45.00', revenue: '$90.00', cost: '€45', margin: 0.5 },
  { shop: 'b', kind: 'x', profit: '$4.00', revenue: '$80.00', cost: '$76', margin: 0.05 },
  { shop: 'b', kind: 'y', profit: 'TBD', revenue: '$20.00', cost: null, margin: null },
];

const COLUMNS = [
  { name: 'margin', total: margin },
  { name: 'cost', type: 'number' },
];

async function serve(content = RichContent.table(SALES, { columns: COLUMNS })) {
  const vitrine = new Vitrine();
  vitrine.registerTool('a', {}, () => content);
  const client = await connect(vitrine, { capabilities: APPS });
  const first = await call(client, 'a');
  const ask = (tool) => async (question) => textOf(await call(client, tool, { handle: handleOf(first), ...question }));
  return { summary: textOf(first), read: ask('vitrine_read_result'), show: ask('vitrine_show_result') };
}

test('a summary gives a total that is a ratio, and what is in doubt about it', async () => {
  const { summary } = await serve();
  expect(summary).toContain('[sum(profit)/sum(revenue) 0.25; 1 row has a value in "revenue" but none in "profit"');
});

test('a drawn answer keeps such a total only with the columns that it is of', async () => {
  const { show } = await serve();
  const filters = [{ column: 'shop', op: '=', value: 'a' }];
  expect(await show({ filters })).toContain('[sum(profit)/sum(revenue) 0.46]');
  expect(await show({ filters, columns: ['margin', 'profit'] })).toContain('- margin: number\n');
});

test('a table with no records may declare a total of columns that it does not list', async () => {
  const { summary } = await serve(RichContent.table([], { columns: [{ name: 'margin', total: margin }] }));
  expect(summary).toContain('0 rows');
});

test('the notes are about both columns, and stay with a drawing', async () => {
  const { read, show } = await serve();
  const aggregate = [{ ...sum('cost'), per: sum('profit') }];
  expect(await read({ aggregate })).toMatch(/"cost" mixes .* Skipped 1 cell of "profit"/);
  expect(await show({ aggregate: [margin] })).toContain(
    `"caution":"Skipped 1 cell of \\"profit\\" that is not a number (TBD). 1 row has a value`,
  );
  const inEuros = await serve(RichContent.table(SALES.slice(0, 2)));
  expect(await inEuros.read({ aggregate })).toContain('"cost" is in € and "profit" in $, and neither was converted');
});

test('only a ratio to a count keeps its currency', async () => {
  const format = { style: 'currency', currency: 'USD' };
  const { show } = await serve(RichContent.table(SALES, { columns: [{ name: 'profit', format }] }));
  const aggregate = [
    { ...margin, as: 'margin' },
    { ...sum('profit'), per: { op: 'distinct', column: 'shop' }, as: 'each' },
  ];
  expect(await show({ aggregate })).toContain('- margin: number\n- each: number [shown in USD]');
});

test('a ratio is not stacked, nor is a column whose total is one', async () => {
  const { show } = await serve();
  const chart = { mark: 'arc', x: 'shop', y: 'margin' };
  const grouped = { groupBy: ['shop'], aggregate: [{ ...margin, as: 'margin' }] };
  for (const question of [grouped, { rows: '2-3' }]) {
    expect(await show({ ...question, chart })).toContain('"margin" does not add up to a whole');
  }
});

test('a divisor and a later sort key may be fields inside a cell', async () => {
  const rows = [
    [6, { hours: 2, rank: 2 }],
    [6, { hours: 1, rank: 1 }],
  ];
  const { read } = await serve(RichContent.table(['pay', 'job'], rows));
  expect(await read({ aggregate: [{ ...sum('pay'), per: sum('job.hours') }] })).toMatch(/\n4$/);
  expect(await read({ sort: [{ column: 'pay' }, { column: 'job.rank' }], columns: ['job.hours'] })).toMatch(/\n1\n2$/);
});
