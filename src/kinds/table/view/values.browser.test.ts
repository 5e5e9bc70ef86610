import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView } from '../../../../test/support/browser.ts';
import { downloadedLines, footerOf, rowsIn } from '../../../../test/support/tables.ts';

const UNTIDY = [
  { customerId: 104_233, ZipCode: 94_105, rate: 0.000_012_34, price: 12.5, mean: 1 / 3 },
  { customerId: 7, ZipCode: 10_001, rate: 1.234e-7, price: 5, mean: 2 },
  { customerId: 8, ZipCode: null, rate: 0.001_234_56, price: null, mean: 1250.5 },
  { customerId: 9, ZipCode: null, rate: 0.001_15, price: null, mean: null },
];

test.each([
  ['en-US', (text) => text],
  ['de-DE', (text) => text.replaceAll('.', ',')],
])('in %s, with no options, numbers read as they were meant', async (locale, local) => {
  const { view, sees } = await openView(() => RichContent.table(UNTIDY), { width: 360, browser: { locale } });
  await rowsIn(view).toEqual(
    [
      '104233 | 94105 | 0.00001234 | 12.50 | 0.3333',
      '7 | 10001 | 1.234e-7 | 5.00 | 2.0000',
      '8 |  | 0.00123456 |  | 1250.5000',
      '9 |  | 0.00115 |  | ',
    ].map(local),
  );
  await view.getByText(local('0.3333')).click();
  await sees('0.3333333333333333');
});

test.each(['DejaVu Sans', 'DejaVu Sans Mono', 'DejaVu Serif'])(
  'in %s, no number is cut after a sort or a resize, though no sample had it',
  async (font) => {
    const records = many(9_000, (index) => ({ name: `A customer with a long name, ${index}`, n: 1.5, card: '1' }));
    Object.assign(records[4_001], { n: 1_250_000.75, card: '0412345678901234567890' });
    records[4_002].n = 125_000.5;
    const { view, press } = await openView(() => RichContent.table(records), { width: 360 });
    await view.locator('body').evaluate((body, name) => (body.style.font = `bold 17px "${name}"`), font);
    await view.getByRole('columnheader', { name: 'n', exact: true }).click();
    await press('Enter', ...Array(8).fill('Shift+ArrowLeft'));
    await rowsIn(view).toContain('A customer with a long name, 4001 | 1,250,000.75 | 0412345678901234567890');
    const cut = (cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.textContent);
    expect(await view.locator('.table-body [role="gridcell"]:not(:first-child)').evaluateAll(cut)).toEqual([]);
  },
);

const ORDERS = {
  kind: 'table',
  key: 'id',
  headers: ['invoice', 'status', 'id', 'zip', 'total', 'placed', 'at', 'growth', 'customer'],
  rows: [
    ['https://example.com/1', 'Failed', 'a1', 2134, '1200.5', '2024-03-31', '2024-03-31T23:30:00Z', '12%', 'Ana'],
    ['javascript:alert(1)', 'constructor', 'a2', 94_105, -5, '2024-04-01', '2024-04-01T10:00:00Z', '-3%', 'Bo'],
    ['bo@example.com', 'paid', 'a3', 10_001, 'TBD', null, null, null, 'Bo'],
  ],
  columns: [
    'customer',
    { name: 'id', hidden: true },
    { name: 'zip', type: 'text', label: 'ZIP' },
    { name: 'total', format: { style: 'currency', currency: 'EUR' }, total: 'sum' },
    { name: 'placed', type: 'date', format: { dateStyle: 'medium' }, total: 'max' },
    { name: 'at', format: { dateStyle: 'short', timeStyle: 'short', hourCycle: 'h23' } },
    { name: 'growth', format: { style: 'percent' } },
    { name: 'invoice', link: true },
    { name: 'status', tones: { failed: 'bad', paid: 'good' } },
  ],
};
const fromSkill = () => ({ success: true, context: { __rich__: ORDERS } });

