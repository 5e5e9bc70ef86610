import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { rootOf, summarize } from '../../../../test/support/content.ts';

const ORDERS = [
  { id: 1, customer: 'Ana', total: '1200.50', share: 0.125, placed: '2024-03-15', code: 'a', paid: true },
  { id: 2, customer: 'Ana', total: 'TBD', share: 0.5, placed: null, code: ' ', paid: false },
  { id: 3, customer: 'Bo', total: '0.25', share: 0.5, placed: '2024-04-01', code: 'c', paid: true },
];
const euros = { style: 'currency', currency: 'EUR' };

test('every option survives a dict, and the model is told those that change what the person sees', async () => {
  const columns = [
    { name: 'id', hidden: true },
    { name: 'total', label: 'Total', format: euros, total: 'sum' },
    { name: 'share', format: { style: 'percent' } },
    { name: 'customer', link: true, tones: { ana: 'good' }, total: 'distinct' },
    { name: 'paid', total: 'sum' },
  ];
  const dict = JSON.parse(JSON.stringify(RichContent.table(ORDERS, { key: 'id', columns })));
  expect(dict).toMatchObject({ key: 'id', columns });
  expect((await summarize(RichContent.fromDict(dict), 2_000)).split('\n').slice(1, 6)).toEqual([
    '- id: number [the key; hidden from the person]',
    '- total: number [labelled "Total"; shown in EUR; sum 1200.75], 1 not a number (TBD)',
    '- share: number [shown as a percentage, 0.5 as 50%]',
    '- customer: text [distinct 2]',
    '- paid: boolean [sum 2]',
  ]);
});

test.each([
  [{ name: 'total', format: 'EUR' }, 'expected an object, got "EUR" (at columns[0].format)'],
  [{ name: 'total', format: { style: 'currency' } }, /[Cc]urrency.*\(at columns\[0\].format\)/],
  [{ name: 'total', format: { currency: 'EUR' } }, 'currency has no effect without style: "currency"'],
  [{ name: 'total', format: { maximum_fraction_digits: 2 } }, 'Did you mean "maximumFractionDigits"?'],
  [{ name: 'total', format: { ...euros, dateStyle: 'long' } }, '"dateStyle" is not an option of Intl.NumberFormat'],
  [{ name: 'placed', format: { dateStyle: 'tiny' } }, /tiny.*dateStyle/],
  [{ name: 'placed', format: { timeZone: 'UTC' } }, 'pass it to new Vitrine()'],
  [{ name: 'placed', format: euros }, 'this format is for numbers, but "placed" declares no type'],
  [{ name: 'id', format: { dateStyle: 'long' } }, 'this format is for dates, but "id" declares no type'],
  [{ name: 'id', type: 'text', format: euros }, '"id" has the type text (at columns[0].format)'],
  [{ name: 'customer', total: 'sum' }, 'has only cells such as "Ana" (at columns[0].total)'],
  [{ name: 'share', total: { op: 'sum' } }, 'got undefined (at columns[0].total.column)'],
  [{ name: 'share', total: { op: 'count', per: { op: 'sum', column: 'cost' } } }, 'the column "cost" is not among'],
  [{ name: 'share', total: { op: 'count', per: { op: 'max', column: 'customer' } } }, 'has only cells such as "Ana"'],
  [{ name: 'share', total: { op: 'count', per: { op: 'count', per: { op: 'count' } } } }, '"per"'],
  [{ name: 'total', total: 'avg' }, 'got "avg" (at columns[0].total)'],
  [{ name: 'code', tones: { a: 'red' } }, 'one of good, warn, bad, got "red" (at columns[0].tones.a)'],
  [{ name: 'id', hidden: 'yes' }, '(at columns[0].hidden)'],
  [{ name: 'id', link: 'https://example.com' }, '(at columns[0].link)'],
  [{ name: 'id', label: {} }, '(at columns[0].label)'],
])('%j is refused by name', (column, message) => {
  expect(() => RichContent.table(ORDERS, { columns: [column] })).toThrow(message);
});

test.each([
  ['ID', 'the key "ID" is not among'],
  ['customer', 'the key "customer" repeats "Ana" in row 2 (at key)'],
  ['share', 'repeats 0.5 in row 3'],
  ['placed', 'is empty in row 2'],
  ['code', 'is empty in row 2'],
])('the key %s is refused', (key, message) => {
  expect(() => RichContent.table(ORDERS, { key })).toThrow(message);
});

test('options suit a column with no values, and a table with no rows', async () => {
  const options = { key: 'id', columns: [{ name: 'total', format: euros, total: 'sum' }] };
  for (const records of [[], [{ id: 1, total: null }]]) {
    const { view } = await rootOf(RichContent.table(records, options)).view(10_000);
    expect(view.totals.cells[0]).toBe(null);
  }
});

test('two currencies have no total, and both are told why', async () => {
  const table = RichContent.table([{ paid: '$5' }, { paid: '€7' }], { columns: [{ name: 'paid', total: 'sum' }] });
  const { view } = await rootOf(table).view(10_000);
  expect([view.totals, view.notes]).toEqual([
    undefined,
    ['"paid" is a text column (it mixes $ and €), so it has no sum.'],
  ]);
  expect(await summarize(table, 2_000)).toContain('it mixes $ and €');
});

test.each([
  ['$5.00', euros, false],
  ['5%', euros, false],
  ['$5.00', { style: 'percent' }, false],
  ['5,00 €', euros, true],
  ['$5.00', { style: 'currency', currency: 'cad' }, true],
  ['US$5.00', { style: 'currency', currency: 'USD' }, true],
])('%s under %j is formatted: %s', async (paid, format, formatted) => {
  const table = RichContent.table([{ paid }], { columns: [{ name: 'paid', format }] });
  expect(Boolean((await rootOf(table).view(10_000)).view.rows[0].numbers)).toBe(formatted);
  expect((await summarize(table, 2_000)).includes('is not applied')).toBe(!formatted);
});
