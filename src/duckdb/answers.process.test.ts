// What SQL sees of held results, and what its answers are, through the official client.
import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { duckdbEngine } from 'mcp-vitrine/duckdb';
import { sqlSource } from 'mcp-vitrine/sql';
import { afterAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { call, connect, handleOf, ROUTES, textOf } from '../../test/support/connect.ts';
import { startDuckdb } from '../../test/support/engines/duckdb.ts';
import { rowsIn } from '../../test/support/reads.ts';
import { answerIn, serveWithEngine } from '../../test/support/sql.ts';
import { SCENE_META_KEY } from '../protocol/view-protocol.ts';

const engine = duckdbEngine();
afterAll(() => engine.close());
const serve = (options) => serveWithEngine({ engine, ...options });

const ORDERS = [
  { id: '12345678901234567890', customer: 1, qty: 2, price: '$1,200.50', placed: '15/03/2024', status: 'paid' },
  { id: '12345678901234567891', customer: 2, qty: 3, price: 'N/A', placed: '03/04/2024', status: 'paid' },
  { id: '12345678901234567892', customer: 1, qty: 1, price: 'TBD', placed: '04/04/2024', status: '' },
  { id: '12345678901234567893', customer: 2, qty: 3, price: '$0.10', placed: '20/05/2024', status: 'open' },
  { id: '12345678901234567894', customer: 2, qty: 1, price: '$0.20', placed: '21/05/2024', status: 'open' },
  { id: '12345678901234567895', customer: 1, qty: 1, price: '$7.05', placed: '22/05/2024', status: 'open' },
];
const CUSTOMERS = [
  { customer: 1, state: 'CA', zip: '90210' },
  { customer: 2, state: 'MA', zip: '02134' },
];
const SKIPPED = 'Skipped 1 cell of "price" that is not a number (TBD).';

/** The view of what `vitrine_show_result` draws. */
async function drawn(client, request) {
  const result = await call(client, 'vitrine_show_result', request);
  expect(result.isError, textOf(result)).toBeUndefined();
  return result._meta[SCENE_META_KEY].root.view;
}

test.each(ROUTES)('over %s, one call joins two results', async (route) => {
  const { hold, ask } = await serve({ route });
  const tables = [{ name: 'customers', handle: `vitrine://results/${await hold(CUSTOMERS)}` }];
  const sql = 'select state, sum(qty * price) as revenue from t join customers using (customer) group by 1 order by 1';
  const { headers, lines, notes, handle } = await ask(await hold(ORDERS), sql, { tables });
  expect([headers, lines]).toEqual([
    ['state', 'revenue'],
    ['CA | 2408.05', 'MA | 0.5'],
  ]);
  expect(notes).toBe('Skipped 1 cell of "t.price" that is not a number (TBD).');
  expect(handle).toMatch(/^[\da-f]{32}$/);
});

test('without an engine, the tools do not offer sql, and say so if they get it', async () => {
  const vitrine = new Vitrine();
  vitrine.registerTool('orders', {}, () => RichContent.table(ORDERS));
  const client = await connect(vitrine);
  expect(JSON.stringify(await client.listTools())).not.toMatch(/sql/i);
  const result = await call(client, 'orders');
  expect(textOf(result)).not.toMatch(/sql/i);
  const refusal = await call(client, 'vitrine_read_result', { handle: handleOf(result), sql: 'from t' });
  expect(textOf(refusal)).toContain('This server does not answer SQL.');
  expect(() => new Vitrine({ sql: true })).toThrow('sql must be what duckdbEngine() gives');
  expect(() => duckdbEngine({ timeout: 5 })).toThrow('unknown key "timeout"');
});

describe('SQL sees the typed columns', () => {
  test('amounts, placeholders, day-first dates and long ids mean what they mean in the view', async () => {
    const { hold, ask } = await serve();
    const handle = await hold(ORDERS);
    expect((await ask(handle, 'select id, qty, price, placed, status is null from t limit 3')).lines).toEqual([
      '12345678901234567890 | 2 | 1200.5 | 2024-03-15 | false',
      '12345678901234567891 | 3 |  | 2024-04-03 | false',
      '12345678901234567892 | 1 |  | 2024-04-04 | true',
    ]);
    const types = await ask(handle, 'select column_type from (describe t)');
    expect(types.lines).toEqual(['VARCHAR', 'BIGINT', 'BIGINT', 'DECIMAL(14,2)', 'DATE', 'VARCHAR']);
    expect((await ask(handle, 'select qty from t where id = 12345678901234567891')).lines).toEqual(['3']);
  });

  test('money is exact, a median is not cut to cents, and a large product does not overflow', async () => {
    const { hold, ask } = await serve();
    const handle = await hold([
      { qty: 3, price: 19.99, paid: 59.97, large: 123456789.12 },
      { qty: 3, price: 0.1, paid: 0.1 + 0.2, large: 1.5 },
    ]);
    expect((await ask(handle, 'select count(*) from t where qty * price <> paid')).lines).toEqual(['0']);
    expect((await ask(handle, 'select median(price) from t')).lines).toEqual(['10.045']);
    const both = 'select count(*) filter (qty * price <> paid), quantile_cont(price, 0.99) from t';
    expect((await ask(handle, both)).lines).toEqual(['0 | 19.7911']);
    const [[square]] = (await ask(handle, 'select max(large * large) from t')).rows;
    expect(square).toBe('15241578779820150.3744');
    expect((await ask(handle, 'select max(large * large * large * large * large) from t')).notes).toContain(
      'as DOUBLE',
    );
    expect((await ask(handle, 'select sum(paid) / sum(qty - 3) is null from t')).lines).toEqual(['true']);
  });

  test.each([
    ['Europe/Berlin', ['2024-03-01 | 1', '2024-04-01 | 2'], '2024-04-01T00:30:00.000123+02:00'],
    ['America/St_Johns', ['2024-03-01 | 3'], '2024-03-31T20:00:00.000123-02:30'],
  ])('in %s, instants fall in the months in which groupBy has them', async (timeZone, months, shown) => {
    const { hold, ask, read } = await serve({ timeZone });
    const times = ['2024-03-31T22:30:00.000123Z', '2024-03-31T21:30:00Z', '2024-04-01T02:00:00Z'];
    const handle = await hold(times.map((time) => ({ time, clock: time.slice(0, 19) })));
    const answer = await ask(handle, "select date_trunc('month', time), count(*) from t group by 1 order by 1");
    expect([answer.lines, answer.notes]).toEqual([months, `Times are in ${timeZone}.`]);
    const grouped = await read({ handle, groupBy: [{ column: 'time', unit: 'month' }], aggregate: [{ op: 'count' }] });
    expect(grouped).toContain(months.join('\n').replaceAll('-01 |', ' |'));
    expect((await ask(handle, 'from t limit 1')).lines).toEqual([`${shown} | 2024-03-31T22:30:00`]);
  });

  test('any name and any text arrives whole', async () => {
    const { hold, ask } = await serve();
    const texts = ['a\0b', '__proto__', "it's", '日本語 🙂', 'x'.repeat(50)];
    const rows = Array.from({ length: 5_000 }, (_, row) => [row, texts[row % 5], texts[1 + (row % 4)], null, 1]);
    const table = RichContent.table(['a"; drop table t; --', 'Name', 'name', 'none', ''], rows);
    const tables = [{ name: 'my "rows"', handle: await hold(table) }];
    const from = 'from "my ""rows"""';
    const { headers } = await ask(undefined, `${from} limit 1`, { tables });
    expect(headers).toEqual(['a"; drop table t; --', 'Name', 'name (column 3)', 'none', '(column 5)']);
    const counts = await ask(undefined, `select name, count(*), sum(none) ${from} group by 1 order by min(#1)`, {
      tables,
    });
    expect(counts.lines).toEqual(texts.map((text) => `${text} | 1000 | `));
    const repeated = await ask(undefined, `select #3 ${from} limit 4`, { tables });
    expect(repeated.lines).toEqual(texts.slice(1));
  });

  test('a chart, JSON at a path, a log and a part of a dashboard are tables', async () => {
    const { hold, ask } = await serve();
    const chart = RichContent.chart({
      data: { values: CUSTOMERS },
      mark: 'bar',
      encoding: { x: { field: 'state' }, y: { aggregate: 'count' } },
    });
    const json = await hold(RichContent.json({ orders: [{ lines: [{ n: 1 }, { n: 2 }] }, { lines: [{ n: 4 }] }] }));
    const log = await hold(RichContent.code('INFO up\nERROR down\nERROR out', { language: 'log' }));
    const board = await hold(RichContent.dashboard([chart, RichContent.table(ORDERS), RichContent.table(CUSTOMERS)]));
    const tables = [
      { name: 'chart', handle: board, part: '0' },
      { name: 'lines', handle: json, path: 'orders[*].lines' },
      { name: 'log', handle: log },
    ];
    const sql = `select (select max(zip) from chart), (select sum(n) from lines), (select count(*) from log where text like 'ERROR%')`;
    // The dashboard has no one table, which matters only if the SQL reads t.
    expect((await ask(board, sql, { tables })).lines).toEqual(['90210 | 7 | 2']);
    expect((await ask(board, 'select count(*) from t', { part: '1' })).lines).toEqual(['6']);
    await expect(ask(board, 'from t')).rejects.toThrow('Table t: This is a dashboard, so say which part to read');
  });

  test('an item of tables may have a question of its own, such as the rows that the person selected', async () => {
    const { hold, ask } = await serve();
    const handle = await hold(ORDERS);
    const tables = [{ name: 't', handle, rows: '2-4' }];
    const answer = await ask(handle, 'select sum(qty), min(placed), sum(price) from t', { tables });
    expect([answer.lines, answer.notes]).toEqual([['7 | 2024-04-03 | 0.1'], SKIPPED]);
    await expect(ask(handle, 'from t', { rows: '2-4' })).rejects.toThrow('Put rows in the item of tables');
  });

  test('on untidy text in two conventions, it agrees with DuckDB on the clean values', async () => {
    const { hold, ask } = await serve();
    const judge = await (await DuckDBInstance.create()).connect();
    const row = fc.record({
      group: fc.constantFrom('a', 'b', 'c'),
      cents: fc.option(fc.integer({ min: -5_000_000, max: 5_000_000 })),
      day: fc.date({ min: new Date('1950-01-01'), max: new Date('2050-01-01'), noInvalidDate: true }),
    });
    const sql = `select "group", count(amount), sum(amount)::double, min(day)::varchar, sum(amount) filter (month(day) > 6)::double
      from t group by 1 order by 1`;
    const property = fc.asyncProperty(
      fc.array(row, { minLength: 5, maxLength: 60, size: 'max' }),
      fc.constantFrom('en-US', 'de-DE', 'en-GB'),
      async (rows, locale) => {
        const money = new Intl.NumberFormat(locale, { style: 'currency', currency: 'EUR' });
        const days = new Intl.DateTimeFormat(locale, { timeZone: 'UTC' });
        const untidy = rows.map(({ group, cents, day }) => ({
          group,
          amount: cents === null ? 'n/a' : money.format(cents / 100),
          day: days.format(day),
        }));
        const values = rows.map(
          ({ group, cents, day }) => `('${group}', ${cents} * 0.01, date '${day.toJSON().slice(0, 10)}')`,
        );
        const expected = await judge.runAndReadAll(`with t("group", amount, day) as (values ${values}) ${sql}`);
        const { rows: got } = await ask(await hold(RichContent.table(untidy, { locale })), sql);
        expect(got).toEqual(expected.getRowsJS().map((cells) => cells.map((cell) => String(cell ?? ''))));
      },
    );
    await fc.assert(property, { seed: 30, numRuns: 40 });
  });
});

describe('the notes of an answer', () => {
  const TWO = 'select a.qty from t a join t b using (customer)';
  test.each([
    ['select sum(price) from t', true],
    ['from t', true],
    ['select qty from t order by price', true],
    ['select count(*) from (select distinct * from t)', true],
    ['with x as (select price as cost from t) select max(cost) from x', true],
    ['select qty from t where exists (select 1 from t o where o.price > t.qty)', true],
    ['select max(columns(*)) from t', true],
    ['select t from t', true],
    ['select count(*) from t a natural join t b', true],
    ['pivot (select status, price from t) on status using sum(price)', true],
    ['pivot t on status using sum(qty)', true],
    ['select qty from t union all select price from t', true],
    ['select sum(qty) from t', false],
    ['with x as (from t) select count(*), sum(qty) from x', false],
    ['select * exclude (price) from t', false],
    ['select qty as price from t', false],
    ['pivot t on status using sum(qty) group by customer', false],
    [TWO, false],
  ])('%s reads the price: %s', async (sql, reads) => {
    const { hold, ask } = await serve();
    expect((await ask(await hold(ORDERS), sql)).notes.includes(SKIPPED)).toBe(reads);
  });

  test('they tell of doubts, spellings and a partial table', async () => {
    const { hold, ask } = await serve();
    const rows = [
      { cost: '1.200 €', city: 'Paris', code: 'A1 ' },
      { cost: '2.500 €', city: 'paris', code: 'B2' },
    ];
    const handle = await hold(RichContent.auto({ items: [...rows, ...rows], has_more: true }));
    const { notes } = await ask(handle, "select city, sum(cost) from t where code <> '' group by 1");
    expect(notes).toContain('only a part');
    expect(notes).toContain('1.200 € is read as 1.2 and may mean 1200');
    expect(notes).toContain('"city" differ only in case, accents or spaces ("Paris" and "paris")');
    expect(notes).toContain('"code" have spaces around them ("A1 ")');
  });

  test.each([
    ['select sum(cost) from (from us union all from de)', 'mixes $ and €'],
    ['select sum(cost) from (select cost from us union all by name select 1 as n, cost from de)', 'mixes $ and €'],
    ['select sum(us.cost - de.cost) from us, de', 'The SQL, with "us.cost" and "de.cost", mixes $ and €'],
    ['select count(*) from us, de where us.cost > de.cost', 'mixes $ and €'],
    [
      'select sum(us.cost), sum(de.cost), sum(us.cost * de.rate) from us, de',
      /^SQL reads 12% in "de.rate" as 12, and not as 0.12.$/,
    ],
    ['select avg(rate) from (select rate from us union all select rate from de)', 'mixes % and plain numbers'],
    [
      'select count(*) from us join de using (firm)',
      '"us.firm" has "ACME" where "de.firm" has "Acme", and those are not equal',
    ],
    ['select count(*) from us where firm in (select firm from de)', '"us.firm" has "ACME" where "de.firm" has "Acme"'],
    ['select count(*) from us join de on lower(us.firm) = lower(de.firm)', /^$/],
    ["select count(*) from us where firm in ('x', 'acme')", '"firm" has "ACME" where the SQL has "acme"'],
    ["select count(*) from us where firm = 'ACME'", /^$/],
    [
      "select count(*) from us where time <= '2024-03-31'",
      `"time" has times, and '2024-03-31' is only the start of that day`,
    ],
    ["select count(*) from us where time between '2024-03-01' and date '2024-03-31'", "'2024-03-31' is only the start"],
    ["select count(*) from us where time >= '2024-03-01' and time < '2024-04-01' and '2024-03-01' <= time", /^$/],
    ["select count(*) from us where time::date <= '2024-03-31'", /^$/],
    ['select zip, count(*) from us join de using (zip) group by zip', /^$/],
    ['select (select sum(cost) from us) + (select sum(cost) from de)', 'mixes $ and €'],
    ['select count(*) from us where cost > (select min(cost) from de)', 'mixes $ and €'],
    ['select sum(us.cost) / sum(de.cost) from us, de', 'neither was converted for the ratio'],
    [
      "select firm, sum(cost) from us group by 1 union all select 'Total', sum(cost) from us",
      'seems to have rows of totals',
    ],
    ["select 'a', sum(cost) from us where rate > 0 union all select 'b', sum(cost) from us where rate < 0", /^$/],
    ['select count(*) from us where zip = 2134', '"zip" is text, and was cast and rounded'],
    ['summarize select cost from us', 'quartiles of SUMMARIZE are estimates'],
    ['select zip from us order by 1', 'is sorted as text'],
    ["select count(*) from us where zip > '1'", 'is sorted as text'],
    ['select firm, round(sum(cost)) from us group by rollup (firm)', 'seems to have rows of totals'],
  ])('of %s has %s', async (sql, note) => {
    const { hold, ask } = await serve();
    const tables = [
      {
        name: 'us',
        handle: await hold([{ cost: '$5.50', rate: 0.12, firm: 'ACME', zip: '02134', time: '2024-03-31 09:00' }]),
      },
      { name: 'de', handle: await hold([{ cost: '7,25 €', rate: '12%', firm: 'Acme', zip: '01067', time: null }]) },
    ];
    expect((await ask(undefined, sql, { tables })).notes).toMatch(note);
  });

  test.each([
    ['epoch(closed - opened) / 3600', '48', 'is an hour out if the clocks change'],
    ["date_diff('second', opened, closed) / 3600", '47', /^Times are in [^ ]+$/],
    ['closed - interval 1 hour > opened', 'true', /^Times are in [^ ]+$/],
    ['time_bucket(interval 1 day, opened)::date', '2024-03-29', "cuts by UTC, unless it gets 'Europe/Berlin'"],
    ["time_bucket(interval 1 day, opened, 'Europe/Berlin')::date", '2024-03-30', /^Times are in [^ ]+$/],
    ['epoch_ms(3600000)', '1970-01-01T01:00:00', 'by the clock of UTC'],
  ])('in a zone whose clocks change, %s gives %s and says %s', async (expression, cell, note) => {
    const { hold, ask } = await serve({ timeZone: 'Europe/Berlin' });
    const handle = await hold([{ opened: '2024-03-30T00:30:00+01:00', closed: '2024-04-01T00:30:00+02:00' }]);
    const { lines, notes } = await ask(handle, `select ${expression} from t`);
    expect([lines, notes]).toEqual([[cell], expect.stringMatching(note)]);
  });

  test('they stay with it in later questions, later SQL, drawings and tools', async () => {
    const { vitrine, client, hold, ask, read, show } = await serve();
    const { handle } = await ask(await hold(ORDERS), 'select customer, sum(price) as spent from t group by 1');
    expect(await read({ handle, aggregate: [{ op: 'max', column: 'spent' }] })).toContain(SKIPPED);
    expect((await ask(handle, 'select max(spent) from t')).notes).toBe(SKIPPED);
    expect(await show({ handle })).toContain(JSON.stringify(SKIPPED).slice(1, -1));
    expect(await show({ handle, chart: { mark: 'bar', x: 'customer', y: 'spent' } })).toContain(SKIPPED);
    let got = null;
    vitrine.registerTool('take', { inputSchema: { handle: z.string() } }, async (args, ctx) => {
      got = await (await vitrine.result(args.handle, ctx)).query({ sql: 'from t order by 1' });
      return { content: [] };
    });
    await call(client, 'take', { handle });
    expect(got).toEqual({
      headers: ['customer', 'spent'],
      types: ['number', 'number'],
      rows: [
        [1, 1207.55],
        [2, 0.3],
      ],
      total: 2,
      notes: [SKIPPED],
    });
  });

  test('if there are more than an answer can keep, the model gets them now, and later hears that there are more', async () => {
    const { hold, ask, read } = await serve();
    const headers = Array.from({ length: 15 }, (_, index) => `figure_${index}`);
    const rows = [1, 2, 3, 4, 'TBD'].map((cell) => headers.map(() => cell));
    const { notes, handle } = await ask(await hold(RichContent.table(headers, rows)), 'select sum(columns(*)) from t');
    expect(headers.filter((name) => !notes.includes(`"${name}"`))).toEqual([]);
    expect(await read({ handle })).toContain('The source has more doubts than fit here.');
  });
});

describe('an answer', () => {
  test('is as long as a LIMIT on the statement itself says, with its cells whole', async () => {
    const { read } = await serve();
    const rows = (total) => `select i, repeat('a|b' || chr(10), 30) as body from range(${total}) r(i)`;
    const expected = Array.from({ length: 150 }, (_, i) => ({ i: String(i), body: 'a|b\n'.repeat(30) }));
    expect(rowsIn(await read({ sql: `${rows(900)} limit 150` }))).toEqual(expected);
    expect((await read({ sql: `from (${rows(900)} limit 150)` })).length).toBeLessThanOrEqual(8_000);
    expect(Math.ceil((await read({ sql: `${rows(900)} limit 900` })).length / 2_000)).toBe(20);
  });

  test('of one value goes on under its own handle', async () => {
    const { ask, read } = await serve();
    const { text, handle, lines } = await ask(undefined, "select repeat('ab', 30000) as body");
    const [, cellOffset] = /cellOffset (\d+) with the handle below/.exec(text);
    const [{ body }] = rowsIn(await read({ handle, cellOffset }));
    expect(JSON.parse(lines[0].slice(0, -1)) + body).toBe('ab'.repeat(30_000));
  });

  test('is held whole, and the other arguments apply to it', async () => {
    const { ask, read } = await serve();
    const sql = 'select i, i % 7 as rest from range(30000) r(i)';
    const { text, handle } = await ask(undefined, sql);
    expect(text).toMatch(
      /^Rows 1 to 100 of 30,000\.\n.*\nFor more, pass offset 100 with the handle below, and no sql\. Add limit 29900 .*\nHeld at \S+$/s,
    );
    expect(await read({ handle, offset: 29_999 })).toBe('Rows 30,000 to 30,000 of 30,000.\ni | rest\n29999 | 4');
    const more = {
      filters: [{ column: 'rest', op: '=', value: 0 }],
      sort: [{ column: 'i', descending: true }],
      limit: 1,
    };
    expect((await ask(undefined, sql, more)).lines).toEqual(['29995 | 0']);
  });

  test.each([
    ['[1, null, 3]', '[1,null,3]'],
    ["{'a': 1.50, 'b': [date '2024-01-01']}", '{"a":1.5,"b":["2024-01-01"]}'],
    ["map {'a': 9007199254740993}", '{"a":"9007199254740993"}'],
    ['union_value(n := 2)', '2'],
    ["timestamp '2024-03-01 10:00' - timestamp '2024-01-01'", '60 days 10:00:00'],
    ['interval 14 month', '1 year 2 months'],
    ['123456789012345678901234.5678', '123456789012345678901234.5678'],
    ['9007199254740993::hugeint * 10', '90071992547409930'],
    ['0.1::real', '0.1'],
    ['round((478 / 10000)::numeric * 100, 2)', '4.78'],
    ['/* é */ cast(123456789 as FLOAT) + (select 1 as float) + 0.25::decimal(3, 1)', '123456790.3'],
    ['0.1::double + 0.2', '0.3'],
    ["timestamp '1900-01-01 01:02:03.5'", '1900-01-01T01:02:03.500'],
    ["date_trunc('month', date '2024-03-15')", '2024-03-01'],
    ["time '09:30'", '09:30:00'],
    ["'02134'", '02134'],
  ])('has %s as %s', async (expression, cell) => {
    expect((await (await serve()).ask(undefined, `select ${expression} as x`)).lines).toEqual([cell]);
  });

  test('tells repeated names apart, also in further SQL', async () => {
    const { ask } = await serve();
    const { headers, handle } = await ask(undefined, 'select 1 as id, 2 as id');
    expect(headers).toEqual(['id (column 1)', 'id (column 2)']);
    expect((await ask(handle, 'select "id (column 2)" from t')).lines).toEqual(['2']);
  });

  test('keeps both columns of one name that a join gives, each with its own format', async () => {
    const { client, hold, ask } = await serve();
    const format = { style: 'percent' };
    const other = RichContent.table([{ k: 1, id: 0.5 }], { columns: ['k', { name: 'id', format }] });
    const tables = [{ name: 'u', handle: await hold(other) }];
    const [handle, sql] = [await hold([{ id: 1 }]), 'select * from t join u on u.k = t.id'];
    expect(await ask(handle, sql, { tables })).toMatchObject({
      headers: ['id (column 1)', 'k', 'id (column 3)'],
      lines: ['1 | 1 | 0.5'],
    });
    const { headers, looks } = await drawn(client, { handle, sql, tables });
    expect([headers, looks[0].format, looks[2].format]).toMatchObject([['id', 'k', 'id'], undefined, format]);
  });

  test('keeps the labels and formats of columns that pass through, and the unit of their figures', async () => {
    const { client, hold } = await serve();
    const format = { style: 'currency', currency: 'EUR' };
    const columns = [
      { name: 'total', label: 'Sum due', format },
      { name: 'id', hidden: true },
      { name: 'state', tones: { late: 'bad' } },
    ];
    const handle = await hold(RichContent.table([{ id: 1, total: 5, state: 'late', fee: '$2.50' }], { columns }));
    const looksOf = async (sql) =>
      (await drawn(client, { handle, sql })).looks.map(({ label, format, hidden, tones }) => ({
        label,
        format,
        hidden,
        tones,
      }));
    expect(await looksOf('with x as (from t) select * from x join (select id from t) using (id)')).toEqual([
      { label: 'Sum due', format },
      { hidden: true },
      { tones: { late: 'bad' } },
      { format: expect.objectContaining({ currency: 'USD', currencyDisplay: 'narrowSymbol' }) },
    ]);
    const figures =
      'select id, total as cost, round(avg(total), 2) m, count(total), total / 2, 1 as total from t group by all';
    expect(await looksOf(figures)).toEqual([{}, { format }, { format }, {}, {}, {}]);
    const sums =
      'select sum(case when id = 1 then total else 0 end), sum(total) / count(*), max(total - 1), max(total + id) from t';
    expect(await looksOf(sums)).toEqual([{ format }, { format }, { format }, {}]);
    const rough = [
      { name: 'qty', format: { maximumFractionDigits: 0 } },
      { name: 'rate', format: { style: 'percent' } },
    ];
    const means = {
      handle: await hold(RichContent.table([{ qty: 1, rate: 0.5 }], { columns: rough })),
      sql: 'select avg(qty), avg(rate) from t',
    };
    expect((await drawn(client, means)).looks.map(({ format }) => format.maximumFractionDigits)).toEqual([2, 2]);
    const summed = await drawn(client, { handle, aggregate: [{ op: 'sum', column: 'fee' }] });
    expect(summed.looks[0].format).toMatchObject({ currency: 'USD' });
    expect(await looksOf('select total from t union all select id from t')).toEqual([{}]);
  });

  test('is charted in its order, and only sums are stacked', async () => {
    const { client, hold, show } = await serve();
    const handle = await hold(ORDERS);
    const ranked = 'select status, sum(qty) q from t where status is not null group by 1 order by q';
    expect(await show({ handle, sql: ranked, chart: { mark: 'bar', x: 'status', y: 'q' } })).toMatch(/status \| q\n/);
    const grouped = (figure, keys = '1, 2') =>
      `select status, customer::varchar who, ${figure} q from t group by ${keys} order by q desc`;
    const encodingOf = async (sql) => {
      return (await drawn(client, { handle, sql, chart: { mark: 'bar', x: 'status', y: 'q', color: 'who' } })).spec
        .encoding;
    };
    const [sums, means] = [await encodingOf(grouped('sum(qty * 2)')), await encodingOf(grouped('avg(qty)'))];
    expect([sums.x.sort, sums.xOffset, means.xOffset?.field]).toEqual([null, undefined, 'who']);
    const repeated = `with s as (select status, sum(qty) q from t group by 1)
      select distinct status, customer::varchar who, q from t join s using (status)`;
    for (const sql of [grouped('sum(qty)', 'rollup (status, who)'), repeated]) {
      const { xOffset, y } = await encodingOf(sql);
      expect(xOffset !== undefined || y.stack !== 'zero').toBe(true);
      expect(await show({ handle, sql, chart: { mark: 'bar', x: 'status', y: 'q', color: 'who' } })).not.toMatch(
        /stacked/i,
      );
    }
  });
});

describe('tables with one name', () => {
  const stacked = async (pages, sql) => {
    const { hold, ask } = await serve();
    const tables = [];
    for (const page of pages) tables.push({ name: tables.length % 2 ? 'Pages' : 'pages', handle: await hold(page) });
    return ask(undefined, sql, { tables });
  };

  test('are stacked by the names of their columns', async () => {
    const pages = Array.from({ length: 9 }, (_, page) =>
      [0, 1].map((row) =>
        page === 4
          ? { extra: 'x', cost: 'N/A', n: 2 * page + row }
          : { n: 2 * page + row, cost: page === 0 ? null : page / 2 },
      ),
    );
    const { lines, notes } = await stacked(
      [...pages, []],
      'select count(*), sum(n), sum(cost), count(extra) from pages',
    );
    expect(lines).toEqual(['18 | 153 | 32 | 2']);
    expect(notes).toContain('"extra" is missing from 9 of the 10 stacked tables');
  });

  test('keep their own conventions, and say if their currencies differ', async () => {
    const pages = [[{ cost: '1.200,50 €', day: '15.03.2024' }], [{ cost: '$1,200.25', day: '03/16/2024' }]];
    const { lines, notes } = await stacked(pages, 'select sum(cost), max(day) - min(day) from pages');
    expect(lines).toEqual(['2400.75 | 1']);
    expect(notes).toContain('"cost" mixes € and $');
  });

  test('say so too if only formats, or earlier answers, name the currencies, and then draw none', async () => {
    const { client, hold, ask } = await serve();
    const columns = [{ name: 'cost', format: { style: 'currency', currency: 'EUR' } }];
    const euros = await hold(RichContent.table([{ cost: 7 }], { columns }));
    const dollars = (await ask(await hold([{ cost: '$5' }]), 'select sum(cost) as cost from t')).handle;
    const tables = [euros, dollars].map((handle) => ({ name: 'costs', handle }));
    const view = await drawn(client, { tables, sql: 'select sum(cost) from costs' });
    expect([view.facts.caution, view.looks[0].format]).toEqual([expect.stringContaining('mixes EUR and $'), undefined]);
  });

  test('that are pages say so once, which leaves room for the doubts about their columns', async () => {
    const pages = Array.from({ length: 9 }, (_, page) => {
      const items = [1, 2, 3, page === 4 ? 'TBD' : 4].map((points, row) => ({ n: 4 * page + row, points }));
      return RichContent.auto({ page: page + 1, total_count: 36, has_more: page < 8, items });
    });
    const { notes } = await stacked(pages, 'select sum(points) from pages');
    expect(notes).toContain('Of the last table: The rows came with {"page":9,"total_count":36,"has_more":false}.');
    expect(notes).toMatch(
      /^Check that no page is missing from the 9 stacked tables, which have 36 rows in all\. [^.]*\. Skipped 1 cell/,
    );
  });

  test('settle a column whose type differs between them', async () => {
    const pages = [
      [{ day: '15/03/2024', zip: '90210', id: 'B-7', time: '2024-01-01 00:00:00' }],
      [{ day: '03/04/2024', zip: '02134', id: 'A-1', time: '2024-01-02 09:30:00' }],
    ];
    expect((await stacked(pages, 'from pages')).lines).toEqual([
      '2024-03-15 | 90210 | B-7 | 2024-01-01T00:00:00',
      '2024-04-03 | 02134 | A-1 | 2024-01-02T09:30:00',
    ]);
  });

  test('count twice only if they are listed twice, and then the answer says so', async () => {
    const { hold, ask } = await serve();
    const t = { name: 't', handle: await hold(ORDERS) };
    expect((await ask(t.handle, 'select count(*) from t', { tables: [t] })).lines).toEqual(['6']);
    const twice = await ask(undefined, 'select count(*) from t', { tables: [t, t] });
    expect([twice.lines, twice.notes]).toEqual([['12'], 'The same rows are listed twice as t, and count twice.']);
  });
});

describe('a table in a database', async () => {
  const database = await startDuckdb();
  afterAll(database.stop);
  await database.exec(`create table sales as
    select 9007199254740993 + i as id, 'r' || i % 3 as region, i / 4 as total, date '2024-01-01' + i::int as day from range(300) r(i)`);

  async function serveSales(maxRows) {
    const served = await serve();
    const statements = [];
    const run = (sql, ...rest) => statements.push(sql) && database.run(sql, ...rest);
    const shop = served.vitrine.source('shop', sqlSource({ dialect: database.dialect, run, maxRows }));
    return { ...served, statements, handle: await served.hold(shop.table({ sql: 'select * from sales' })) };
  }

  test('is copied for each question, with long ids exact, and never gets the SQL', async () => {
    const { ask, handle, statements } = await serveSales(300);
    const sql = "select min(id), sum(total), max(day), 'marker' from t";
    expect((await ask(handle, sql)).lines).toEqual(['9007199254740993 | 11212.5 | 2024-10-26 | marker']);
    await database.exec('update sales set total = total + 1 where total = 0');
    expect((await ask(handle, sql)).rows[0][1]).toBe('11213.5');
    await database.exec('update sales set total = 0 where id = 9007199254740993');
    expect(statements.join()).not.toContain('marker');
  });

  test('has both columns of one name', async () => {
    const { vitrine, hold, ask } = await serve();
    const shop = vitrine.source('shop', sqlSource({ dialect: database.dialect, run: database.run }));
    const handle = await hold(shop.table({ sql: 'select 5 as id, 2 as id, 1 as "ID"' }));
    const { lines } = await ask(handle, 'select "id (column 1)" - "id (column 2)", "ID" from t');
    expect(lines).toEqual(['3 | 1']);
  });

  test('keeps every digit of a long decimal', async () => {
    const { vitrine, hold, ask } = await serve();
    const shop = vitrine.source('shop', sqlSource({ dialect: database.dialect, run: database.run }));
    const sql = 'select x::decimal(20, 2) as x from (values (99999999999999.99), (12345678901234567.89), (0.5)) v(x)';
    const { lines } = await ask(await hold(shop.table({ sql })), 'select x from t order by 1');
    expect(lines).toEqual(['0.5', '99999999999999.99', '12345678901234567.89']);
  });

  test('past its maxRows, the error says how to narrow it, and that works', async () => {
    const { ask, handle } = await serveSales(200);
    await expect(ask(handle, 'from t')).rejects.toThrow(
      /^Table t: .* at most 200 rows\. Narrow it first: add "filters"/,
    );
    const filtered = { name: 't', handle, filters: [{ column: 'region', op: '=', value: 'r1' }] };
    expect((await ask(undefined, 'select count(*) from t', { tables: [filtered] })).lines).toEqual(['100']);
    const grouped = { name: 't', handle, groupBy: ['region'], aggregate: [{ op: 'count', as: 'n' }] };
    expect((await ask(undefined, 'select sum(n) from t', { tables: [grouped] })).lines).toEqual(['300']);
  });

  test('is not copied unless the SQL reads it', async () => {
    const { ask, handle } = await serveSales(200);
    expect((await ask(handle, 'select 1')).lines).toEqual(['1']);
    await expect(ask(handle, 'from sales')).rejects.toThrow('t (id NUMERIC, region VARCHAR, total NUMERIC, day DATE)');
  });
});

describe('an error', () => {
  const COLUMNS = 't ("order" BIGINT, "user.login" VARCHAR, tags VARCHAR)';
  test.each([
    ['select nope from t', 'Referenced column "nope" not found'],
    ['selec 1', /^Parser Error: syntax error at or near "selec"/],
    ['from orders', 'Table with name orders does not exist'],
    ['select order, user.login from t order by 1', 'needs its double quotes: "order", "user.login".'],
    ["select to_char(date '2024-01-01', 'YYYY') from t", 'To write a date use strftime'],
    ['select unnest(tags) from t', '"tags" holds JSON as text'],
    ["select case when i < 500000 then i else error('late') end from range(600000) r(i), t", 'Error: late'],
  ])('of %s helps the next try', async (sql, message) => {
    const { hold, ask } = await serve();
    const tables = [{ name: 'my customers', handle: await hold(CUSTOMERS) }];
    const failure = ask(await hold([{ order: 1, 'user.login': 'a', tags: ['x', 'y'] }]), sql, { tables });
    await expect(failure).rejects.toThrow(message);
    await expect(failure).rejects.toThrow(`${COLUMNS}\n"my customers" (customer BIGINT, state VARCHAR, zip VARCHAR)`);
  });

  test('says why a column is text, and that filters come after the SQL', async () => {
    const { hold, ask } = await serve();
    const handle = await hold([{ cost: '$5' }, { cost: '€7' }]);
    await expect(ask(handle, 'select sum(cost) from t')).rejects.toThrow('"cost" is a text column (it mixes $ and €).');
    const filters = [{ column: 'cost', op: 'empty' }];
    await expect(ask(handle, 'select count(*) from t', { filters })).rejects.toThrow(
      'other arguments apply to its answer',
    );
  });

  test('gives no hint that is beside the point', async () => {
    const { hold, ask } = await serve();
    const failure = ask(await hold([{ from: 'x', l: [1] }]), 'select "from"::interval from t');
    await expect(failure).rejects.toThrow(/^Conversion Error(?!.*(double quotes|holds JSON))/s);
  });

  test('refuses bars that have no figure', async () => {
    const request = { sql: "select 'a' who, interval 4 hour took", chart: { mark: 'bar', x: 'who', y: 'took' } };
    await expect((await serve()).show(request)).rejects.toThrow('needs numbers in x or y');
  });

  test('of JSON cells gives advice that works', async () => {
    const { hold, ask } = await serve();
    const handle = await hold([{ tags: ['x', 'y'] }]);
    expect((await ask(handle, `select unnest("tags" ->> '$[*]') from t`)).lines).toEqual(['x', 'y']);
  });

  test.each([
    [{ tables: [{ name: 'a', handle: 'f'.repeat(32) }] }, 'sql must be the text of one SELECT'],
    [{ sql: 'from a', tables: [{ name: 'a', handle: 'f'.repeat(32) }] }, 'Table a: This result is not available'],
    [{ sql: 'from a', tables: [{ handle: 'f'.repeat(32) }] }, 'Each item of tables needs a name'],
    [{ sql: 'from a', tables: [{ name: 'a', id: 1 }] }, 'An item of tables has no key "id"'],
    [{ sql: 'from t' }, 'There are no tables. Pass handle'],
    [{ sql: `select ${'1,'.repeat(25_000)}1` }, 'sql may have at most 50,000 characters'],
    [{}, 'handle is missing'],
  ])('names a wrong argument: %#', async (request, message) => {
    await expect((await serve()).read(request)).rejects.toThrow(message);
  });
});

test('empty arguments say nothing, and tables may come as JSON text', async () => {
  const { hold, read } = await serve();
  const handle = await hold(ORDERS);
  const empty = { handle: '', part: '', path: '', drawn: false, rows: '', filters: [], offset: 0, limit: 0 };
  const tables = JSON.stringify([{ name: 'o', handle, part: '', path: '' }]);
  expect(answerIn(await read({ ...empty, sql: 'select count(*) from o', tables })).lines).toEqual(['6']);
  const blank = [{ name: '', handle: '', part: '', path: '' }];
  expect(await read({ ...empty, handle, sql: '', tables: blank })).toMatch(/^Rows 1 to 6 of 6\./);
});
