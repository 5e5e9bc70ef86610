import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView } from '../../../../test/support/browser.ts';
import { downloadedLines, footerOf, gate, rowsIn } from '../../../../test/support/tables.ts';

const NAMES = ['José', 'jose', 'Ana', null];
const sales = (length, options) => () =>
  RichContent.table(
    many(length, (index) => ({
      customer: NAMES[index % 4],
      total: (index % 100) + 0.5,
      day: `2024-0${1 + (index % 3)}-15`,
    })),
    { title: 'Sales', ...options },
  );
const withSum = { columns: ['customer', { name: 'total', total: 'sum' }] };
const SIZES = [400, 4_000];

test.each(SIZES)(
  'among %i rows, choosing in a distribution filters, and the model can ask for the same',
  async (length) => {
    const { view, button, sees, told, press, asModel } = await openView(sales(length, withSum));
    await button('Explore customer').click();
    await view.getByRole('dialog').getByRole('button', { name: /^jose/ }).click();
    await sees(`${(length / 4).toLocaleString('en')} of`);
    await press('Escape', 'ArrowRight', 'Alt+ArrowDown');
    await button(`0 to under 5: ${length / 100} rows`).click();
    await button(`5 to under 10: ${length / 50} rows`).click({ modifiers: ['Shift'] });
    await sees('total: 0 to under 10');
    await footerOf(view).toContain(`Sum ${(0.165 * length).toFixed(2)}`);
    await press('Escape');
    await view.getByRole('columnheader', { name: 'total' }).click();
    await view.getByRole('searchbox').fill('.50');
    await told('Model context').toContain(
      `searched, filtered and sorted the table "Sales", and sees ${0.03 * length} of`,
    );
    const [first, , row] = await asModel();
    expect([first, row]).toEqual([
      expect.stringContaining(`of ${0.03 * length} that match`),
      'jose | 1.5 | 2024-02-15',
    ]);
    await rowsIn(view).toSatisfy(([drawn]) => drawn === 'jose | 1.50 | 2024-02-15');
    await button('Remove customer: jose').click();
    await sees(`${length / 10} of`);
  },
);

test.each(SIZES)('%i rows are grouped with counts and totals, and a group opens', async (length) => {
  const opened = await openView(sales(length, withSum));
  const { view, button, sees, told, asModel } = opened;
  const [rows, sum] = [length / 4, (mean) => ((mean * length) / 4).toFixed(2)];
  await button('Explore customer').click();
  await button('Group by this').click();
  await rowsIn(view).toEqual(expect.arrayContaining([`José | ${rows} | ${sum(48.5)}`, ` | ${rows} | ${sum(51.5)}`]));
  await footerOf(view).toEqual(['All', String(length), sum(200)]);
  await told('Model context').toContain('sees 4 groups');
  expect(await asModel()).toContain(`jose | ${length / 4} | ${Number(sum(49.5))}`);
  expect((await downloadedLines(opened))[0]).toBe('customer,Rows,Sum of total');
  await view.getByRole('gridcell', { name: 'jose', exact: true }).click();
  await sees(`${rows.toLocaleString('en')} of`);
  await button('All groups').click();
  await button('Remove Grouped by customer').click();
  await button('Explore day').click();
  await button('Group by this').click();
  await view.getByLabel('Group dates by').selectOption('quarter');
  await rowsIn(view).toEqual([`2024-Q1 | ${length} | ${sum(200)}`]);
});

test('a file has the rows of what was just typed, and none while a filter cannot be read', async () => {
  const { intercept, hold, release } = gate();
  const opened = await openView(sales(60_000), { intercept });
  const { view, button, sees } = opened;
  hold();
  await view.getByRole('searchbox').fill('ana');
  const lines = downloadedLines(opened);
  await sees('Exporting');
  release();
  expect((await lines).length).toBe(15_001);
  await button('Filter columns').click();
  await view.getByLabel('Filter total').fill('>10 <20');
  await sees('1,800 of 60,000 rows');
  await view.getByLabel('Filter total').fill('>10 or <5');
  await sees('does not fit it');
  expect([await button('Download CSV').isDisabled(), await button('Try again').count()]).toEqual([true, 0]);
});

