// A filter or a search keeps in a database the rows that it keeps of the same table in memory.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTable, openTable } from '../../test/support/engines/tables.ts';
import { runNow } from '../base/work.ts';
import { MemorySource } from '../data/memory/memory-source.ts';
import { readQuery } from '../data/read-query.ts';
import { PLACEHOLDERS } from '../data/values/text.ts';
import { valueWriter } from '../data/values/write.ts';
import { filtersFrom } from '../kinds/table/view/filter-text.ts';
import { duckdb } from './dialects/duckdb.ts';
import { mysql } from './dialects/mysql.ts';
import { postgres } from './dialects/postgres.ts';
import { sqlite } from './dialects/sqlite.ts';
import { trino } from './dialects/trino.ts';
import { storedField } from './field.ts';
import { list, numbered, raw, render, sql } from './fragment.ts';
import { NumberText } from './number-text.ts';

const ORDERS = ['<', '<=', '>', '>=', '=', '!='];
const timeZone = 'America/Los_Angeles';

// biome-ignore format: each line is one sort of number
const AMOUNTS = [
  0, 12, -7, 0.5, 791.9, -0.05, 1250, 12500.75, -1250000.75, 999.995, 1.005, 0.285, 0.125,
  0.00000123, -0.0000456, 0.000001, 1.23e-7, -4e-12, 2.5e-100, 1e15, 123456789012345.6, 1e21, -1.5e25, 7.25e200,
  0.1 + 0.2, 3 * 19.99, 0.1 * 3 * 10, 2 / 3, -200 / 7, 1 / 7000, 1 / 3e9, 2 - 1 / 3e5, 0.3 + 1 / 7e5, 1e9 / 7,
];
const PRICES = AMOUNTS.filter((amount) => Math.abs(amount) < 1e15);

