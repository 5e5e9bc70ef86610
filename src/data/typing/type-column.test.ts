import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { asker } from '../../../test/support/content.ts';
import { agreesWithDuckDb, HEADERS, randomRows } from '../../../test/support/judge.ts';
import { rounds } from '../../../test/support/thorough.ts';

/** One column, named `a`. */
async function column(cells, { type, ...zones } = {}) {
  const table = RichContent.table(
    ['a'],
    cells.map((cell) => [cell]),
    { columns: [{ name: 'a', type }] },
  );
  const ask = await asker(table, { timeZone: 'UTC', ...zones });
  const flat = async (question) => (await ask(question)).rows.flat();
  return {
    type: ask.types[0],
    ask,
    flat,
    where: (op, value) => flat({ filters: [{ column: 'a', op, value }] }),
    /** Each cell's value, as it is compared. */
    values: () =>
      Promise.all(
        cells.map(async (_, row) => {
          const numbered = RichContent.table(['row', 'a'], [...cells.entries()], { columns: [{ name: 'a', type }] });
          const filters = [{ column: 'row', op: '=', value: row }];
          return (await (await asker(numbered, { timeZone: 'UTC', ...zones }))({ filters, groupBy: ['a'] })).rows[0][0];
        }),
      ),
  };
}

test.each([
  [
    'number',
    ['1,200.50', '-3', '.5', '1e3', ' 7 ', '5.', '1,20,000', '−2', '70-'],
    [1200.5, -3, 0.5, 1000, 7, 5, 120000, -2, -70],
  ],
  ['number', ['1,200', '1.200', "1'000", '1\u202f000', '0.5'], [1200, 1.2, 1000, 1000, 0.5]],
  ['number in $', ['(5.00)', '$-70.00', '-$70', '($1,000)', '$(2)', '$ 3', 4], [-5, -70, -70, -1000, -2, 3, 4]],
  [
    'number in € (decimal comma)',
    ['1.200,50 €', '1.200 €', '-0,5\u00a0€', '(3,00 €)', 1.25],
    [1200.5, 1200, -0.5, -3, 1.25],
  ],
  ['number (decimal comma)', ['1,200', '0,500'], [1.2, 0.5]],
  ['number in %', ['12%', '-3.1 %', 0], [12, -3.1, 0]],
  ['number in CHF', ["CHF 1'200.50", '3 CHF'], [1200.5, 3]],
  [
    'number',
    [1, 'N/A', '-', '', ' ', 'null', '#N/A', NaN, -Infinity, 'TBD'],
    [1, ...Array(7).fill(null), '-Infinity', 'TBD'],
  ],
  ['number', [5, 'TBD', 'TBD'], [5, 'TBD', 'TBD']],
  ['number', ['2024-01-01', 1.5, 2], ['2024-01-01', 1.5, 2]],
  ['number', ['0.30000000000000004', '1250.000000000000000000'], [0.30000000000000004, 1250]],
  ['text (02134 has a leading zero)', ['94105', '02134', 10001], ['94105', '02134', '10001']],
  ['text (9007199254740993 has more digits than a number can hold)', [1n, 2n ** 53n + 1n], ['1', '9007199254740993']],
  ['text (it mixes $ and €)', ['$5', '€5']],
  ['text (it mixes % and plain numbers)', ['12%', 0.5]],
  ['text (1,200.50 and 1.200,50 follow different conventions)', ['1,200.50', '1.200,50']],
  ['text (1.9.1 is a version or an address)', ['1.9', '1.10', '1.9.1']],
  ['text (192.168.100.200 is a version or an address)', ['192.168.100.200']],
  ['text (+4915112345678 is a telephone number)', ['+4915112345678']],
  ['text', ['Brazil', 'Alien', '1984', 'N/A'], ['Brazil', 'Alien', '1984', 'N/A']],
  ['text', ['5 kg', '10k', '(5', '--5']],
  [
    'date',
    [
      '2024-01-15',
      '2024/1/5',
      'Feb 3, 2025',
      '3 February 2025',
      '03-Feb-2025',
      'Monday, January 15th, 2024',
      '0000-00-00',
    ],
    ['2024-01-15', '2024-01-05', '2025-02-03', '2025-02-03', '2025-02-03', '2024-01-15', null],
  ],
  ['date (month first)', ['01/15/2024', '01/02/2026'], ['2024-01-15', '2026-01-02']],
  ['date (day first)', ['15/01/2024', '01/02/2026'], ['2024-01-15', '2026-02-01']],
  ['date', ['01.02.2026'], ['2026-02-01']],
  ['date (month first)', ['03/25/2024', '04/02/2024', '01.04.2024'], ['2024-03-25', '2024-04-02', '2024-04-01']],
  ['text (04/01/2024 may have the day or the month first)', ['25.03.2024', '04/01/2024']],
  ['text (03.25.2024 has dots but not the day first)', ['01.02.2024', '03.25.2024']],
  ['number in EUR', ['10 EUR', '€20'], [10, 20]],
  ['number in € (1.200 € is read as 1.2 and may mean 1200)', ['1.200 €', '950 €'], [1.2, 950]],
  ['number in $', ['$3.459', '$3.5'], [3.459, 3.5]],
  ['date', ['2024-01-15 00:00:00', '2024-02-30', '2024-03'], ['2024-01-15', '2024-02-30', '2024-03']],
  [
    'datetime (month first)',
    ['1/15/2024 12:05 AM', '1/15/2024, 3:04:05 pm'],
    ['2024-01-15T00:05:00', '2024-01-15T15:04:05'],
  ],
  [
    'datetime in UTC',
    ['2024-01-15 10:00:00.123456+01', 'Fri, 02 Jan 2026 00:00:00 GMT'],
    ['2024-01-15T09:00:00.123456Z', '2026-01-02T00:00:00Z'],
  ],
  ['datetime in UTC', ['31/Mar/2024:00:30:00 +0100'], ['2024-03-30T23:30:00Z']],
  ['datetime in UTC (some of its times name no zone, and are read in UTC)', ['2024-01-15 10:00', '2024-01-15T11:00Z']],
  ['text (01/02/2026 may have the day or the month first)', ['01/02/2026', '03/03/2026']],
  ['text (01/15/2024 and 15/01/2024 follow different conventions)', ['01/15/2024', '15/01/2024']],
  ['text (2012-13 is not a month)', ['2010-11', '2011-12', '2012-13']],
  ['boolean', [true, 'FALSE', 'N/A'], [true, false, null]],
  ['all empty', [null, '']],
])('%s: %s', async (type, cells, values) => {
  const made = await column(cells);
  expect(made.type).toBe(type);
  if (values) expect(await made.values()).toEqual(values);
});

