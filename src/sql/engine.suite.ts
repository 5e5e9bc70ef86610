import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createTable, openTable } from '../../test/support/engines/tables.ts';
import { HEADERS, questions, randomRows, TYPES } from '../../test/support/judge.ts';
import { runNow } from '../base/work.ts';
import { MemorySource } from '../data/memory/memory-source.ts';
import { readQuery } from '../data/read-query.ts';
import { tableSourceSuite } from '../data/table-source.suite.ts';
import { orderSuite } from './order.suite.ts';
import { paritySuite } from './parity.suite.ts';
import { repeatedNamesSuite } from './repeated-names.suite.ts';
import { rowIdsSuite } from './row-ids.suite.ts';
import { serverSuite } from './server.suite.ts';
import { textSuite } from './text.suite.ts';
import { typesSuite } from './types.suite.ts';

/** All that is asked of a real database. It gives the engine, which has started by the time that a test runs. */
export function engineSuite(dialect, start, { runs = 100 } = {}) {
  const engine = { dialect };
  beforeAll(async () => void Object.assign(engine, await start()), 300_000);
  afterAll(() => engine.stop?.());
  const instants = dialect !== 'mysql';

  async function sourceOf({ headers, types, rows }, timeZone) {
    const text = dialect === 'mysql' ? 'varchar(40) collate utf8mb4_bin' : 'text';
    const stored = headers.map((name, index) => {
      const type = name === 'id' ? 'integer' : types[index];
      return [name, { number: 'double', text, datetime: name }[type] ?? type];
    });
    const placed = rows.map((row, place) => [...row, place]);
    const table = await createTable(engine, { ...Object.fromEntries(stored), place: 'integer' }, placed);
    // With no rows, only the author can say what SQLite's and MariaDB's columns are.
    const columns = rows.length > 0 ? [] : headers.map((name, index) => ({ name, type: types[index] }));
    return openTable(engine, `select ${headers} from ${table} order by place`, { timeZone, columns });
  }

  describe('the shared suite', () => tableSourceSuite(sourceOf, { collation: 'bytes', runs, instants }));
  describe('beside a table in memory', () => paritySuite(engine, runs));
  describe('types', () => typesSuite(engine));
  describe('text and names', () => textSuite(engine));
  describe('order', () => orderSuite(engine));
  describe('repeated names', () => repeatedNamesSuite(engine));
  describe('the ids of rows', () => rowIdsSuite(engine));
  describe('a server', () => serverSuite(engine));

  test('gives the rows, the counts, the types and the notes that a table in memory gives', async () => {
    const timeZone = 'America/Los_Angeles';
    // These sort alike under any collation.
    const names = ['ana', 'ana b', 'emma', 'jose', '', ' ', 'zed'];
    const rows = randomRows(400, 5).map((row, id) => row.with(2, row[2] && names[id % names.length]));
    if (!instants) for (const row of rows) row[5] &&= row[5].slice(0, 19);
    const grid = { headers: HEADERS, types: TYPES, rows };
    const [source, reference] = [
      await sourceOf(grid, timeZone),
      runNow(MemorySource.of(grid, { zones: { timeZone } })),
    ];
    const facts = async (of, question, cellOf = (cell) => cell) => {
      const { columns, rows, total, matched, notes } = await of.query(readQuery(question, of.columns, 100));
      const [types, shown] = [columns.map(({ name, type }) => [name, type]), rows.map((row) => row.shown.map(cellOf))];
      return { types, shown, total, matched, notes };
    };
    const near = (cell) => (typeof cell === 'number' ? expect.closeTo(cell, 8) : cell);
    // Among themselves, a database orders empty text and null.
    const isPortable = ({ filters, sort }) =>
      !sort.some(({ column }) => column === 'name') &&
      !filters.some(({ column, op }) => column === 'name' && /[<>]/.test(op));
    const agrees = async (question) => {
      expect(await facts(source, question)).toEqual(await facts(reference, question, near));
    };
    await fc.assert(fc.asyncProperty(questions.filter(isPortable), agrees), { seed: 11, numRuns: 2 * runs });
  });
  return engine;
}