test('columns are resized and hidden, and a filter on a hidden one stays in sight', async () => {
  const opened = await openView(sales(40));
  const { page, view, button, sees } = opened;
  const header = view.getByRole('columnheader', { name: 'total' });
  const before = await header.boundingBox();
  await page.mouse.move(before.x + before.width - 3, before.y + 10);
  await page.mouse.down();
  await page.mouse.move(before.x + before.width + 57, before.y + 10, { steps: 3 });
  await page.mouse.up();
  await expect.poll(() => header.boundingBox()).toEqual({ ...before, width: before.width + 60 });
  expect(await header.getAttribute('aria-sort')).toBe(null);

  await button('Filter columns').click();
  await view.getByLabel('Filter total').fill('<1');
  await button('Explore total').click();
  await button('Hide column').click();
  await rowsIn(view).toEqual(['José | 2024-01-15']);
  await sees('total: <1');
  expect(await downloadedLines(opened)).toEqual(['customer,day', 'José,2024-01-15']);
  await button('Choose columns').click();
  await view.getByRole('checkbox', { name: 'total' }).check();
  await rowsIn(view).toEqual(['José | 0.50 | 2024-01-15']);
});

test.each([12, 300])('the first of %i columns stays in view, and covers no active cell', async (width) => {
  const table = RichContent.table(
    many(width, (index) => `Column ${index}`),
    [['A name that is long for a narrow frame', ...many(width - 1, Number)]],
  );
  const { view, press } = await openView(() => table, { width: 360 });
  const first = view.getByRole('gridcell').first();
  const before = await first.boundingBox();
  await view.getByRole('grid').focus();
  await press('Control+End', ...Array(4).fill('ArrowLeft'));
  const active = view.locator('[data-active]');
  await expect.poll(() => active.innerText()).toBe(String(width - 6));
  expect([await first.boundingBox(), (await active.boundingBox()).x]).toEqual([before, before.x + before.width]);
});

test('among 1,000,000 rows the wheel skips none, the keys go on from there, and any row can be gone to', async () => {
  const { page, view, press, sees } = await openView(() =>
    RichContent.table(
      ['n'],
      many(1_000_000, (index) => [index + 1]),
    ),
  );
  const grid = view.getByRole('grid');
  const topRow = () =>
    grid.evaluate((element) => {
      const { x, y } = element.getBoundingClientRect();
      return Number(document.elementFromPoint(x + 20, y + 48).closest('[role="row"]').ariaRowIndex) - 1;
    });
  const active = () => view.locator('[data-active]').innerText();
  await view.getByLabel('Go to row').fill('1000001');
  await press('Enter');
  await sees('Type a row from 1 to 1,000,000.');
  await view.getByLabel('Go to row').fill('500,000');
  await press('Enter');
  await expect.poll(active).toBe('500000');
  await grid.hover();
  for (let notch = 1; notch <= 6; notch++) {
    await page.mouse.wheel(0, 96);
    await expect.poll(topRow).toBe(500_000 + 3 * notch);
    if (notch % 2 === 0) await page.waitForTimeout(250);
  }
  await press('ArrowDown');
  await expect.poll(active).toBe('500018');

  await view.getByLabel('Go to row').fill('1000');
  await press('Enter');
  for (let notch = 1; notch <= 10; notch++) {
    await page.mouse.wheel(0, -3_200);
    await expect.poll(topRow).toBe(Math.max(1, 1_000 - 100 * notch));
  }
});

test('groups that a format would round alike keep their digits', async () => {
  const records = [0.125, 0.13].map((share, id) => ({ id, share }));
  const { view, button } = await openView(() =>
    RichContent.table(records, { columns: [{ name: 'share', format: { style: 'percent' } }] }),
  );
  await button('Explore share').click();
  await button('Group by this').click();
  await rowsIn(view).toEqual(['12.5% | 1', '13% | 1']);
});
