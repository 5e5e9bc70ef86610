// A pivot as an author makes it and as the model reads it.
import { RichContent } from 'mcp-vitrine';
import { expect, onTestFinished, test } from 'vitest';
import { handleOf, textOf } from '../../../../test/support/connect.ts';
import { drawnRows, many, rootOf, summarize } from '../../../../test/support/content.ts';
import { startDuckdb } from '../../../../test/support/engines/duckdb.ts';
import { serveSql } from '../../../../test/support/engines/serve.ts';

const data = RichContent.table(
  ['region', 'city', 'year', 'total'],
  [
    ['North', 'Oslo', 2024, 10],
    ['North', 'Oslo', 2025, 20],
    ['North', 'Bergen', 2025, 90],
    ['South', 'Rome', 2024, 200],
    [null, 'Rome', 2025, 80],
  ],
);
const sum = { op: 'sum', column: 'total' };
const pivot = (spec, table = data) => RichContent.pivot(spec, { data: table });

test('the summary has the layout, the total and the figures', async () => {
  const spec = {
    title: 'Sales',
    rows: ['region', 'city'],
    columns: ['year'],
    values: [{ op: 'mean', column: 'Total' }],
  };
  expect((await summarize(pivot(spec), 1800)).split('\n')).toEqual([
    'Pivot "Sales" of 5 rows: Mean of total, with region, city down and year across. It has 8 rows by 3 columns.',
    '(all) marks a total.',
    'region | city | 2024 | 2025 | (all)',
    '(all) | (all) | 105 | 63.3333 | 80',
    'North | (all) | 10 | 55 | 40',
    'North | Bergen |  | 90 | 90',
    'North | Oslo | 10 | 20 | 15',
    'South | (all) | 200 |  | 200',
    'South | Rome | 200 |  | 200',
    '(empty) | (all) |  | 80 | 80',
    '(empty) | Rome |  | 80 | 80',
    'To read every figure, pass drawn: true. Other questions are asked of the rows behind it.',
  ]);
});

test.each([
  ['row', ['North', 10 / 120, 10, 110 / 120, 55, 1, 40]],
  ['column', ['North', 10 / 210, 10, 110 / 190, 55, 0.3, 40]],
  ['total', ['North', 0.025, 10, 0.275, 55, 0.3, 40]],
])('shares of the %s are of sums, and leave a mean as it is', async (shares, north) => {
  const values = [sum, { op: 'mean', column: 'total' }];
  expect((await drawnRows(pivot({ rows: ['region'], columns: ['year'], values, shares })))[0]).toEqual(north);
});

test('a sort orders the rows of each group, with those that have no figure last', async () => {
  const sorted = async (sort) =>
    (await drawnRows(pivot({ rows: ['region', 'city'], columns: ['year'], values: [sum], sort }))).map(
      ([region, city]) => (city === '(all)' ? region : city),
    );
  expect((await sorted({ descending: true })).join()).toBe('South,Rome,North,Bergen,Oslo,(empty),Rome,(all)');
  expect((await sorted({ column: ['2025'] })).join()).toBe('(empty),Rome,North,Oslo,Bergen,South,Rome,(all)');
});

test('one number or time that is spelt in two ways is one column', async () => {
  const spelt = RichContent.table(
    ['team', 'size', 'at'],
    [
      ['a', '3.10', '2025-03-01T10:00:00Z'],
      ['b', '3.1', '2025-03-01T11:00:00.000+01:00'],
    ],
    { columns: ['team', { name: 'size', type: 'number' }] },
  );
  for (const column of ['size', 'at']) {
    expect(await drawnRows(pivot({ rows: ['team'], columns: [column] }, spelt))).toEqual([
      ['a', 1, 1],
      ['b', 1, 1],
      ['(all)', 2, 2],
    ]);
  }
});

test('skipped cells and cautions are in the summary, the drawn rows and the view', async () => {
  const rows = many(40, (index) => ['ab'[index % 2], index === 7 ? 'TBD' : index]);
  const untidy = { kind: 'table', headers: ['team', 'total'], rows, facts: { caution: 'This is the first page.' } };
  const root = rootOf(pivot({ rows: ['team'], values: [sum] }, untidy));
  const drawn = await (await root.drawn()).query({ offset: 0, limit: 1 });
  const { view } = await root.view(80_000);
  for (const said of [await root.summarize(1800), drawn.notes.join(' '), view.pivot.figures.notes.join(' ')]) {
    expect(said).toMatch(/This is the first page\..*TBD/s);
  }
});

