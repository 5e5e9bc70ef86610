import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { asker, drawnRows, many, rootOf, summarize } from '../../../test/support/content.ts';
import { agreesWithDuckDb, HEADERS, randomRows } from '../../../test/support/judge.ts';
import { rounds } from '../../../test/support/thorough.ts';

/** A table from its columns, as in `{ a: [1, 2] }`. */
function tableOf(columns, origin = {}) {
  const lists = Object.values(columns);
  const rows = many(Math.max(...lists.map(({ length }) => length)), (row) => lists.map((list) => list[row] ?? null));
  return RichContent.fromDict({ kind: 'table', headers: Object.keys(columns), rows, ...origin });
}

const times = (length, cell) => Array(length).fill(cell);
const SUM = { aggregate: [{ op: 'sum', column: 'a' }] };
const THOUSANDS = ['1.000', '2.500', '12.000'];

test.each([
  ['another column', { a: THOUSANDS, b: ['2,50', '13,75', '0,99'] }, { delimiter: ';' }, 15_500],
  ['another column, with no delimiter', { a: ['1,789 €', '1,659 €'], b: ['40,5', '38,2'] }, {}, 3.448],
  ['a point in another column', { a: ['1,789', '1,659'], b: ['40.5', '38.2'] }, { delimiter: '\t' }, 3_448],
  ['the locale', { a: THOUSANDS }, { locale: 'de-DE' }, 15_500],
  ['the locale, against the delimiter', { a: THOUSANDS }, { locale: 'de-CH', delimiter: ';' }, 15.5],
  ['commas as the delimiter', { a: ['1,200', '3,400'] }, { delimiter: ',' }, 4_600],
  ['its own cells, against the table', { a: ['52.52', '13.405', '8.5'], b: ['1,5', '2,5'] }, { locale: 'de' }, 74.425],
  ['a dollar sign', { a: ['$1,200', '$3,400'] }, {}, 4_600],
  ['being JSON, whatever the locale', { a: ['1', 1.25, '2.000', 1.125] }, { locale: 'de' }, 2_003.375],
  ['being JSON, among text', { a: [1.125, '2.000'] }, { locale: 'de' }, 2_001.125],
  ['commas between measurements', { a: ['1.234', '2.071', '13.900'] }, { delimiter: ',' }, 17.205],
  ['one cell among many', { a: [...times(500, '1.125'), '0.125'] }, {}, 562.625],
  ['being measurements, among semicolons', { a: ['1.234', '2.071'], b: ['0.5', '1.5'] }, { delimiter: ';' }, 3.305],
  ['its own locale', { a: ['1,250', '2,5'] }, { locale: 'en', columns: [{ name: 'a', locale: 'de' }] }, 3.75],
  ['numbers alone, and not versions', { a: THOUSANDS, b: ['2,5'], c: ['3.1', '3.10'] }, {}, 15_500],
])('a decimal mark is settled by %s, and nothing is said', async (_, columns, origin, sum) => {
  expect(await (await asker(tableOf(columns, origin)))(SUM)).toMatchObject({ rows: [[sum]], notes: [] });
});

test.each([
  [{ a: THOUSANDS }, { delimiter: ';' }, '1.000 is read as 1000 and may mean 1'],
  [{ a: THOUSANDS }, { delimiter: '\t' }, '1.000 is read as 1 and may mean 1000'],
  [{ a: ['10.771', '73.421'] }, {}, '10.771 is read as 10.771 and may mean 10771'],
  [{ a: ['1,789 €', '2 €'] }, {}, '1,789 € is read as 1789 and may mean 1.789'],
  [{ a: ['1,200', '3,400'] }, {}, '1,200 is read as 1200 and may mean 1.2'],
  [{ a: ['1.234'], b: ['1,5'], c: ['1.5'] }, {}, '1.234 is read as 1.234 and may mean 1234'],
  [{ a: ['1.234'], b: ['1,5'] }, { delimiter: ',' }, '1.234 is read as 1234 and may mean 1.234'],
  [{ a: ['1,100', '2,200', '12,00'] }, {}, '1,100 is read as 1.1 and may mean 1100'],
])('in %j from %j, each answer says that %s', async (columns, origin, doubt) => {
  const ask = await asker(tableOf(columns, origin));
  const filters = [{ column: 'a', op: '>', value: 0 }];
  for (const question of [SUM, { filters }, { sort: { column: 'a' } }, { groupBy: ['a'] }]) {
    expect((await ask(question)).notes).toEqual([`"a" is a number column, though ${doubt}.`]);
  }
});