test.each([
  ['text', [94105, '2024-01-15'], 'text', ['94105', '2024-01-15']],
  ['number', ['007', '3.3333333333333333'], 'number', [7, 10 / 3]],
  ['boolean', [0, 1, 'yes', 2], 'boolean', [false, true, true, '2']],
  [
    'date',
    ['1/15/24', '2024-01-15T23:30:00-08:00'],
    'date (month first; years of two digits are taken to be from 1969 to 2068, so 1/15/24 is 2024-01-15)',
    ['2024-01-15', '2024-01-16'],
  ],
  ['datetime', ['Mar 31 00:30:00'], 'datetime (no cell reads as a date)', ['Mar 31 00:30:00']],
  ['date', ['20240301', 20241231], 'date', ['2024-03-01', '2024-12-31']],
  ['datetime', [1705312800], 'datetime in UTC', ['2024-01-15T10:00:00Z']],
  [
    'date',
    ['01/02/2026', '2026-01-05'],
    'date (01/02/2026 may have the day or the month first)',
    ['01/02/2026', '2026-01-05'],
  ],
  [
    'datetime',
    [1705312800000, '2024-01-15T00:00:00Z', 45306],
    'datetime in UTC',
    ['2024-01-15T10:00:00Z', '2024-01-15T00:00:00Z', '45306'],
  ],
])('declared %s: %j', async (type, cells, described, values) => {
  const made = await column(cells, { type });
  expect([made.type, await made.values()]).toEqual([described, values]);
});

