// A pivot, as the person works it.
import { RichContent, skillSuccess } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { expect, onTestFinished, test } from 'vitest';
import { violationsIn } from '../../../../test/support/axe.ts';
import { many, openView } from '../../../../test/support/browser.ts';
import { startDuckdb } from '../../../../test/support/engines/duckdb.ts';
import { cellIn, linesIn } from '../../../../test/support/pivots.ts';
import { downloadedLines, rowsIn } from '../../../../test/support/tables.ts';

const HEADERS = ['region', 'city', 'placed', 'total'];
const ROWS = [
  ['North', 'Oslo', '2024-03-01', 10],
  ['North', 'Oslo', '2025-03-01', 20],
  ['North', 'Bergen', '2025-04-01', 90],
  ['North', 'Bergen', '2025-04-02', 40],
  ['South', 'Rome', '2024-05-01', 200],
  [null, 'Rome', '2025-06-01', 40],
];
const SPEC = {
  rows: ['region', 'city'],
  columns: [{ column: 'placed', unit: 'year' }],
  values: [{ op: 'sum', column: 'total' }],
};
const orders = (rows = ROWS) => RichContent.table(HEADERS, rows);
const pivot = (spec, data = orders()) => RichContent.pivot({ ...SPEC, ...spec }, { data });

async function inDuckdb() {
  const engine = await startDuckdb();
  onTestFinished(engine.stop);
  await engine.exec('create table t (region varchar, city varchar, placed date, total integer)');
  await engine.plainRun(`insert into t values ${ROWS.map(() => '(?, ?, ?::date, ?)')}`, ROWS.flat());
  const sources = {};
  return [
    () => pivot({}, sources.shop.table({ sql: 'select * from t' })),
    {
      prepare: (vitrine) =>
        Object.assign(sources, { shop: vitrine.source('shop', sqlSource({ dialect: 'duckdb', run: engine.run })) }),
    },
  ];
}

test.each([
  ['with no way to the server', () => [() => pivot(), { host: 'no-proxy' }]],
  ['in a database', inDuckdb],
])('%s, it collapses, sorts, shows shares and opens the rows of a cell', async (_, prepare) => {
  const { view, button, sees } = await openView(...(await prepare()));
  await linesIn(view).toEqual([
    'North | 10 | 150 | 160',
    'Bergen |  | 130 | 130',
    'Oslo | 10 | 20 | 30',
    'South | 200 |  | 200',
    'Rome | 200 |  | 200',
    '(empty) |  | 40 | 40',
    'Rome |  | 40 | 40',
    'Total | 210 | 190 | 400',
  ]);
  await button('Collapse all').click();
  await button('Expand North').click();
  await button('Sort by 2024').click();
  await button('Arrange').click();
  await view.getByLabel('Show sums and counts as').selectOption('column');
  await linesIn(view).toEqual([
    'South | 95.2% |  | 50.0%',
    'North | 4.8% | 78.9% | 40.0%',
    'Oslo | 4.8% | 10.5% | 7.5%',
    'Bergen |  | 68.4% | 32.5%',
    '(empty) |  | 21.1% | 10.0%',
    'Total | 100.0% | 100.0% | 100.0%',
  ]);
  await cellIn(view, '(empty)', 1).dblclick();
  await rowsIn(view).toEqual([' | Rome | 2025-06-01 | 40']);
  await button('Back to the pivot').click();
  await view.getByLabel('Search the table').fill('oslo');
  await sees('From 2 rows');
  await button('Reset').click();
  await linesIn(view).toEqual(['North | 10 | 20 | 30', 'Oslo | 10 | 20 | 30', 'Total | 10 | 20 | 30']);
});

test('the person makes one from a table and rearranges it, and the model and a file get the same', async () => {
  const opened = await openView(() => orders(many(400, () => ROWS).flat()));
  const { view, button, told, asModel, sees } = opened;
  await button('Make a pivot').click();
  await linesIn(view).toEqual(['North | 1,600', 'South | 400', '(empty) | 400', 'Total | 2,400']);
  await view.getByLabel('Column to add').selectOption('total');
  await view.getByLabel('Figure to add').selectOption('median');
  await button('Add to values').click();
  await button('Remove Rows').click();
  await view.getByLabel('Column to add').selectOption('placed');
  await button('Add to rows').click();
  await view.getByLabel('Group placed by').selectOption('year');
  await button('Move region to columns').click();
  await linesIn(view).toEqual(['2024 | 10 | 200 |  | 105', '2025 | 40 |  | 40 | 40', 'Total | 30 | 200 | 40 | 40']);
  expect(
    await violationsIn(view.locator('section'), { rules: { 'page-has-heading-one': { enabled: false } } }),
  ).toEqual([]);
  await told('Model context').toContain('Median of total, with placed (year) down and region across');
  expect(await asModel()).toEqual(expect.arrayContaining(['2024 | South | 200', '2025 | North | 40']));
  expect(await downloadedLines(opened)).toEqual([
    'placed (year),North,South,(empty),(all)',
    '2024,10,200,,105',
    '2025,40,,40,40',
    '(all),30,200,40,40',
  ]);

  await view.getByLabel('Column to add').selectOption('total');
  await button('Add to rows').click();
  await view.getByLabel('Group total in steps of').fill('50');
  await view.getByLabel('Group total in steps of').press('Enter');
  await button('Move total outwards').click();
  await linesIn(view).toContain('50 to <100 | 90 |  |  | 90');
  await cellIn(view, '50 to <100', 0).click();
  await told('Model context').toContain('They picked total (steps of 50): 50 to <100, region: North');
  await button('Show rows').click();
  await sees('400 of 2,400 rows');
  await button('Close the pivot').click();
  await expect.poll(() => view.locator('.status-line').innerText()).toBe('2,400 rows');
});