test.each([
  ['12,00', '1,100', 1_100, {}],
  ['12,00', '1,100', 1_100, { delimiter: ',' }],
  ['12,50', '1,200.50', 1_200.5, {}],
  ['12.5', '1.100', 1_100, { locale: 'de' }],
  ['12,5', '7', 7, { locale: 'en' }],
  ['1.2.3', '4.05', 4.05, {}],
])('one %s among 500 like %s is skipped and counted, wherever it stands', async (odd, usual, amount, origin) => {
  for (const at of [0, 250]) {
    const { rows, notes } = await (await asker(tableOf({ a: times(500, usual).toSpliced(at, 0, odd) }, origin)))(SUM);
    expect([rows, notes[0]]).toEqual([[[500 * amount]], `Skipped 1 cell of "a" that is not a number (${odd}).`]);
  }
});

test('one odd cell does not speak for the other columns', async () => {
  const ask = await asker(tableOf({ a: times(500, '1,100'), b: [...times(499, '7'), '12,00'] }, { delimiter: ',' }));
  expect((await ask(SUM)).rows).toEqual([[550_000]]);
});

test('nor does a column with a locale of its own', async () => {
  const ask = await asker(tableOf({ a: ['1.125'], b: ['2,5'] }, { columns: ['a', { name: 'b', locale: 'de' }] }));
  expect((await ask(SUM)).rows).toEqual([[1.125]]);
});

const SHORT = 'years of two digits are taken to be from 1969 to 2068';