test.each([
  ['numbers, however written', ['-Infinity', '$-70.00', '(5.00)', 0.5, '$9', 10, '1,200', '1e4']],
  ['dates, in any zone', ['Feb 3, 2025', '2026-01-01', '2026-01-01 00:30', 'Fri, 02 Jan 2026 00:00:00 GMT']],
  ['text, naturally', ['Apple', 'éclair', 'frame2', 'Frame003', 'frame10', 'frame10b', 'v1.9.0', 'v1.10.0', 'zebra']],
  [
    'long numbers, exactly',
    ['-9007199254740993', '-3.5', '-3.25', '3.25', '3.5', '9007199254740992', '9007199254740993'],
  ],
  ['versions', ['1.9', '1.9.1', '1.10']],
])('it sorts %s, with empty cells last', async (_, sorted) => {
  const { flat } = await column([null, ...sorted.toReversed(), '']);
  expect(await flat({ sort: { column: 'a' } })).toEqual([...sorted, null, '']);
  expect(await flat({ sort: { column: 'a', descending: true } })).toEqual([...sorted.toReversed(), null, '']);
});

describe('among numbers', () => {
  const cells = ['N/A', 9, 'TBD', '1,200', 20, 'ask'];

  test('words and placeholders never sort above the largest', async () => {
    const sorted = await (await column(cells)).flat({ sort: { column: 'a', descending: true } });
    expect(sorted).toEqual(['1,200', 20, 9, 'TBD', 'ask', 'N/A']);
  });

  test('comparisons and figures skip the words, and say so', async () => {
    const { ask } = await column(cells);
    const notes = ['Skipped 2 cells of "a" that are not a number (such as TBD).'];
    expect(await ask({ filters: [{ column: 'a', op: '>', value: 10 }] })).toMatchObject({
      rows: [['1,200'], [20]],
      notes,
    });
    const aggregate = ['sum', 'max', 'count', 'distinct'].map((op) => ({ op, column: 'a' }));
    expect(await ask({ aggregate })).toMatchObject({ rows: [[1229, 1200, 3, 3]], notes });
  });

  test('only the words in rows that pass the other filters count as skipped', async () => {
    const ask = await asker(
      RichContent.table(
        ['team', 'n'],
        [
          ['a', 1],
          ['a', 'TBD'],
          ['b', 2],
          ['b', 'TBD'],
          ['c', 3],
        ],
      ),
    );
    const notesFor = async (team) =>
      (
        await ask({
          filters: [
            { column: 'n', op: '>', value: 0 },
            { column: 'team', op: '=', value: team },
          ],
        })
      ).notes;
    expect([await notesFor('a'), await notesFor('c')]).toEqual([
      ['Skipped 1 cell of "n" that is not a number (TBD).'],
      [],
    ]);
  });

  test('a word can be asked for, if some cell has it', async () => {
    const { where } = await column(cells);
    expect([await where('in', ['tbd', 1200]), await where('empty')]).toEqual([['TBD', '1,200'], ['N/A']]);
    await expect(where('=', 'soon')).rejects.toThrow('"a" is a number column, and "soon" does not fit it.');
  });
});

test.each([
  [['02134', '2134'], '=', 2134, ['2134']],
  [['02134', '2134'], '=', '02134', ['02134']],
  [['9007199254740992', '9007199254740993', 'none'], '>', '9007199254740992', ['9007199254740993']],
  [['1.200,50 €', '3,00 €'], '>', '1.000', ['1.200,50 €']],
  [['1.200,50 €', '3,00 €'], '=', 1200.5, ['1.200,50 €']],
  [['15/01/2024', '01/02/2024'], '=', '01/02/2024', ['01/02/2024']],
  [['15/01/2024', '01/02/2024'], '=', '2024-02', ['01/02/2024']],
  [
    ['Łódź', 'Straße', 'Jose\u0301', 'がっこう'],
    'in',
    ['LODZ', 'strasse', 'josé', 'かっこう'],
    ['Łódź', 'Straße', 'Jose\u0301'],
  ],
  [[48112, null, '1,200.5'], 'contains', '48,112', [48112]],
  [['Berlin', 'Berlin ', ' berlin', 'Bern'], '=', 'Berlin', ['Berlin', 'Berlin ', ' berlin']],
  [[' Berlin', 'Ober'], 'starts with', 'Ber', [' Berlin']],
  [['03/25/2024', '04/25/2024'], 'starts with', '2024-03', ['03/25/2024']],
  [[null, 'a'], 'contains', 'null', []],
  [[null, null], '>', 5, []],
])('in %j, %s %j', async (cells, op, value, expected) => {
  expect(await (await column(cells)).where(op, value)).toEqual(expected);
});