test('by keyboard it is one stop, whose cells pick, open and lead back', async () => {
  const { view, press, sees } = await openView(() => pivot({ columns: [...SPEC.columns, 'total'] }));
  const focused = () =>
    expect.poll(() => view.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent));
  await view.getByRole('button', { name: 'Download CSV' }).focus();
  await press('Tab');
  await focused().toBe('region › city');
  await press('ArrowRight', 'ArrowRight');
  await focused().toBe('Collapse 2024');
  await press('Enter');
  await focused().toBe('Expand 2024');
  await press('ArrowDown', 'ArrowDown', 'ArrowDown', 'Space');
  await sees('region: North, city: Oslo, placed (year): 2024');
  await press('Enter');
  await rowsIn(view).toEqual(['North | Oslo | 2024-03-01 | 10']);
  await focused().toBe('Back to the pivot');
  await press('Enter');
  await focused().toBe('10');
  await press('Control+End');
  await focused().toBe('400');
  await press('Tab');
  await focused().toMatch(/^Remove region: North/);
});

test('by touch in a narrow frame, a cell leads to its rows, and an action gets only rows that are in sight', async () => {
  const taken = [];
  const take = ({ selection }) => skillSuccess(`Took ${taken.push(selection)}`);
  const { view, button, sees } = await openView(() => pivot().withActions([{ label: 'Take', tool: 'take' }]), {
    tools: { take },
    width: 360,
    browser: { hasTouch: true },
  });
  await view.getByRole('rowheader', { name: 'Bergen' }).tap();
  await button('Show rows').tap();
  await view.getByRole('gridcell', { name: 'Bergen' }).first().tap();
  await button('Take').tap();
  await sees('Took 1');
  await button('Back to the pivot').tap();
  await button('Take').tap();
  await sees('Took 2');
  expect(taken).toEqual([[{ region: 'North', city: 'Bergen', placed: '2025-04-01', total: 90 }], []]);
});

test('a large one is paged under fixed headers, exports whole, and says when it would be too large', async () => {
  const data = RichContent.table(many(3_000, (id) => ({ id, lot: id % 300, shelf: id % 2, bin: id % 49 })));
  const opened = await openView(() => RichContent.pivot({ rows: ['shelf', 'lot'], columns: ['bin'] }, { data }));
  const { view, button, sees } = opened;
  await sees('Rows 1 to 100 of 302');
  await button('Next rows').click();
  await button('Next columns').click();
  await sees('Columns 37 to 49 of 49');
  const names = await view.getByRole('rowheader').allInnerTexts();
  expect([names.length, ...names.slice(0, 2), names.at(-1)]).toEqual([102, '0', '198', 'Total']);
  const grid = view.locator('.pivot-grid');
  const fixed = () => Promise.all(['.pivot-corner', 'tfoot th'].map((each) => view.locator(each).boundingBox()));
  const before = await fixed();
  await grid.evaluate((element) => element.scrollTo(90, 900));
  expect(await fixed()).toEqual(before);
  expect(await downloadedLines(opened)).toHaveLength(304);

  await button('Arrange').click();
  await button('Add to rows').click();
  await sees('The pivot would have more than the limit of 100,000 cells.');
  await button('Remove id').click();
  await expect.poll(() => view.getByRole('alert').count()).toBe(0);
});

test('what the person has arranged outlives a refresh, and a column that has gone is left out', async () => {
  const versions = [orders(), orders([...ROWS, ['East', 'Riga', '2025-01-01', 5]])];
  const lacking = RichContent.table(['total', 'city'], [[7, 'Riga']]);
  const make = () =>
    (versions.length > 0 ? pivot({}, versions.shift()) : pivot({ rows: [], columns: [] }, lacking)).withRefresh({
      tool: 'subject',
    });
  const { view, button, sees } = await openView(make);
  await button('Arrange').click();
  await button('Remove placed').click();
  await button('Collapse North').click();
  await button('Sort by Sum of total').click();
  await cellIn(view, 'North', 0).click();
  await button('Refresh').click();
  await linesIn(view).toEqual([
    'South | 200',
    'Rome | 200',
    'North | 160',
    '(empty) | 40',
    'Rome | 40',
    'East | 5',
    'Riga | 5',
    'Total | 405',
  ]);
  expect(await view.locator('[aria-selected="true"]').allInnerTexts()).toContain('160');
  await button('Refresh').click();
  await linesIn(view).toEqual(['Riga | 7', 'Total | 7']);
  await sees('This data has no column "region", so the pivot leaves it out.');
});
