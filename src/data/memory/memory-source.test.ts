import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { rounds } from '../../../test/support/thorough.ts';
import { runInSlices, runNow } from '../../base/work.ts';
import { CellTable } from '../cells/cell-table.ts';
import { readQuery } from '../read-query.ts';
import { tableSourceSuite } from '../table-source.suite.ts';
import { RowFinder } from './filter.ts';
import { MemorySource } from './memory-source.ts';
import { orderOfNumbers } from './radix-sort.ts';

const sourceOf = (grid, timeZone = 'UTC', kept) => runNow(MemorySource.of(grid, { zones: { timeZone }, kept }));
const oneColumn = (cells, kept) => sourceOf({ headers: ['a'], rows: cells.map((cell) => [cell]) }, 'UTC', kept);
const ask = (source, question, asking) => source.query(readQuery(question, source.columns, Infinity), asking);
const cellsOf = ({ rows }) => rows.map(({ cells }) => cells[0]);

function keptInMap() {
  const values = new Map();
  return { get: (key) => values.get(key), set: vi.fn((key, value) => values.set(key, value)) };
}

const upTo = (length) => Array.from({ length }, (_, index) => index);

tableSourceSuite(sourceOf, { runs: rounds(200) });

test('any cells come back exactly as they were given', () => {
  const iso = fc.date({ noInvalidDate: true }).map((date) => date.toISOString());
  const shaped = fc
    .tuple(iso, fc.constantFrom(10, 16, 19, 21, 23), fc.constantFrom('', 'Z', '000+01:00', ' UTC'), fc.boolean())
    .map(
      ([text, length, ending, loose]) =>
        (loose ? text.replace('T', ' ').replaceAll('-', '/') : text).slice(0, length) + ending,
    );
  const real = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-01-01'), noInvalidDate: true });
  const damaged = fc
    .tuple(real, fc.nat(23), fc.constantFrom(...'0369 :-/xZ'))
    .map(([date, at, character]) => [...date.toISOString()].with(at, character).join(''));
  const cell = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    shaped,
    damaged,
    real.map((date) => date.toISOString()),
  );
  const property = fc.property(fc.array(fc.tuple(cell, damaged, shaped)), (rows) => {
    expect(JSON.stringify(runNow(CellTable.from(rows, 3)))).toBe(JSON.stringify(rows));
  });
  fc.assert(property, { seed: 3, numRuns: 1_000 });
});

test('numerals are held as numbers, and come back exactly as they were written', () => {
  const held = (cells) =>
    runNow(
      CellTable.from(
        cells.map((cell) => [cell]),
        1,
      ),
    ).columns[0].held;
  expect(
    [
      ['', '12.34', '5.10', '-0.50'],
      ['7', '2,5', '-3'],
      ['3.1', '3.10', '+3', '-0'],
    ].map(held),
  ).toEqual([3, 3, 1]);
  const numeral = fc.stringMatching(/^-?[0-9]{1,9}([.,][0019]{0,9})?$/);
  const padded = fc.tuple(fc.integer(), fc.nat(3)).map(([digits, decimals]) => (digits / 100).toFixed(decimals));
  const property = fc.property(
    fc.array(fc.tuple(numeral, padded, fc.oneof(padded, fc.nat(), fc.constant('')))),
    (rows) => {
      expect(runNow(CellTable.from(rows, 3)).toJSON()).toEqual(rows);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 1_000 });
});

test('a column of codes holds none of them as numbers', () => {
  const hex = Array.from({ length: 999 }, (_, row) => (row % 50 === 0 ? `${row}` : `f${row}`));
  for (const cells of [['94105', '', '10001', '02134', '94105'], hex]) {
    const table = runNow(
      CellTable.from(
        cells.map((cell) => [cell]),
        1,
      ),
    );
    expect([table.columns[0].held, table.toJSON().flat()]).toEqual([0, cells]);
  }
});

test('the radix sort agrees with a stable sort, for any doubles', () => {
  const key = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.double({ noNaN: true }));
  const property = fc.property(fc.array(key, { maxLength: 1_500, size: 'max' }), fc.boolean(), (keys, descending) => {
    const compare = (a, b) => (keys[a] === keys[b] ? 0 : keys[a] < keys[b] !== descending ? -1 : 1);
    const order = orderOfNumbers([{ numbers: Float64Array.from(keys), descending }], keys.length);
    expect([...runNow(order)]).toEqual([...keys.keys()].sort(compare));
  });
  fc.assert(property, { seed: 7, numRuns: 40 });
});

