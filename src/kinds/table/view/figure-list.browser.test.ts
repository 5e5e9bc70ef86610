import { RichContent } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { expect, onTestFinished, test } from 'vitest';
import { violationsIn } from '../../../../test/support/axe.ts';
import { openView } from '../../../../test/support/browser.ts';
import { startDuckdb } from '../../../../test/support/engines/duckdb.ts';
import { downloadedLines, footerOf, rowsIn } from '../../../../test/support/tables.ts';

/** Sales by city, from DuckDB or from a copy of its rows. `state.select` is what the next refresh gets. */
async function openGroups(where, length, options) {
  const engine = await startDuckdb();
  onTestFinished(engine.stop);
  await engine.exec(`create table sales as select ['Oslo', 'Lima', 'Oslo'][n % 3 + 1] as city, (2020 + n % 4)::int as year,
    (10000 + n % 7)::int as zip, (n * n % 97 / 4)::double as paid from range(${length}) t(n)`);
  const state = { select: 'select * from sales' };
  const prepare = (vitrine) =>
    Object.assign(state, { shop: vitrine.source('shop', sqlSource({ dialect: 'duckdb', run: engine.run })) });
  const make = async () => {
    const sql = state.select;
    const table =
      where === 'SQL' ? state.shop.table({ sql }, options) : RichContent.table(await engine.plainRun(sql), options);
    return table.withRefresh({ tool: 'subject' });
  };
  const opened = await openView(make, { prepare });
  await opened.button('Explore city').click();
  await opened.button('Group by this').click();
  const headers = () => expect.poll(() => opened.view.getByRole('columnheader').allTextContents());
  const judged = async (sql) => (await engine.plainRun(sql)).map((row) => Object.values(row).map(String));
  return Object.assign(state, opened, { headers, judged, exec: engine.exec });
}

test.each([
  ['the page', 30],
  ['memory', 3_000],
  ['SQL', 3_000],
])('in %s, groups have only a count until the person adds figures', async (where, length) => {
  const groups = await openGroups(where, length);
  const { view, button, press, headers, judged, told, asModel, exec } = groups;
  await headers().toEqual(['city', 'Rows']);
  await button('Figures').focus();
  await press('Enter', 'Tab', 'Tab', 'Tab', 'Space', 'Tab', 'Tab', 'Space');
  await view.getByLabel('Column', { exact: true }).selectOption('zip');
  await view.getByRole('checkbox', { name: 'Distinct' }).check();
  await headers().toEqual(['city', 'Rows', 'Sum of paid', 'Median of paid', 'Distinct of zip']);
  expect(await violationsIn(view.locator('main'), 'main')).toEqual([]);
  await press('Escape');
  expect(await view.locator(':focus').innerText()).toBe('Figures');

  groups.select = 'select paid, zip, city, year from sales';
  await exec("insert into sales values ('Pune', 2024, 1, 0.25)");
  await button('Refresh').click();
  await rowsIn(view).toContain('Pune | 1 | 0.25 | 0.25 | 1');
  const expected = await judged(
    'select city, count(*), sum(paid), median(paid), count(distinct zip) from sales group by 1 order by 2 desc',
  );
  expect(await downloadedLines(groups)).toEqual([
    'city,Rows,Sum of paid,Median of paid,Distinct of zip',
    ...expected.map((cells) => cells.join(',')),
  ]);
  await told('Model context').toContain('sees 3 groups');
  expect((await asModel()).slice(-3)).toEqual(expected.map((cells) => cells.join(' | ')));
  await footerOf(view).toSatisfy((cells) => cells.at(-1) === '8');
});

test('a declared total can be removed, the sort stays with its figure, and text offers no sum', async () => {
  const { view, button, headers, press } = await openGroups('the page', 30, {
    columns: [{ name: 'paid', total: 'sum' }],
  });
  await button('Figures').click();
  await view.getByRole('checkbox', { name: 'Mean' }).check();
  await view.getByLabel('Column', { exact: true }).selectOption('city');
  expect(await view.locator('fieldset label').allInnerTexts()).toEqual(['Min', 'Max', 'Distinct', 'Count']);
  await view.getByRole('checkbox', { name: 'Count' }).check();
  await press('Escape');
  await view.getByRole('columnheader', { name: 'Mean of paid' }).click();
  await button('Figures').click();
  await button('Remove Sum of paid').click();
  await headers().toEqual(['city', 'Rows', 'Mean of paid', 'Count of city']);
  expect(await view.locator('[aria-sort="ascending"]').innerText()).toBe('Mean of paid');
});