test.each([
  ['en-US', 'Pacific/Kiritimati', 'Ana | 2134 | €1,200.50 | Mar 31, 2024 | 4/1/24, 01:30 | 12%', 'Sum €1,195.50'],
  [
    'de-DE',
    'America/Los_Angeles',
    'Ana | 2134 | 1.200,50\xa0€ | 31.03.2024 | 01.04.24, 01:30 | 12\xa0%',
    'Sum 1.195,50\xa0€',
  ],
])("a skill's options are drawn in %s, seen from %s", async (locale, timezoneId, row, sum) => {
  const opened = await openView(fromSkill, { browser: { locale, timezoneId }, vitrine: { timeZone: 'Europe/Berlin' } });
  const { view } = opened;
  await rowsIn(view).toContain(`${row} | https://example.com/1 | Failed`);
  await footerOf(view).toContain(sum);
  await opened.sees('Skipped 1 cell of "total" that is not a number (TBD). Times are in Europe/Berlin.');
  expect(await view.locator('[data-tone]').evaluateAll((all) => all.map((each) => each.dataset.tone))).toEqual([
    'bad',
    'good',
  ]);
  expect((await downloadedLines(opened)).slice(0, 2)).toEqual([
    'customer,ZIP,total,placed,at,growth,invoice,status',
    'Ana,2134,1200.5,2024-03-31,2024-04-01T01:30:00+02:00,12%,https://example.com/1,Failed',
  ]);
});

test('web and mail addresses open through the host, and select nothing', async () => {
  const { view, told, press, text } = await openView(fromSkill);
  expect(await view.getByRole('link').allInnerTexts()).toEqual(['https://example.com/1', 'bo@example.com']);
  await view.getByRole('link').first().click();
  await told('Link').toBe('https://example.com/1');
  await view.getByRole('grid').focus();
  await press('ArrowDown', 'ArrowDown', 'Enter');
  await told('Link').toBe('mailto:bo@example.com');
  expect(await text()).not.toContain('selected');
});

test('a link that was cut opens whole', async () => {
  const url = `https://example.com/?signature=${'a'.repeat(600)}`;
  const { view, told } = await openView(() =>
    RichContent.table(
      many(1_500, () => ({ url })),
      { columns: [{ name: 'url', link: true }] },
    ),
  );
  await view
    .getByRole('link')
    .first()
    .click({ position: { x: 20, y: 5 } });
  await told('Link').toBe(url);
});

test.each([500, 200_000])(
  'with no way to the server, a table with a cell of %i characters sorts and searches',
  async (length) => {
    const records = many(20, (index) => ({ n: 20 - index, note: index === 3 ? `${'x'.repeat(length)}END` : 'short' }));
    const { view, sees } = await openView(() => RichContent.table(records), { host: 'no-proxy' });
    await view.getByRole('columnheader', { name: 'n', exact: true }).click();
    await rowsIn(view).toSatisfy(([first]) => first === '1 | short');
    await view.getByRole('searchbox').fill('END');
    await sees(length < 1_000 ? '1 of 20 rows' : 'only the first 300 characters of each cell count');
  },
);

test('metrics and Markdown tables keep their figures whole in a narrow frame', async () => {
  const metrics = RichContent.metrics([
    { label: 'Uptime', value: 99.9996, delta: 0.0004 },
    { label: 'Year', value: 2024 },
    { label: 'Revenue', value: 1_234_567_890.55, format: { style: 'currency', currency: 'USD' } },
    { label: 'Written', value: '1 204 332 000,50 €' },
  ]);
  const markdown = RichContent.markdown(
    'Region|Revenue|Day|Owner|Euros\n-|-|-|-|-\nNortheastern|1,204,332|2024-03-15|Alexandra|1 200 €',
  );
  const { view } = await openView(() => RichContent.dashboard([metrics, markdown]), { width: 360 });
  expect(await view.locator('.metric dd bdi').allInnerTexts()).toEqual([
    '99.9996',
    '+0.0004',
    '2024',
    '$1,234,567,890.55',
    '1 204 332 000,50 €',
  ]);
  const broken = (all) =>
    all.filter((each) => {
      const range = document.createRange();
      range.selectNodeContents(each);
      const box = each.closest('.metric, td');
      return range.getClientRects().length > 1 || box.scrollWidth > box.clientWidth;
    }).length;
  expect(await view.locator('.metric-value, td').evaluateAll(broken)).toBe(0);
  expect(await view.locator('html').evaluate((html) => html.scrollWidth)).toBe(360);
});
