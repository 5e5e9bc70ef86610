import { expect, test } from 'vitest';
import { agreesWithDuckDb, computedQuestions, HEADERS, randomRows, TYPES } from '../../test/support/judge.ts';
import { groupFilters } from './narrowing.ts';
import { readQuery } from './read-query.ts';

const ORDERS = {
  headers: ['customer', 'total', 'placed', 'paid'],
  types: ['text', 'number', 'date', 'boolean'],
  rows: [
    ['José', 0.1, '2023-03-31', true],
    ['ana', 0.2, '2024-01-01', false],
    [null, null, null, null],
    ['Ana', -5, '2023-04-01', true],
  ],
};

/** A question may also have a `where`, and an `expression` for a column `extra`, with columns by name. */
function queryOf({ expression, where, ...question }, own) {
  const columns = expression ? [...own, { name: 'extra', type: 'number' }] : own;
  const expressionOf = ({ column, op, left, right, value }) => {
    if (op) return { op, left: expressionOf(left), right: expressionOf(right) };
    return column ? { column: columns.findIndex(({ name }) => name === column) } : { value };
  };
  const conditionOf = (given) => {
    if (given.not) return { not: conditionOf(given.not) };
    if (given.and) return { and: given.and.map(conditionOf) };
    return given.or ? { or: given.or.map(conditionOf) } : readQuery({ filters: [given] }, columns, 0).filters[0];
  };
  return {
    ...readQuery(question, columns, 100),
    computed: expression && [{ name: 'extra', expression: expressionOf(expression) }],
    where: where && conditionOf(where),
  };
}

/**
 * What every TableSource must do. `makeSource({ headers, types, rows }, timeZone)` gives one, or a promise of one.
 * `collation` is the judge's, and `runs` is how many random questions are asked in each time zone. A source with no
 * `instants` keeps them as clocks in UTC.
 */