test.each([
  [['$5', '€7'], 6, '"a" is a text column (it mixes $ and €), so ">" cannot compare it with 6.'],
  [['01/02/2026'], '2026-01-15', 'may have the day or the month first), so ">" cannot compare'],
  [['01/02/2026'], 2025, 'may have the day or the month first), so ">" cannot compare'],
  [['$5'], '€4', 'Its unit is $.'],
  [['9007199254740993'], 2 ** 53, 'may have lost digits. Pass it as text.'],
])('in %j, > %j is refused', async (cells, value, message) => {
  await expect((await column(cells)).where('>', value)).rejects.toThrow(message);
});

test('true is refused for a column of words that has no such cell', async () => {
  await expect((await column(['Yes', 'No'])).where('=', true)).rejects.toThrow('true does not fit it. Pass text.');
});

const filtered = (op, value) => ({ filters: [{ column: 'a', op, value }] });
const figure = (op) => ({ aggregate: [{ op, column: 'a' }] });

test.each(
  [
    ['Read "1,200" as 1.2, with the column\'s decimal comma.', ['1.200 €', '1,5 €'], filtered('>', '1,200')],
    ['so 2024-04-01 was compared as text and not as a date', ['31 März 2024'], filtered('>=', '2024-04-01')],
    ['"a" has infinite cells', [1, Infinity, -Infinity], figure('mean')],
    ['Read the date in "03/04/2024" as 2024-04-03.', ['25/03/2024'], filtered('=', '03/04/2024')],
    [
      '2024-11-03 01:30 comes twice in America/Los_Angeles',
      ['2024-11-03T09:30:00Z'],
      filtered('=', '2024-11-03 01:30'),
    ],
    ['Skipped 1 cell of "a" that is not a number (TBD).', [1, 2, 'TBD'], filtered('=', 1)],
    ['"a" is a number column, though 1.200 € is read as 1.2 and may mean 1200.', ['1.200 €'], figure('sum')],
    ['"a" is a text column (it mixes $ and €), and is sorted as text.', ['$9', '€3'], figure('max')],
    ['though 1,200.50 and 12,50 follow different conventions', ['1,200.50', '12,50'], figure('sum'), 'number'],
    ['Skipped 1 cell of "a" that is not a date (01/02/2024).', ['01/02/2024'], filtered('=', 2024), 'date'],
    ['may have the day or the month first', ['01/02/2024'], { groupBy: [{ column: 'a', unit: 'month' }] }, 'date'],
    ['differ only in case, accents or spaces ("Bern" and "Bern ").', ['Bern', 'Rome', 'Bern '], { groupBy: ['a'] }],
  ].map(([note, cells, question, type]) => ({ note, cells, question, type })),
)('an answer says: $note', async ({ note, cells, question, type }) => {
  const { ask } = await column(cells, { type, timeZone: 'America/Los_Angeles' });
  expect((await ask(question)).notes.join(' ')).toContain(note);
});

test.each([
  [['$1,200', '$950'], { ...filtered('>', '1,000'), ...figure('sum') }],
  [['2024-11-03T09:30:00Z'], filtered('=', '2024-11-03 02:30')],
  [['2024-03-10T09:30:00Z'], filtered('=', '2024-03-10 02:30')],
  [['Bern', 'Rome', 'Bern'], { groupBy: ['a'] }],
])('on %j, the answer to %j has nothing to add', async (cells, question) => {
  const { ask } = await column(cells, { timeZone: 'America/Los_Angeles' });
  expect((await ask(question)).notes).toEqual([]);
});

