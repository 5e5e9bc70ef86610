import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { rootOf } from '../../../../test/support/content.ts';
import { columnsOf } from './columns.ts';
import { filtersFrom } from './filter-text.ts';

const RECORD = {
  number: 1.5,
  text: 'a',
  day: '2024-03-15',
  at: '2024-03-11T18:25:37Z',
  dollars: '$1,200.50',
  share: 0.125,
  price: 12.345,
};
const FORMATS = {
  share: { style: 'percent', maximumFractionDigits: 1 },
  price: { style: 'currency', currency: 'EUR' },
};

async function read(name, typed, locale = 'en-US') {
  const table = RichContent.table([RECORD], { columns: [{ name, format: FORMATS[name] }] });
  const [column] = columnsOf((await rootOf(table).view(10_000)).view, locale);
  const { filters, notes } = filtersFrom(typed, column);
  return [...filters.map(({ op, value }) => [op, value].join(' ').trim()), ...notes].join(', ');
}

test.each([
  ['number', '>= 10', '>= 10'],
  ['number', '5', '= 5'],
  ['number', '9007199254741001', '= 9007199254741001'],
  ['number', '> -1,234,567,890,123,456.03', '> -1234567890123456.03'],
  ['number', '-5', '= -5'],
  ['number', '1,200', '= 1200'],
  ['number', '>100 <700', '> 100, < 700'],
  ['number', '≥100, ≤1,700', '>= 100, <= 1700'],
  ['number', '>100 and <>200', '> 100, != 200'],
  ['number', '>100 <', '> 100'],
  ['number', '-1..5', '>= -1, <= 5'],
  ['number', '100-700', '>= 100, <= 700'],
  ['number', '-5 - -1', '>= -5, <= -1'],
  ['number', '1.5 to 2', '>= 1.5, <= 2'],
  ['number', '..700', '<= 700'],
  ['number', 'TBD', 'contains TBD'],
  ['number', '>', ''],
  ['text', '5', 'contains 5'],
  ['text', '100-700', 'contains 100-700'],
  ['text', 'wait...', 'contains wait...'],
  ['text', '=a=b', '= a=b'],
  ['text', '"<b>"', 'contains <b>'],
  ['text', '=', 'empty'],
  ['text', '!=', 'not empty'],
  ['day', '2024-03', '= 2024-03'],
  ['day', '2024-Q1', '= 2024-Q1'],
  ['day', 'Mar 1, 2024', '= 2024-03-01'],
  ['day', '03-15', 'contains 03-15'],
  ['day', '2024-03-', 'contains 2024-03-'],
  ['day', '1/5/2024', '= 2024-01-05, Read the date in "1/5/2024" as 2024-01-05.'],
  ['day', '>1/15/24', '> 2024-01-15, Read the date in "1/15/24" as 2024-01-15.'],
  ['day', '2023-2024', '>= 2023, <= 2024'],
  ['day', '01.03.2024-31.03.2024', '>= 2024-03-01, <= 2024-03-31'],
  ['day', '2024-03-01-2024-03-15', '>= 2024-03-01, <= 2024-03-15'],
  ['at', 'Mar 11, 2024, 7:25 PM', '>= 2024-03-11T19:25:00, < 2024-03-11T19:26:00'],
  ['at', '<=2024-03-11 19:25:37', '< 2024-03-11T19:25:38'],
  ['at', '>2024-03-11T18:25:37Z', '> 2024-03-11T18:25:37Z'],
  ['price', '>12', '>= 12.005'],
  ['price', '12..13', '>= 11.995, < 13.005'],
  ['day', '2024-03-15 to 2024-03', '>= 2024-03-15, <= 2024-03'],
  ['day', '>=2024-Q1 <15 Apr 2024', '>= 2024-Q1, < 2024-04-15'],
  ['dollars', '>$1,000', '> 1000'],
  ['share', '>10', '> 0.1'],
  ['share', '12.5%', '= 0.125'],
  ['price', '€12.35', '>= 12.345, < 12.355'],
])('over the %s, "%s" is %s', async (name, typed, expected) => {
  expect(await read(name, typed)).toBe(expected);
});

test.each([
  ['number', '>1.200', '> 1200'],
  ['number', '1,5..1,750', '>= 1.5, <= 1.75'],
  ['number', '>1.5', '> 1.5'],
  ['dollars', '>1,200', '> 1200, Read "1,200" as 1200, as the column writes numbers.'],
  ['day', '1/5/2024', '= 2024-05-01, Read the date in "1/5/2024" as 2024-05-01.'],
])('in German, over the %s, "%s" is %s', async (name, typed, expected) => {
  expect(await read(name, typed, 'de-DE')).toBe(expected);
});

test.each([
  ['number', '>100 or <5'],
  ['number', '100<x<700'],
  ['number', '>>5'],
  ['number', '1, 2, 3'],
  ['number', '>10k'],
  ['number', '>lots'],
  ['dollars', '>5 €'],
  ['text', '<b>'],
  ['day', '>31/02/2024'],
  ['day', '2024-03-01..2024-03-32'],
  ['day', '1/1/2024-1/32/2024'],
])('over the %s, "%s" gets a message', async (name, typed) => {
  await expect(read(name, typed)).rejects.toThrow('does not fit it');
});

test('a range that runs backwards gets a message', async () => {
  await expect(read('number', '700..100')).rejects.toThrow('starts after its end');
});