export function tableSourceSuite(makeSource, { collation = 'natural', runs = 200, instants = true } = {}) {
  const asker = async (table, timeZone = 'UTC') => {
    const source = await makeSource(table, timeZone);
    return async (question, asking) => {
      const answer = await source.query(queryOf(question, source.columns), asking);
      return { ...answer, ids: answer.rows.map(({ id }) => id), rows: answer.rows.map(({ shown }) => shown) };
    };
  };

  test('knows its columns, its size and what each column holds', async () => {
    const source = await makeSource(ORDERS, 'UTC');
    expect(source.columns.map(({ name, type }) => [name, type])).toEqual(
      ORDERS.headers.map((name, index) => [name, ORDERS.types[index]]),
    );
    expect(await source.count()).toBe(4);
    expect(await Promise.all([0, 1, 2].map((column) => source.profile(column)))).toMatchObject([
      { empty: 1, texts: { cells: 3, distinct: 3 } },
      { empty: 1, range: [-5, 0.2] },
      { empty: 1, range: ['2023-03-31', '2024-01-01'] },
    ]);
  });

  test('gives plain values if it is asked to', async () => {
    const source = await makeSource(ORDERS, 'UTC');
    const { rows } = await source.query({
      withValues: true,
      sort: [{ column: 1, descending: false }],
      offset: 0,
      limit: 4,
    });
    expect(rows.map(({ values }) => values)).toEqual([3, 0, 1, 2].map((row) => ORDERS.rows[row]));
  });

  test('a row has the same id in every answer, and unless it may move can be fetched by it', async () => {
    const source = await makeSource(ORDERS, 'UTC');
    const { rows } = await source.query({ sort: [{ column: 1, descending: false }], offset: 0, limit: 2 });
    expect(rows.map(({ cells }) => cells)).toEqual([ORDERS.rows[3], ORDERS.rows[0]]);
    const all = (await source.query({ offset: 0, limit: 4 })).rows;
    expect([all[3], all[0]]).toEqual(rows);
    if (source.live) return expect(source.rows([0])).rejects.toThrow('no lasting numbers');
    expect(await source.rows(rows.map(({ id }) => id))).toEqual(rows);
    await expect(source.rows([99])).rejects.toThrow('There is no row 99.');
  });

  test.each([
    ['placed', '>=', 2024, ['ana']],
    ['placed', '<=', '2023-03', ['José']],
    ['placed', '=', '2023-Q2', ['Ana']],
    ['customer', '=', 'JOSE', ['José']],
    ['customer', '!=', 'ana', ['José', null]],
    ['customer', 'in', ['jose', null], ['José', null]],
    ['customer', 'exactly', 'ana', ['ana']],
    ['customer', 'exactly', ['jose', null], [null]],
    ['placed', 'exactly', '2023-04-01', ['Ana']],
    ['total', '>', '0.1', ['ana']],
    ['paid', '=', 'false', ['ana']],
  ])('%s %s %j', async (column, op, value, customers) => {
    const { rows, total } = await (await asker(ORDERS))({ filters: [{ column, op, value }], columns: ['customer'] });
    expect([rows.flat(), total]).toEqual([customers, customers.length]);
  });

  test.each([
    ['total', 'lots', 'Pass a number, such as 1200.5.'],
    ['placed', 'last year', 'Pass a date, such as "2024"'],
    ['placed', '01/02/2024', 'Pass a date'],
    ['placed', '2023-02-30', 'Pass a date'],
    ['paid', 'perhaps', 'Pass true or false.'],
  ])('%s refuses %j, and shows the right form', async (column, value, form) => {
    const ask = await asker(ORDERS);
    for (const op of ['=', '!=', '>']) await expect(ask({ filters: [{ column, op, value }] })).rejects.toThrow(form);
  });

  test('a question can be about some rows alone', async () => {
    const ask = await asker(ORDERS);
    // The ids of a live source are not row numbers.
    const { live } = await makeSource(ORDERS, 'UTC');
    const { ids } = await ask({});
    const expected = live ? [ids[3], ids[0], ids[1]] : [3, 0, 1];
    expect((await ask({ rows: '4, 1-2', sort: { column: 'total' } })).ids).toEqual(expected);
    expect((await ask({ rows: '1-2', aggregate: [{ op: 'sum', column: 'total' }] })).rows).toEqual([[0.3]]);
    await expect(ask({ rows: '5' })).rejects.toThrow('There is no row 5');
    await expect(ask({ rows: '0-2' })).rejects.toThrow('row numbers from 1');
    await expect(ask({ rows: '1-999999999' })).rejects.toThrow('at most 1,000 rows');
  });

  test('a total has no binary noise', async () => {
    const question = { filters: [{ column: 'total', op: '>', value: 0 }], aggregate: [{ op: 'sum', column: 'total' }] };
    expect(await (await asker(ORDERS))(question)).toMatchObject({ rows: [[0.3]], matched: 2 });
  });

  test('with no rows there are no groups, a count is 0, and other figures are empty', async () => {
    const ask = await asker({ ...ORDERS, rows: [] });
    const aggregate = [{ op: 'count' }, ...['sum', 'max', 'median'].map((op) => ({ op, column: 'total' }))];
    expect((await ask({ aggregate })).rows).toEqual([[0, null, null, null]]);
    expect((await ask({ aggregate: [{ op: 'max', column: 'total', per: { op: 'count' } }] })).rows).toEqual([[null]]);
    expect((await ask({ aggregate, groupBy: [{ column: 'placed', unit: 'year' }] })).rows).toEqual([]);
  });

  const SALES = {
    headers: ['shop', 'profit', 'revenue', 'day'],
    types: ['text', 'number', 'number', 'date'],
    rows: [
      ['a', 0.1, 1, '2024-01-01'],
      ['a', 0.2, 2, null],
      ['b', 1, 0, null],
      ['c', 1, null, null],
      ['d', 3, 4, null],
      ['d', null, 2, null],
      ['e', null, 1, null],
      [null, null, null, null],
    ],
  };
  const sum = (column) => ({ op: 'sum', column });
  const margin = { ...sum('profit'), per: sum('revenue') };

  test('a ratio divides the figures of a group, is empty without a divisor, and can be filtered and sorted', async () => {
    const ask = await asker(SALES);
    const { columns, rows } = await ask({ groupBy: ['shop'], aggregate: [margin] });
    expect(columns[1].name).toBe('sum(profit)/sum(revenue)');
    expect(rows.map(([, ratio]) => ratio)).toEqual([0.1, null, null, 0.5, null, null]);
    const having = [{ column: 'margin', op: '>=', value: 0.1 }];
    const sort = { column: 'margin', descending: true };
    const ranked = await ask({ groupBy: ['shop'], aggregate: [{ ...margin, as: 'margin' }], having, sort });
    expect(ranked.rows.flat()).toEqual(['d', 0.5, 'a', 0.1]);
  });

  test('a mean is compared as it is given', async () => {
    const ask = await asker({ headers: ['a'], types: ['number'], rows: [[0.3], [0], [0]] });
    const aggregate = [{ op: 'mean', column: 'a', as: 'mean' }];
    expect((await ask({ aggregate, having: [{ column: 'mean', op: '>=', value: 0.1 }] })).rows).toEqual([[0.1]]);
  });

  test('only a ratio is rounded, and not its two figures', async () => {
    const ask = await asker({
      headers: ['a', 'b'],
      types: ['number', 'number'],
      rows: [
        [1, 2],
        [0, 0],
        [0, 0],
      ],
    });
    expect((await ask({ aggregate: [{ op: 'mean', column: 'a', per: { op: 'mean', column: 'b' } }] })).rows).toEqual([
      [0.5],
    ]);
  });

  test('a ratio tells of the rows that count on only one of its sides', async () => {
    const ask = await asker(SALES);
    const notesOf = async (figure, filters?) => (await ask({ aggregate: [figure], filters })).notes;
    expect(await notesOf(margin)).toEqual([
      '2 rows have a value in "revenue" but none in "profit", and so count on only one side of the ratio.',
      '1 row has a value in "profit" but none in "revenue", and so counts on only one side of the ratio.',
    ]);
    expect(await notesOf(margin, [{ column: 'shop', op: '=', value: 'a' }])).toEqual([]);
    expect(await notesOf({ ...sum('profit'), per: { op: 'count' } })).toEqual([
      expect.stringMatching(/^3 rows have no value in "profit"/),
    ]);
    expect(await notesOf({ op: 'count', column: 'profit', per: { op: 'count' } })).toEqual([]);
  });

  test('only numbers are divided', async () => {
    const ask = await asker(SALES);
    await expect(ask({ aggregate: [{ ...margin, per: sum('shop') }] })).rejects.toThrow(
      '"shop" is a text column, so it has no sum',
    );
    await expect(ask({ aggregate: [{ ...margin, op: 'max', column: 'day' }] })).rejects.toThrow(
      'its max cannot be part of a ratio',
    );
  });

  test('pages of a sort with many ties neither repeat nor skip a row', async () => {
    const ask = await asker({ headers: HEADERS, types: TYPES, rows: randomRows(3_000, 1) });
    for (const columns of [['name'], ['done'], ['done', 'name']]) {
      const sort = columns.map((column) => ({ column, descending: true }));
      const ids = [];
      for (let offset = 0; offset < 3_000; offset += 100) ids.push(...(await ask({ sort, offset })).ids);
      expect(new Set(ids).size).toBe(3_000);
    }
  });

  test('all empty cells tie, however they are written, so a later sort key orders them', async () => {
    const rows = [
      [' ', 2],
      ['b', 1],
      [null, 3],
      ['', 1],
      [null, 0],
      ['b', 2],
      ['', 4],
      ['a', 0],
    ];
    const ask = await asker({ headers: ['name', 'size'], types: ['text', 'number'], rows });
    const sort = [{ column: 'name' }, { column: 'size', descending: true }];
    expect((await ask({ sort, columns: ['size'] })).rows.flat()).toEqual([0, 2, 1, 4, 3, 2, 1, 0]);
  });

  test('a computed column may take an empty cell for a number', async () => {
    const source = await makeSource(ORDERS, 'UTC');
    const expression = { op: '+', left: { column: 1, ifEmpty: 7 }, right: { value: 5 } };
    const query = { computed: [{ name: 'more', expression }], columns: [4], offset: 0, limit: 4 };
    expect((await source.query(query)).rows.flatMap(({ cells }) => cells).sort()).toEqual([0, 12, 5.1, 5.2]);
  });

  test('computed columns follow the others, may use each other, and are not searched', async () => {
    const source = await makeSource(ORDERS, 'UTC');
    const computed = [
      { name: 'ratio', expression: { op: '/', left: { column: 1 }, right: { column: 3 } } },
      { name: 'more', expression: { op: '+', left: { column: 4 }, right: { value: 77 } } },
    ];
    const { columns, rows } = await source.query({ computed, offset: 0, limit: 9 });
    expect(columns.slice(4)).toEqual(computed.map(({ name }) => ({ name, type: 'number' })));
    expect(rows.map(({ cells }) => cells.slice(4))).toEqual([
      [0.1, 77.1],
      [null, null],
      [null, null],
      [-5, 72],
    ]);
    expect((await source.query({ computed, search: '77', offset: 0, limit: 9 })).total).toBe(0);
    const ask = await asker(ORDERS);
    await expect(ask({ expression: { column: 'customer' } })).rejects.toThrow('cannot be used in arithmetic');
    await expect(ask({ expression: { column: 'extra' } })).rejects.toThrow('only the columns before it');
  });

  test('computed columns and conditions agree with DuckDB', async () => {
    const rows = randomRows(200, 9);
    const ask = await asker({ headers: HEADERS, types: TYPES, rows });
    await agreesWithDuckDb(rows, 'UTC', ask, { seed: 9, runs, collation, asked: computedQuestions });
  });

  test('any group of dates can be opened by its name, in any year', async () => {
    const ask = await asker({
      headers: ['day'],
      types: ['date'],
      rows: [['0001-01-01'], ['2024-03-15'], ['9999-12-31']],
    });
    for (const unit of ['year', 'quarter', 'month', 'day']) {
      const { rows } = await ask({ groupBy: [{ column: 'day', unit }] });
      const opened = await Promise.all(rows.map(([value]) => ask({ filters: [{ column: 'day', op: '=', value }] })));
      expect(opened.map(({ total }) => total)).toEqual([1, 1, 1]);
    }
    expect((await ask({ filters: [{ column: 'day', op: '<', value: '10000-01-01' }] })).total).toBe(3);
  });

  test('weekdays are compared by their place in the week', async () => {
    const rows = [['2024-03-11'], ['2024-03-13'], ['2024-03-15'], ['2024-03-17']];
    const ask = await asker({ headers: ['day'], types: ['date'], rows });
    const having = [{ column: 'on', op: '>=', value: 'thursday' }];
    const answer = await ask({ groupBy: [{ column: 'day', unit: 'weekday', as: 'on' }], having });
    expect(answer.rows.map(([name]) => name)).toEqual(['Friday', 'Sunday']);
  });

  test.runIf(instants)('says that the hour which came twice is one group', async () => {
    const rows = ['00:30', '01:30', '02:30'].map((time) => [`2025-10-26T${time}:00Z`]);
    const ask = await asker({ headers: ['instant'], types: ['datetime'], rows }, 'Europe/Berlin');
    const answer = await ask({ groupBy: [{ column: 'instant', unit: 'hour' }], aggregate: [{ op: 'count' }] });
    expect(answer.rows[0]).toEqual(['2025-10-26 02:00', 2]);
    expect(answer.notes.join(' ')).toContain('the group of 2025-10-26 02:00 is longer than an hour');
    const filters = groupFilters({ column: 'instant', unit: 'hour' }, '2025-10-26 02:00');
    const opened = await ask({ filters });
    expect([opened.total, opened.notes.join(' ')]).toEqual([2, expect.not.stringContaining('comes twice')]);
  });

  test('a row must have each of several searches', async () => {
    const ask = await asker(ORDERS);
    expect((await ask({ search: ['ana', '2023'], columns: ['total'] })).rows).toEqual([[-5]]);
  });

  test.each([
    [{ column: 'placed', unit: 'weekday', op: '=', value: 'Mon' }, /from Monday to Sunday, so it cannot be "Mon"/],
    [{ column: 'placed', unit: 'hourOfDay', op: '=', value: 3 }, /has no hourOfDay/],
    [{ column: 'total', unit: 'weekday', op: '=', value: 'Monday' }, /has no weekday/],
    [{ column: 'placed', unit: 'month', op: '=', value: 3 }, /unit cannot be "month"/],
  ])('refuses the filter %j', async (filter, message) => {
    await expect((await asker(ORDERS))({ filters: [filter] })).rejects.toThrow(message);
  });

  test('the units that charts group by are those of the calendar', async () => {
    const rows = ['1969-12-31', '2022-12-31', '2023-01-01', '2023-12-31', '2024-01-06', '2024-12-31'].map((day) => [
      day,
    ]);
    const source = await makeSource({ headers: ['day'], types: ['date'], rows }, 'UTC');
    const units = ['day', 'sundayWeek', 'quarterOfYear', 'monthOfYear', 'weekOfYear', 'dayOfYear', 'dayOfMonth'];
    const keys = units.map((unit) => ({ column: 0, name: unit, unit }));
    const answer = await source.query({ grouping: { keys, aggregates: [], having: [] }, offset: 0, limit: 9 });
    expect(answer.rows.map(({ cells }) => cells)).toEqual([
      ['1969-12-31', '1969-12-28', 4, 12, 52, 365, 31],
      ['2022-12-31', '2022-12-25', 4, 12, 52, 365, 31],
      ['2023-01-01', '2023-01-01', 1, 1, 1, 1, 1],
      ['2023-12-31', '2023-12-31', 4, 12, 53, 365, 31],
      ['2024-01-06', '2023-12-31', 1, 1, 0, 6, 6],
      ['2024-12-31', '2024-12-29', 4, 12, 52, 366, 31],
    ]);
  });

  test('groups may come in the order of their first rows that pass', async () => {
    const source = await makeSource(ORDERS, 'UTC');
    const aggregates = [{ op: 'median', column: 1, name: 'total' }];
    const grouping = { keys: [{ column: 0, name: 'customer' }], aggregates, having: [], inRowOrder: true };
    const filters = [{ column: 1, op: '!=', values: [0.2] }];
    const { rows } = await source.query({ filters, grouping, offset: 0, limit: 9 });
    expect(rows.map(({ cells }) => cells)).toEqual([
      ['José', 0.1],
      [null, null],
      ['Ana', -5],
    ]);
  });

  test('a cancelled question gives no answer', async () => {
    const signal = AbortSignal.abort(new Error('No longer wanted'));
    await expect((await asker(ORDERS))({ sort: { column: 'total' } }, { signal })).rejects.toThrow('No longer wanted');
  });

  test.each([
    ['UTC', 12],
    ['Europe/Berlin', 300],
    ['America/Los_Angeles', 60],
    ['Australia/Lord_Howe', 300],
    ['America/Santiago', 300],
    ['Asia/Kathmandu', 9_000],
  ])('in %s, on %i rows, it agrees with DuckDB', async (timeZone, length) => {
    const rows = randomRows(length, length);
    const ask = await asker({ headers: HEADERS, types: TYPES, rows }, timeZone);
    await agreesWithDuckDb(rows, instants ? timeZone : 'UTC', ask, { seed: timeZone.length, runs, collation });
  });
}