test.each([
  [{ a: ['01/02/2024'] }, { locale: 'en-GB' }, 'date (day first)', ['2024-02-01']],
  [{ a: ['01/02/2024'] }, { locale: 'en-US' }, 'date (month first)', ['2024-01-02']],
  [{ a: ['01/02/2024'], b: ['25/02/2024'] }, {}, 'date (day first)', ['2024-02-01']],
  [{ a: ['01/02/2024', '02/25/2024'] }, { locale: 'en-GB' }, 'date (month first)', ['2024-01-02', '2024-02-25']],
  [{ a: [...times(50, '25/02/2024'), '02/25/2024'] }, {}, 'date (day first)', ['2024-02-25', '02/25/2024']],
  [
    { a: ['01/02/2024'], b: ['1,5'] },
    {},
    'date (day first; 01/02/2024 is read with the day first, and may have the month first)',
    ['2024-02-01'],
  ],
  [{ a: ['01/02/2024'] }, { locale: 'zh' }, 'text (01/02/2024 may have the day or the month first)'],
  [
    { a: ['15/01/24', '02/03/99'] },
    {},
    `date (day first; ${SHORT}, so 15/01/24 is 2024-01-15)`,
    ['1999-03-02', '2024-01-15'],
  ],
  [{ a: ['15.01.24', '02.01.24'] }, {}, `date (${SHORT}, so 15.01.24 is 2024-01-15)`, ['2024-01-02', '2024-01-15']],
  [
    { a: ['20.10.17', '18.12.10'] },
    {},
    `date (20.10.17 is read as a date and may be a version; ${SHORT}, so 20.10.17 is 2017-10-20)`,
  ],
  [{ a: ['20.10.17'] }, { locale: 'de' }, `date (${SHORT}, so 20.10.17 is 2017-10-20)`],
  [{ a: ['20.10.17', '20.10.24', '24.0.7'] }, {}, 'text (20.10.17 is a version or an address)'],
  [{ a: ['5-Jan-24', 'Feb 3, 24'] }, {}, `date (${SHORT}, so 5-Jan-24 is 2024-01-05)`, ['2024-01-05', '2024-02-03']],
  [{ a: ['24/01/15'] }, { locale: 'ja' }, `date (${SHORT}, so 24/01/15 is 2024-01-15)`, ['2024-01-15']],
  [{ a: ['1.2.24', '1.10.12'] }, {}, 'text (1.2.24 does not say its century)'],
  [{ a: ['1.2.24', '1.10.12', '1.2.3'] }, {}, 'text (1.2.24 is a version or an address)'],
  [{ a: many(13, (day) => `${day + 1}.3.24`) }, {}, `date (${SHORT}, so 1.3.24 is 2024-03-01)`],
  [{ a: ['20-11-45', '30-10-12', '40-47-84', '60-16-13'] }, {}, 'text (20-11-45 does not say its century)'],
  [
    { a: ['Fr., 1. März 2024', '3 Okt. 2024', '4 May 2024'] },
    { locale: 'de' },
    'date',
    ['2024-03-01', '2024-05-04', '2024-10-03'],
  ],
  [{ a: ['1er févr. 2024', 'mar. 2 juil. 2024'] }, { locale: 'fr' }, 'date', ['2024-02-01', '2024-07-02']],
  [{ a: ['15 de enero de 2024'] }, { locale: 'es' }, 'date', ['2024-01-15']],
  [{ a: ['15 января 2024 г.'] }, { locale: 'ru' }, 'date', ['2024-01-15']],
  [{ a: ['2024年1月15日', '2024. 02. 03.'] }, {}, 'date', ['2024-01-15', '2024-02-03']],
  [{ a: ['1037-02', '1041-11'] }, {}, 'text (1037-02 is not a month)'],
  [{ a: ['2037-02', '1999-05', '4410-07'] }, {}, 'text (4410-07 is not a month)'],
  [{ a: ['1850-01', '2024-12'] }, {}, 'date', ['1850-01', '2024-12']],
  [
    { a: ['3.10', '3.1', '3.9', '2.7'] },
    {},
    'text (3.10 and 3.1 may be versions or codes)',
    ['2.7', '3.1', '3.9', '3.10'],
  ],
  [{ a: [3.1, '3.10'] }, {}, 'text (3.1 and 3.10 may be versions or codes)', ['3.1', '3.10']],
  [{ a: ['3.9', '3.10', '3.11'] }, {}, 'text (3.9 and 3.10 may be versions or codes)', ['3.9', '3.10', '3.11']],
  [{ a: ['12E3', '12000'] }, {}, 'text (12000 and 12E3 may be versions or codes)', ['12E3', '12000']],
  [{ a: ['3.10', '3.1'] }, { columns: [{ name: 'a', total: 'sum' }] }, 'number', [3.1]],
  [{ a: ['$5.00', '$5', '$3.1', '$3.10'] }, {}, 'number in $', [3.1, 5]],
  [{ a: ['12.5', '12.50', '9.99', '3'] }, {}, 'number', [3, 9.99, 12.5]],
  [{ a: ['4', '4.0', '4.5'] }, {}, 'number', [4, 4.5]],
  [{ a: ['1.2E+04', '12000'] }, {}, 'number', [12_000]],
  [{ a: ['3.3333333333333333', '2.5000000000000000', '2.5'] }, {}, 'number', [2.5, 10 / 3]],
  [{ a: ['12345678901234567890'] }, {}, 'text (12345678901234567890 has more digits than a number can hold)'],
  [{ a: ['1', '1', '1', 'A', 'A', 'B', 'C'] }, {}, 'text'],
  [
    { a: ['45.00 DR', '1,200.00CR', 'Dr 5.00', '3.00'] },
    {},
    'number (DR is read as negative and CR as positive)',
    [-45, -5, 3, 1_200],
  ],
  [
    { a: ['£45.00', '£20.00 CR'] },
    {},
    'number in £ (CR is read as negative and an amount with no sign as positive)',
    [-20, 45],
  ],
  [{ a: ['12,- €', '3,50 €-', '1.200,00- €'] }, {}, 'number in € (decimal comma)', [-1_200, -3.5, 12]],
  [{ a: ['PHP 1,200.50', '7 PHP'] }, {}, 'number in PHP', [7, 1_200.5]],
  [{ a: ['Rs.1,20,000', 'Rs 5.50'] }, {}, 'number in Rs.', [5.5, 120_000]],
  [{ a: ['PHP 8', 'CR1234', 'RM101', 'ABC 1.50'] }, {}, 'text'],
])('%j from %j is %s', async (columns, origin, type, groups) => {
  const ask = await asker(tableOf(columns, origin));
  expect(ask.types[0]).toBe(type);
  if (groups) expect((await ask({ groupBy: ['a'] })).rows.flat()).toEqual(groups);
});

test.each([
  [['£45.00', '£20.00 CR'], {}, '20.00 CR', '£20.00 CR'],
  [['1. März 2024', '2. Mai 2024'], { locale: 'de' }, '2. Mai 2024', '2. Mai 2024'],
  [['15.01.24', '16.01.24'], {}, '16.01.24', '16.01.24'],
  [['3.1', '3.10'], {}, '3.10', '3.10'],
])('a filter reads its value as the cells %j are read', async (a, origin, value, found) => {
  const ask = await asker(tableOf({ a }, origin));
  expect((await ask({ filters: [{ column: 'a', op: '=', value }] })).rows).toEqual([[found]]);
});

test('a search finds numerals as they were written', async () => {
  expect((await (await asker(tableOf({ a: ['12,50', '7,25'] })))({ search: '2,50' })).rows).toEqual([['12,50']]);
});