test.each([
  [false, [-3, 2, 10, 'ask', 'TBD', null]],
  [true, [10, 2, -3, 'TBD', 'ask', null]],
])('a later sort key has numbers, then text, then empty cells, with descending %s', async (descending, expected) => {
  const rows = [null, 'TBD', 10, 'ask', -3, 2].map((cell) => ['same', cell]);
  const grid = { headers: ['a', 'b'], types: ['text', 'number'], rows };
  const source = runNow(MemorySource.of(grid, { zones: { timeZone: 'UTC' } }));
  const sort = [{ column: 'a' }, { column: 'b', descending }];
  expect(cellsOf(await ask(source, { sort, columns: ['b'] }))).toEqual(expected);
});

test('text sorts as the collator does, and its first rows are those of the whole order', async () => {
  const collator = new Intl.Collator('en', { numeric: true });
  const name = fc
    .tuple(fc.constantFrom('a', 'ab', 'b', 'abcdefghijklmn', 'aб', 'aя'), fc.nat(2000), fc.constantFrom('', 'x'))
    .map((parts) => parts.join(''));
  const property = fc.asyncProperty(fc.array(name, { size: 'large' }), fc.boolean(), async (cells, descending) => {
    const sorted = cells.toSorted((a, b) => (descending ? -1 : 1) * collator.compare(a, b));
    const sort = { column: 0, descending };
    expect(cellsOf(await ask(oneColumn(cells), { sort }))).toEqual(sorted);
    expect(cellsOf(await ask(oneColumn(cells), { sort, limit: 3 }))).toEqual(sorted.slice(0, 3));
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test('a first page, a filter and a search agree with the whole order, for texts that are much alike', async () => {
  const piece = fc.constantFrom(
    'a',
    'A',
    'é',
    'e',
    '0',
    '07',
    '10',
    '.',
    '-',
    ' ',
    'я',
    'https://example.com/',
    'x'.repeat(130),
  );
  const text = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''));
  const cells = fc.sample(text, { seed: 5, numRuns: 3_000 });
  const groupBy = ['a'];
  for (const descending of [false, true]) {
    for (const question of [
      { sort: { column: 'a', descending } },
      { groupBy, aggregate: [{ op: 'count' }], sort: { column: 'count', descending } },
    ]) {
      const { rows } = await ask(oneColumn(cells), question);
      const source = oneColumn(cells);
      for (const offset of [0, 5, 50, 100, 150]) {
        expect((await ask(source, { ...question, offset, limit: 5 })).rows).toEqual(rows.slice(offset, offset + 5));
      }
    }
  }
  const source = oneColumn(cells);
  const where = async (op, value) =>
    cellsOf(await ask(source, { filters: [{ column: 0, op, value }], sort: { column: 0 } }));
  const sorted = await where('not empty');
  for (const bound of ['ae', 'a10', 'https://example.com/e']) {
    expect([...(await where('<', bound)), ...(await where('>=', bound))]).toEqual(sorted);
    const plain = (cell) => cell.toLowerCase().replaceAll('é', 'e');
    expect(await where('contains', bound)).toEqual(sorted.filter((cell) => plain(cell).includes(bound)));
    expect(await where('=', bound)).toEqual(sorted.filter((cell) => plain(cell).trim() === bound));
  }
});

test('a group whose cell follows another convention does not have the rows of that number', async () => {
  const source = oneColumn([...Array(30).fill('1.5'), '1,5']);
  const opened = async (value) => (await ask(source, { filters: [{ column: 0, op: 'exactly', value }] })).total;
  expect([await opened(1.5), await opened('1,5')]).toEqual([30, 1]);
});

test('a top ten orders few of the rows, and later pages order them all once', async () => {
  const kept = keptInMap();
  const source = oneColumn(upTo(100_000), kept);
  const sort = { column: 0, descending: true };
  await ask(source, { sort, limit: 10 });
  const pages = await Promise.all([5_000, 6_000, 7_000].map((offset) => ask(source, { sort, offset, limit: 1 })));
  expect(pages.flatMap(cellsOf)).toEqual([94_999, 93_999, 92_999]);
  expect(kept.set.mock.calls.map(([, { rows }]) => rows.length)).toEqual([1_000, 100_000]);
});

const bySteps = (step, others) => ({ groupBy: [{ column: 'a', step }], aggregate: [{ op: 'count' }], ...others });
const cellRows = ({ rows }) => rows.map(({ cells }) => cells);

test('questions by the same bins share them, even if the one that began them is cancelled', async () => {
  const kept = keptInMap();
  const source = oneColumn(upTo(100_000), kept);
  const clock = countedClock();
  const controller = new AbortController();
  setImmediate(() => controller.abort(new Error('Stop')));
  const [stopped, filtered] = await Promise.all([
    ask(source, bySteps(40_000), controller).catch(({ message }) => message),
    ask(source, bySteps(40_000, { filters: [{ column: 'a', op: '>=', value: 50_000 }] })),
  ]);
  clock.restore();
  const few = await ask(source, bySteps(40_000, { filters: [{ column: 'a', op: '<', value: 3 }] }));
  expect([stopped, cellRows(filtered).join(' '), cellRows(few)]).toEqual(['Stop', '40000,30000 80000,20000', [[0, 3]]]);
  expect(kept.set.mock.calls.filter(([key]) => key.startsWith('bins'))).toHaveLength(1);
});

test('questions that come together filter once, and each gets the notes or the error', async () => {
  const source = oneColumn([...upTo(100_000), 'TBD']);
  const clock = countedClock();
  const filter = vi.spyOn(RowFinder.prototype, 'filter');
  const both = (value) =>
    [false, true].map((descending) =>
      ask(source, { filters: [{ column: 'a', op: '<', value }], sort: { column: 'a', descending }, limit: 1 }),
    );
  const [first, last] = await Promise.all(both(50_000));
  const filterings = filter.mock.calls.length;
  const refused = await Promise.allSettled(both('many'));
  filter.mockRestore();
  clock.restore();
  expect([cellsOf(first), cellsOf(last), filterings]).toEqual([[0], [49_999], 1]);
  expect([first.notes, last.notes]).toEqual(Array(2).fill([expect.stringContaining('TBD')]));
  expect(refused.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
});

test.each([65_536, 65_537])('%i bins are told apart', async (count) => {
  const answer = await ask(oneColumn(upTo(2 * count), keptInMap()), bySteps(2, { offset: count - 1 }));
  expect([answer.total, cellRows(answer)]).toEqual([count, [[2 * count - 2, 2]]]);
});

test('the bins of one computed column are not taken for those of another', async () => {
  const source = oneColumn([1, 2, 3], keptInMap());
  const grouping = { keys: [{ column: 1, name: 'b', step: 10 }], aggregates: [], having: [] };
  const times = async (value) => {
    const computed = [{ name: 'b', expression: { op: '*', left: { column: 0 }, right: { value } } }];
    return cellsOf(await source.query({ computed, grouping, offset: 0, limit: 9 }));
  };
  expect([await times(1), await times(10)]).toEqual([[0], [10, 20, 30]]);
});

test('a text filter tests each distinct text once', async () => {
  const source = oneColumn(Array.from({ length: 30_000 }, (_, index) => ['née', 'fée', 'thé'][index % 3]));
  const normalize = vi.spyOn(String.prototype, 'normalize');
  const { total } = await ask(source, { filters: [{ column: 0, op: 'contains', value: 'ee' }], limit: 0 });
  const folded = normalize.mock.calls.filter(([form]) => form === 'NFKD').length;
  normalize.mockRestore();
  expect([total, folded]).toEqual([20_000, 3]);
});

/** With this clock each look at the time takes a millisecond, so that pauses do not depend on the machine. */
function countedClock() {
  const clock = { now: 0 };
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => ++clock.now);
  return Object.assign(clock, { restore: () => spy.mockRestore() });
}

test.each([
  { sort: { column: 0 } },
  { search: 'frame' },
  { groupBy: ['a'] },
  { aggregate: [{ op: 'distinct', column: 0 }] },
])('%j lets others in, and stops when it is cancelled', async (question) => {
  const source = oneColumn(Array.from({ length: 100_000 }, (_, index) => `frame${index}`));
  const clock = countedClock();
  const controller = new AbortController();
  setImmediate(() => controller.abort(new Error('Stop')));
  const outcome = await ask(source, { ...question, limit: 1 }, controller).catch(({ message }) => message);
  clock.restore();
  expect([outcome, clock.now < 30]).toEqual(['Stop', true]);
  expect((await ask(source, { ...question, limit: 1 })).rows).toHaveLength(1);
});

test('many jobs at once take one turn of the event loop each', async () => {
  const clock = countedClock();
  let [steps, most, running] = [0, 0, true];
  function* job() {
    for (let step = 0; step < 50; step++) yield void steps++;
  }
  const watch = () => {
    [most, steps] = [Math.max(most, steps), 0];
    if (running) setImmediate(watch);
  };
  setImmediate(watch);
  await Promise.all(Array.from({ length: 10 }, () => runInSlices(job())));
  running = false;
  clock.restore();
  expect(most).toBeLessThan(20);
});