export function paritySuite(engine, runs) {
  /** A column `x` of these cells in the database and in memory. `declared` is what the author says about it. */
  async function twins(stored, cells, declared = {}) {
    const rows = [...cells, null].map((cell, id) => [cell, id]);
    const name = await createTable(engine, { x: stored, id: 'integer' }, rows);
    const columns = [
      { name: 'x', ...declared },
      { name: 'id', hidden: true },
    ];
    const table = await openTable(engine, `select * from ${name} order by id`, { columns, timeZone });
    const { type, ...display } = declared;
    const grid = { headers: ['x', 'id'], rows, types: [type], displays: [display, { hidden: true }] };
    const memory = runNow(MemorySource.of(grid, { zones: { timeZone } }));
    const answerOf = (source, question) => source.query(readQuery(question, source.columns, 1_000));
    const kept = async (source, question) => (await answerOf(source, question)).rows.map((row) => cells[row.cells[1]]);
    async function agree(question) {
      const found = await kept(table, question);
      expect(found, JSON.stringify(question)).toEqual(await kept(memory, question));
      return found;
    }
    return { table, memory, agree, kept: (question) => kept(table, question) };
  }
  const where = (op, value, locale) => ({ filters: [{ column: 'x', op, value }], locale });

  /** Each text, and some pieces of each, as a search and as the start of a cell. */
  async function searchAlike({ agree }, texts, locale, isFair = (_piece) => true) {
    const pieces = fc
      .tuple(fc.constantFrom(...texts), fc.nat(), fc.integer({ min: 1, max: 7 }))
      .map(([text, start, length]) => text.substr(start % text.length, length).trim());
    const some = runs < 100 ? fc.sample(fc.constantFrom(...texts), { seed: 2, numRuns: 5 }) : texts;
    for (const search of some.filter(isFair)) expect(await agree({ search, locale }), search).not.toEqual([]);
    for (const [index, piece] of fc.sample(pieces, { seed: 3, numRuns: runs / 3 }).entries()) {
      if (piece && isFair(piece))
        await agree(index % 4 ? { search: piece, locale } : where('starts with', piece, locale));
    }
  }

  test.each([{}, { type: 'text' }])('a range typed over zip codes keeps them, declared as %j', async (declared) => {
    const zips = Array.from({ length: 200 }, (_, index) => `0${2070 + index}`);
    const { table, agree } = await twins('text', [...zips, '94105', '2150', ' 02150 ', ''], declared);
    const { filters } = filtersFrom('02100..02199', { ...table.columns[0], index: 0 });
    const question = { filters: filters.map((filter) => ({ ...filter, column: 'x' })), locale: 'en-US' };
    expect(await agree(question)).toHaveLength(102);
    expect((await table.answer(question)).notes).toEqual([]);
  });

  test.each([
    [
      'codes and long ids',
      {},
      ['007', '7', '7.0', '0', '-12', '-012.50', '0.05', '100', 'TBD', '9007199254740992', '9007199254740993'],
      ['7', 7.5, '-12.5', '0', '0.050', '9007199254740992', '9007199254740993'],
    ],
    [
      'digits past a double',
      {},
      [
        '1'.repeat(45),
        `${'1'.repeat(44)}2`,
        `-${'1'.repeat(45)}`,
        `-${'1'.repeat(44)}2`,
        '9'.repeat(20),
        `1${'0'.repeat(20)}`,
      ],
      ['1'.repeat(45), `-${'1'.repeat(45)}`, '9'.repeat(20)],
    ],
    [
      'declared text',
      { type: 'text' },
      ['9', '10', '010', '10a', '1.9', '1.10', '1.10.2', '-3', '-20', '#4', '_5', 'Zoe', '0', ''],
      [10, '1.9', '1.10', '-3', '0'],
    ],
    ['versions', {}, ['1.9.0', '1.10.0', '1.10.2', '1.10', '2.0.0', '10.0.0.2', '9.1.1.1'], ['1.10.0', '10.0.0.2']],
    ['declared numbers', { type: 'number' }, ['007', '7', '010', '-02.5', '9', 'TBD'], [7, '010', -2.5]],
  ])('text with %s is compared alike', async (_, declared, cells, values) => {
    const { agree } = await twins('text', cells, declared);
    for (const value of values) for (const op of ORDERS) await agree(where(op, value));
  });

  test.each([{}, { type: 'text' }])(
    'groups of text are compared as its cells are, declared as %j',
    async (declared) => {
      const { table, memory } = await twins('text', ['02100', '9', '9', '94105', 'TBD'], declared);
      const question = {
        groupBy: ['x'],
        aggregate: [{ op: 'count' }],
        having: [{ column: 'x', op: '<', value: '02199' }],
      };
      const [answer, expected] = await Promise.all(
        [table, memory].map((each) => each.query(readQuery(question, each.columns, 9))),
      );
      expect(answer.rows.map(({ cells }) => cells).sort()).toEqual([
        ['02100', 1],
        ['9', 2],
      ]);
      const skipped = ({ notes }) => notes.filter((note) => note.startsWith('Skipped 1 cell of "x"')).length;
      expect([answer.total, skipped(answer)]).toEqual([expected.total, skipped(expected)]);
    },
  );

  /** The rows and the notes of an answer, or its error. Which skipped cell is the example is up to the source. */
  const outcomeOf = (source, query) =>
    source.query({ ...query, offset: 0, limit: 1_000 }).then(
      ({ rows, notes }) => ({
        rows: rows.map(({ cells }) => cells.at(-1)),
        notes: notes.map((note) => note.replace(/\(such as .*\)|such as ".*" does/s, '')).sort(),
      }),
      ({ message }) => message,
    );
  const UNTIDY = [...PLACEHOLDERS, 'N/A', ' NULL ', '-', '------', '', ' ', '\t', '\u00a0\r\n', 'NaN', 'ask', 'TBD\n'];

  test.each([
    ['numbers', { type: 'number' }, ['10', '20', '-2.5'], [10, '20', '1,200']],
    ['dates', { type: 'date' }, ['2024-03-15', '9999-12-31'], ['2024-03', '9999-12']],
    ['booleans', { type: 'boolean' }, ['true', 'no'], [true, 'N']],
    ['text', {}, ['ana', 'Nanette', 'emma', 'zed', 'Jo', '[]', '7', '+8', '.5', '9.'], [true, 7, '1,200', '$5']],
  ])('among %s, untidy cells give the same rows, notes and errors', async (_, declared, cells, values) => {
    const { table, memory } = await twins('text', [...cells, ...UNTIDY], declared);
    const agree = async (query) =>
      expect(await outcomeOf(table, query), JSON.stringify(query)).toEqual(await outcomeOf(memory, query));
    for (const op of ['empty', 'not empty']) await agree({ filters: [{ column: 0, op, values: [] }] });
    for (const value of [...values, 'tbd', 'n/a', '?', 'nan', 'nowhere', '']) {
      // Each database has an order of its own for words.
      const isOrdered = declared.type || values.slice(1).includes(value);
      for (const op of ['=', '!=', 'exactly', ...(isOrdered ? ['>'] : [])]) {
        await agree({ filters: [{ column: 0, op, values: [value] }] });
      }
    }
    const first = { column: 0, op: '=', values: values.slice(1, 2) };
    await agree({ where: { or: [first, { column: 1, op: '<', values: [2] }] } });
    await agree({ where: { not: first } });
    await agree({ computed: [{ name: 'copy', expression: { column: 0 } }] });
    const aggregates = [{ op: 'count', name: 'count' }];
    await agree({ grouping: { keys: [], aggregates: [{ ...aggregates[0], column: 0 }], having: [] } });
    for (const value of ['', 'nowhere']) {
      const having = [{ column: 0, op: 'exactly', values: [value] }];
      // A database looks for groups that are written alike only on the page, and text has some here.
      if (declared.type) await agree({ grouping: { keys: [{ column: 0, name: 'x' }], aggregates, having } });
    }
  });

  test('of 10, 20, ?, — and N/A, three are empty', async () => {
    const { agree } = await twins('text', ['10', '20', '?', '—', 'N/A'], { type: 'number' });
    expect(await agree(where('empty'))).toEqual(['?', '—', 'N/A', undefined]);
  });

  test("an answer says when words were compared in the database's order", async () => {
    const { table } = await twins('text', ['frame2', 'frame10']);
    expect((await table.answer(where('>', 'frame3'))).notes).toEqual([expect.stringContaining("database's order")]);
  });

  test('whole numbers past a double are told apart', async () => {
    const ids = ['999999999999999999', '1000000000000000000', '1000000000000000001', '-9223372036854775808'];
    const { agree, kept } = await twins('bigint', ids);
    for (const value of ids.slice(1)) for (const op of ORDERS) await agree(where(op, value));
    for (const search of [...ids, '0001', '-9']) await agree({ search, locale: 'en-US' });
    expect(await kept(where('=', '1,000,000,000,000,000,001'))).toEqual([ids[2]]);
  });

  test.each([undefined, 'en-US'])('numbers of every size are compared alike, in the locale %s', async (locale) => {
    const { agree } = await twins('double', AMOUNTS);
    const values = [0, 3, 0.3, 59.97, 0.6667, -28.5714, 0.0001429, 0.00000123, '1.23e-7', '3.333e-10', '1e21', '1,250'];
    for (const value of values) for (const op of ['<=', '>', '=', '!=']) await agree(where(op, value, locale));
    await agree(where('in', values, locale));
  });

  test.each([
    ['double', undefined],
    ['double', 'en-US'],
    ['double', 'de-DE'],
    ['double', 'sv-SE'],
    ['decimal(24, 8)', 'en-US'],
    ['integer', 'fr-FR'],
  ])('a %s is found as it is drawn in the locale %s', async (type, locale) => {
    const whole = PRICES.filter((amount) => Number.isInteger(amount));
    const cells = { double: AMOUNTS, integer: whole }[type] ?? PRICES.slice(0, 16);
    const both = await twins(type, cells);
    const [drawn, inMemory] = [both.table, both.memory].map(({ columns }) =>
      cells.map(valueWriter(columns[0], locale ?? 'en-US')),
    );
    for (const [index, search] of drawn.entries()) expect(await both.kept({ search, locale })).toContain(cells[index]);
    // A table in memory has seen all its cells, so it may draw more zeros at their end, and separators.
    const isFair = (piece) => !/0$/.test(piece);
    await searchAlike(both, drawn, locale, isFair);
    await searchAlike(both, inMemory, locale, (piece) => isFair(piece) && inMemory.includes(piece));
  });

  test('the database writes random numbers of every size as they are drawn', async () => {
    const size = fc.oneof(fc.integer({ min: -7, max: 10 }), fc.integer({ min: -300, max: -7 }));
    const number = fc
      .tuple(fc.integer({ min: 1e6, max: 2e9 }), fc.constantFrom(1, 3, 4, 6, 9, 12, 17), size, fc.constantFrom('', '-'))
      .map(([seed, digits, power, sign]) =>
        Number(`${sign}${(1 + 9 * Math.sin(seed) ** 2).toFixed(digits - 1)}e${power}`),
      );
    const name = await createTable(
      engine,
      { x: 'double' },
      fc.sample(number, { seed: 4, numRuns: 10 * runs }).map((x) => [x]),
    );
    const dialect = { duckdb, mysql, postgres, sqlite, trino }[engine.dialect];
    const field = storedField('x', raw('t.x'), { storage: 'double' }, undefined, dialect, timeZone);
    const texts = [dialect.writeNumber(field.plain), new NumberText(field, dialect).drawn];
    const query = render(sql`select ${list(numbered('v', texts))} from ${raw(name)} t`, dialect.syntax.placeholder);
    const rows = await engine.plainRun(query.sql, query.params);
    const write = valueWriter(field.info, 'en-US');
    expect(rows.map(({ v0, v1 }) => `${v0} is ${v1}`)).toEqual(rows.map(({ v0 }) => `${v0} is ${write(Number(v0))}`));
  });

  test.each([
    [{ style: 'currency', currency: 'USD' }, 'en-US'],
    [{ style: 'currency', currency: 'USD', currencySign: 'accounting' }, undefined],
    [{ style: 'currency', currency: 'EUR' }, 'de-AT'],
    [{ style: 'currency', currency: 'EUR' }, 'fr-FR'],
    [{ style: 'currency', currency: 'INR', maximumFractionDigits: 0 }, 'en-IN'],
    [{ style: 'percent' }, 'en-US'],
    [{ style: 'percent', maximumFractionDigits: 1, signDisplay: 'always' }, 'de-DE'],
    [{ style: 'unit', unit: 'kilometer' }, 'de-CH'],
    [{ minimumFractionDigits: 1 }, 'ar-EG'],
  ])('a number is found under the format %j in the locale %s', async (format, locale) => {
    const cells = PRICES.filter((amount) => Math.abs(amount) < 1e10);
    const both = await twins('double', cells, { format });
    await searchAlike(both, cells.map(valueWriter(both.table.columns[0], locale ?? 'en-US')), locale);
    expect((await both.table.answer({ search: '1', locale })).notes).toEqual([]);
  });

  const CLOCKS = ['2024-03-15T09:30:00', '2023-12-01T23:05:10.500', '2024-05-31T00:00:05', '1999-10-20T12:00:00.123'];

  test('a time is found as it is drawn, and not by the zeros that a database pads it with', async () => {
    const both = await twins('clock', CLOCKS);
    await searchAlike(both, CLOCKS, 'en-US', (piece) => /\d/.test(piece));
    for (const search of ['0.00', '000', '.500', '5.0']) await both.agree({ search, locale: 'en-US' });
  });

  test.each([
    ['date', { dateStyle: 'medium' }, 'en-US'],
    ['date', { dateStyle: 'short' }, 'ar-EG'],
    ['clock', { dateStyle: 'short', timeStyle: 'medium' }, undefined],
    ['clock', { dateStyle: 'long', timeStyle: 'short' }, 'ja-JP'],
    [engine.dialect === 'mysql' ? 'clock' : 'instant', { dateStyle: 'full', timeStyle: 'short' }, 'de-DE'],
  ])('a %s is found under the format %j in the locale %s', async (type, format, locale) => {
    const cells = CLOCKS.map((clock) => ({ date: clock.slice(0, 10), clock, instant: `${clock}Z` })[type]);
    const both = await twins(type, cells, { format });
    const times = CLOCKS.map((clock) => Date.parse(type === 'date' ? clock.slice(0, 10) : `${clock}Z`));
    const texts = times.map(valueWriter(both.table.columns[0], locale ?? 'en-US'));
    await searchAlike(both, [...texts, '2024-03'], locale, (piece) => /[\p{L}\p{Nd}]/u.test(piece));
  });

  test.skipIf(engine.dialect === 'mysql')('an instant is found with the offset that it is drawn with', async () => {
    const { agree } = await twins('instant', ['2024-07-01T22:30:00.000Z', '2024-01-01T22:30:00.000Z']);
    expect(await agree({ search: '2024-07-01T15:30:00-07:00', locale: 'en-US' })).toHaveLength(1);
  });

  test.each([
    ['double', 1200.5, { notation: 'compact' }, '1200.5'],
    ['date', '2024-03-15', { calendar: 'hebrew' }, '2024-03-15'],
  ])('an answer says when a %s was searched without its format', async (type, cell, format, search) => {
    const { table } = await twins(type, [cell], { format });
    const notes = [`"x" was searched without its format, as ${search}.`];
    expect(await table.answer({ search, locale: 'en-US' })).toMatchObject({ total: 1, notes });
  });

  test.skipIf(engine.dialect === 'sqlite')('a decimal past a double is found by all its digits', async () => {
    const cells = ['12345678901234567.89', '0.66666666666666666667'];
    const { kept } = await twins('decimal(38, 20)', cells);
    for (const search of cells) expect(await kept({ search, locale: 'en-US' })).toEqual([search]);
    expect(await kept({ search: '0.6667', locale: 'en-US' })).toEqual([]);
  });

  test('a table of 100 columns of numbers can be searched', async () => {
    const cells = Array.from({ length: 100 }, (_, index) => index + 0.25);
    const name = await createTable(
      engine,
      Object.fromEntries(cells.map((_, index) => [`c${index}`, index % 4 ? 'double' : 'decimal(12, 2)'])),
      [cells, []],
    );
    const table = await openTable(engine, `select * from ${name}`);
    expect((await table.answer({ search: '99.2', columns: ['c0'] })).total).toBe(1);
  });

  test('words are found whatever spaces and quotes the cell has', async () => {
    const cells = ['Main St\r\nBerlin, O’Neil', `Main${' '.repeat(40)}St\u00a0Berlin, O'Neil`, 'Other'];
    const { agree } = await twins('text', cells);
    for (const search of ['main st berlin', "o'neil", 'o’neil']) expect(await agree({ search })).toHaveLength(2);
  });
}