test.each([
  ['text', (day) => day.toISOString().slice(0, 10), String],
  ['JSON numbers', (day) => day.toLocaleDateString('de', { timeZone: 'UTC' }), Number],
])('thousands of dates with some numbers among them, as %s, are dates', async (_, writeDay, writeNumber) => {
  const days = many(3_000, (row) => writeDay(new Date(Date.UTC(2024, 0, 1 + (row % 30)))));
  const numbers = many(60, (row) => writeNumber(45_000 + row));
  for (const a of [days.concat(numbers), numbers.concat(days)]) {
    const { total, notes } = await (await asker(tableOf({ a })))({
      filters: [{ column: 'a', op: '=', value: '2024-01-02' }],
    });
    expect([total, notes]).toEqual([100, ['Skipped 60 cells of "a" that are not a date (such as 45000).']]);
  }
});

test('a type does not depend on the order of the rows', async () => {
  const cell = fc.constantFrom(
    '1',
    '2.5',
    '2.50',
    '1.250',
    '1,250',
    '2,5',
    '3.10',
    '3.1',
    '',
    'TBD',
    '007',
    1.125,
    '2024-01-15',
  );
  const factsOf = async (a) => {
    const ask = await asker(tableOf({ a }));
    return [ask.types[0].split(' ')[0], (await ask({ groupBy: ['a'] })).rows];
  };
  const property = fc.asyncProperty(fc.array(cell, { minLength: 1, maxLength: 6 }), async (cells) => {
    expect(await factsOf(cells.toReversed())).toEqual(await factsOf(cells));
  });
  await fc.assert(property, { seed: 5, numRuns: rounds(400) });
});

test("a chart's fields settle one another, and what they leave open is said of its marks too", async () => {
  const chartOf = (data) =>
    RichContent.chart({ data, mark: 'bar', encoding: { x: { field: 'k' }, y: { field: 'a', aggregate: 'sum' } } });
  const values = THOUSANDS.map((a) => ({ k: 'x', a }));
  expect(await drawnRows(chartOf({ values: values.map((each) => ({ ...each, b: '2,5' })) }))).toEqual([['x', 15_500]]);
  const delimited = chartOf({ values: 'k;a\nx;1.000\nx;2.500', format: { type: 'dsv', delimiter: ';' } });
  expect([await drawnRows(delimited), (await (await asker(delimited))(SUM)).rows]).toEqual([[['x', 3_500]], [[3_500]]]);
  const doubt = 'In "a", 1.000 is read as 1 and may mean 1000.';
  expect(await summarize(chartOf({ values }), 2_000)).toContain(doubt);
  expect((await (await rootOf(chartOf({ values })).drawn()).query({ offset: 0, limit: 1 })).notes).toEqual([doubt]);
});

test("a Chart.js chart's series settle one another", async () => {
  const datasets = [{ data: ['1.000'] }, { data: ['2,5'] }];
  const rows = await drawnRows(RichContent.chart({ type: 'bar', data: { labels: ['x'], datasets } }));
  expect(rows.map((row) => row.at(-1))).toEqual([1_000, 2.5]);
});

test.each([
  ['de-DE', 'Europe/Berlin'],
  ['en-GB', 'Pacific/Auckland'],
  ['en-US', 'America/Los_Angeles'],
  ['fr-FR', 'Asia/Kathmandu'],
  ['pt-BR', 'America/Sao_Paulo'],
])('a table with the locale %s and named months gives the answers of DuckDB in %s', async (locale, timeZone) => {
  const rows = randomRows(200, locale.charCodeAt(3));
  const written = rows.map(([id, amount, name, day, ...rest]) => [
    id,
    amount?.toLocaleString(locale, { minimumFractionDigits: 3 }),
    name,
    day && new Date(day).toLocaleDateString(locale, { timeZone: 'UTC', dateStyle: id % 2 ? 'long' : 'full' }),
    ...rest,
  ]);
  const ask = await asker(RichContent.table(HEADERS, written, { locale }), { timeZone });
  // A search would find the letters of the months, which DuckDB's dates do not have.
  const askPlain = await asker(RichContent.table(HEADERS, rows), { timeZone });
  const askEither = (question) => (question.search ? askPlain : ask)(question);
  await agreesWithDuckDb(rows, timeZone, askEither, { seed: locale.charCodeAt(4), runs: rounds(60) });
});

test.each(['xx', 'de_DE', 7])('the locale %j is refused', (locale) => {
  expect(() => RichContent.table([{ a: 1 }], { locale })).toThrow('expected a locale that Intl knows, such as "de-DE"');
});