test('in a dashboard it takes the data, which the dict has once', async () => {
  const dashboard = RichContent.dashboard([RichContent.pivot({ rows: ['region'] })], { data });
  expect(JSON.stringify(dashboard).match(/Bergen/g)).toHaveLength(1);
  expect(await summarize(dashboard, 1800)).toContain('North | 3');
  expect(() => RichContent.dashboard([RichContent.pivot({ rows: ['town'] })], { data })).toThrow('no column "town"');
  await expect(summarize(RichContent.pivot({ rows: ['region'] }), 1800)).rejects.toThrow('A pivot needs rows');
});

test.each([
  [{ row: ['region'] }, 'Did you mean "rows"?'],
  [{ rows: 'region' }, 'expected an array, got "region" (at rows)'],
  [{ rows: ['town'] }, 'there is no column "town"'],
  [{ rows: ['region'], columns: ['region'] }, 'the field "region" comes twice'],
  [{ rows: many(5, String) }, 'more than the limit of 4 fields'],
  [{ rows: [{ column: 'year', unit: 'decade' }] }, 'got "decade" (at rows[0].unit)'],
  [{ rows: [{ column: 'year', step: 0 }] }, 'expected a number above 0'],
  [{ values: ['total'] }, "expected a figure such as { op: 'sum', column: 'total' }"],
  [{ values: [{ op: 'sum' }] }, '(at values[0].column)'],
  [{ values: [{ ...sum, format: { dateStyle: 'long' } }] }, 'Intl.NumberFormat'],
  [{ values: [{ op: 'mean', column: 'total' }], shares: 'row' }, 'only a sum or a count has shares'],
  [{ sort: { value: 1 } }, 'from 0 to 0'],
  [{ sort: { column: [2024] } }, 'it has 1 value, but columns has 0 fields'],
])('%j is refused', (spec, cause) => {
  expect(() => pivot(spec)).toThrow(cause);
});

test('where only one fits, the view has all rows of a small table in place of the figures', async () => {
  const root = rootOf(pivot({ rows: ['id'] }, RichContent.table(many(500, (id) => ({ id })))));
  const { view } = await root.view(15_000);
  expect([view.rows.length, view.pivot.figures]).toEqual([500, undefined]);
});

test('of a table made from no records, it is empty', async () => {
  expect(await summarize(pivot({ rows: ['region'], values: [sum] }, RichContent.table([])), 1800)).toContain(
    'of 0 rows',
  );
});

test('a figure that does not suit its column is refused by name', async () => {
  await expect(summarize(pivot({ values: [{ op: 'sum', column: 'city' }] }), 1800)).rejects.toThrow(/"city".*no sum/);
});

test('one that is too large is refused, and in a dashboard it leaves the other parts', async () => {
  const wide = RichContent.table(many(3_000, (id) => ({ id, lot: id % 50 })));
  const tooLarge = pivot({ rows: ['id'], columns: ['lot'] }, wide);
  await expect(summarize(tooLarge, 1800)).rejects.toThrow('more than the limit of 100,000 cells. Take a field away');
  await expect(summarize(pivot({ columns: ['id'] }, wide), 1800)).rejects.toThrow('limit of 2,000 columns');
  expect(await summarize(RichContent.dashboard([tooLarge, data]), 1800)).toMatch(/could not be worked out.*Bergen/s);
});

test('in a database, it says if rows change between its queries, and if the source allows too few', async () => {
  const engine = await startDuckdb();
  onTestFinished(engine.stop);
  await engine.exec('create table t as select n % 3 as lot, n from range(300) t(n)');
  const run = async (sql, ...rest) => {
    if (/group by/.test(sql)) await engine.exec('insert into t values (0, 0)');
    return engine.run(sql, ...rest);
  };
  const serve = (rows) =>
    serveSql({ ...engine, run }, (shop) => pivot({ rows }, shop.table({ sql: 'select * from t' })), {
      source: { maxRows: 200 },
    });
  const served = await serve(['lot']);
  const result = await served.rows();
  expect(textOf(result)).toContain('Rows came or went while this was worked out');
  expect(await served.read(handleOf(result), { drawn: true })).toMatch(/\n1 \| 100\n/);
  expect(textOf(await (await serve(['n'])).rows())).toContain("its source's limit of 200 rows");
});

test('shares of figures that are partly negative say that they are not parts of a whole', async () => {
  const profits = RichContent.table(
    ['team', 'total'],
    [
      ['A', 100],
      ['B', -90],
      ['C', -30],
    ],
  );
  const spec = { rows: ['team'], values: [sum] };
  expect(await summarize(pivot({ ...spec, shares: 'total' }, profits), 1800)).toContain('not parts of a whole');
  expect(await summarize(pivot(spec, profits), 1800)).not.toContain('not parts of a whole');
});