describe('plain days from a driver', () => {
  test.each([
    ['Europe/Berlin', undefined, ['2024-01-14T23:00:00Z', '2024-06-30T22:00:00Z']],
    ['America/New_York', 'Europe/Berlin', ['2024-01-14T23:00:00Z', '2024-06-30T22:00:00Z']],
    ['America/Los_Angeles', undefined, ['2024-01-15T00:00:00Z', '2024-07-01T00:00:00Z']],
    ['Pacific/Kiritimati', undefined, ['2024-01-14T10:00:00Z', '2024-06-30T10:00:00Z']],
  ])('keep their day in %s, made in %s', async (timeZone, processTimeZone, instants) => {
    const dates = instants.map((instant) => new Date(instant));
    const { type, flat, where } = await column([...dates, null], { timeZone, processTimeZone });
    expect([type, await flat({})]).toEqual(['date', ['2024-01-15', '2024-07-01', null]]);
    for (const value of ['2024-07', dates[1]]) expect(await where('=', value)).toEqual(['2024-07-01']);
    expect(await flat({ search: '01-15' })).toEqual(['2024-01-15']);
  });

  test('even one that had no midnight', async () => {
    const { flat } = await column([new Date('2024-09-08T04:00:00Z')], { timeZone: 'America/Santiago' });
    expect(await flat({})).toEqual(['2024-09-08']);
  });
});

test('an instant keeps every digit that it was written with, and is compared to the microsecond', async () => {
  const { flat, where } = await column(['2024-03-31T00:30:00.123456789Z', '2024-03-31T00:30:00.123457Z'], {
    timeZone: 'Europe/Berlin',
  });
  const shown = ['2024-03-31T01:30:00.123456789+01:00', '2024-03-31T01:30:00.123457+01:00'];
  expect([await flat({}), await flat({ groupBy: ['a'] })]).toEqual([shown, shown]);
  for (const value of shown) expect(await where('=', value)).toEqual([value]);
});

test('an instant is shown and found by the clock of the zone, and a time with no zone as written', async () => {
  const cells = ['2024-03-31T23:30:00Z', '2024-04-01 05:00:00+02:00', '2024-03-31 23:30'];
  const { flat } = await column(cells, { timeZone: 'Europe/Berlin' });
  expect(await flat({})).toEqual(['2024-04-01T01:30:00+02:00', cells[1], cells[2]]);
  expect(await flat({ search: '2024-03-31' })).toEqual([cells[2]]);
});

test.each([
  ['de-DE', 'Europe/Berlin', { style: 'currency', currency: 'EUR' }],
  ['en-US', 'America/Los_Angeles', { style: 'currency', currency: 'USD', currencySign: 'accounting' }],
  ['en-IN', 'Asia/Kolkata', { style: 'currency', currency: 'INR' }],
  ['fr-FR', 'America/Santiago', { style: 'currency', currency: 'EUR', currencySign: 'accounting' }],
  ['de-CH', 'UTC', { style: 'currency', currency: 'CHF' }],
  ['sv-SE', 'Pacific/Auckland', { style: 'currency', currency: 'SEK' }],
  ['pt-BR', 'America/Sao_Paulo', { style: 'currency', currency: 'BRL' }],
])(
  'a table written as in %s, with no declared types, gives the answers of DuckDB in %s',
  async (locale, timeZone, money) => {
    const rows = randomRows(250, locale.charCodeAt(3));
    const written = rows.map(([id, amount, name, day, clock, instant, done]) => [
      String(id),
      amount?.toLocaleString(locale, money) ?? 'N/A',
      name ?? '',
      day ? new Date(day).toLocaleDateString(locale, { timeZone: 'UTC' }) : '-',
      clock?.replace('T', ' '),
      instant &&
        (id % 3 ? new Date(instant) : `${new Date(Date.parse(instant) - 12_600_000).toISOString().slice(0, 19)}-03:30`),
      done === null ? '' : String(done).toUpperCase(),
    ]);
    const ask = await asker(RichContent.table(HEADERS, written), { timeZone });
    const askWithIds = async (question) => {
      const answer = await ask(question);
      return question.columns ? { ...answer, rows: answer.rows.map(([id]) => [Number(id)]) } : answer;
    };
    await agreesWithDuckDb(rows, timeZone, askWithIds, { seed: locale.charCodeAt(4), runs: rounds(100) });
  },
);
