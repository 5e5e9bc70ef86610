import { expect, test } from 'vitest';
import { createTable, openTable } from '../../test/support/engines/tables.ts';

const STATES = ['up', 'Up', null, 'up', ''];

export function rowIdsSuite(engine) {
  let made: Promise<string> | undefined;
  async function open(sql, options) {
    const rows = Array.from({ length: 60 }, (_, n) => [n, STATES[n % 5], n % 2, `2024-03-15 10:${10 + (n % 7)}:00`]);
    made ??= createTable(engine, { n: 'integer', state: 'text', size: 'double', seen: 'clock' }, rows);
    return openTable(engine, sql.replace('$T', await made), options);
  }

  /** The rows of all pages, each of which must start with the row that the last one named. */
  async function inPages(table, limit, question) {
    let page = await table.answer({ ...question, limit });
    const rows = [...page.rows];
    while (page.nextId !== undefined) {
      const { nextId } = page;
      page = await table.answer({ ...question, offset: rows.length, limit });
      expect(page.rows[0].id).toBe(nextId);
      rows.push(...page.rows);
    }
    return rows;
  }

  test.each([
    ['side by side', 'select state, size from $T'],
    ['scattered by an order that is not shown', 'select state, size from $T order by n desc'],
    ['equal only as they are shown', 'select seen, state, size from $T', [{ name: 'seen', type: 'date' }]],
  ])('with no key, equal rows that are %s have one id each, on any page', async (_, sql, columns) => {
    const table = await open(sql, { columns });
    const whole = await inPages(table, 100);
    expect(new Set(whole.map(({ id }) => id)).size).toBe(60);
    expect(await inPages(table, 13)).toEqual(whole);
    const question = {
      sort: { column: 'size', descending: true },
      filters: [{ column: 'state', op: 'exactly', value: ['up'] }],
    };
    const kept = (size) => whole.filter(({ cells }) => cells.at(-2) === 'up' && cells.at(-1) === size);
    expect(await inPages(table, 7, question)).toEqual([...kept(1), ...kept(0)]);
  });

  test('a question that lists keys is refused if one names two rows, though no page shows both', async () => {
    const table = await open('select n % 59 as id, size from $T', { key: 'id' });
    const sumOf = (value) =>
      table.ask({ filters: [{ column: 'id', op: 'exactly', value }], aggregate: [{ op: 'sum', column: 'size' }] });
    expect(await sumOf([1, 2, 3])).toEqual([[2]]);
    await expect(sumOf([0, 1, 99])).rejects.toThrow('The key "id" repeats 0.');
  });
}
