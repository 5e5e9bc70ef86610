import { expect, test } from 'vitest';
import { createTable, openTable, quoted } from '../../test/support/engines/tables.ts';

const CELLS = [
  '100%',
  '100 x',
  'a_b',
  'axb',
  'a\\b',
  "O'Hara",
  '*?[a]',
  'a!',
  'Élan',
  'élan ',
  'ELAN',
  'Привет',
  '😀',
  '😎',
  '',
  ' ',
  null,
];

export function textSuite(engine) {
  let made: Promise<string> | undefined;
  async function words() {
    made ??= createTable(engine, { id: 'integer', word: 'text' }, [...CELLS.entries()]);
    return openTable(engine, `select * from ${await made} order by id`);
  }
  const found = async (table, question) => (await table.ask({ ...question, columns: ['word'] })).flat();
  const filter = (op, value) => ({ filters: [{ column: 'word', op, value }] });

  test.each([
    [{ search: '%' }, ['100%']],
    [{ search: '_' }, ['a_b']],
    [{ search: '\\' }, ['a\\b']],
    [{ search: "'" }, ["O'Hara"]],
    [{ search: '*?[' }, ['*?[a]']],
    [{ search: '!' }, ['a!']],
    [{ search: 'LA' }, ['Élan', 'élan ', 'ELAN']],
    [{ search: 'привет' }, ['Привет']],
    [{ search: '😎' }, ['😎']],
    [filter('starts with', 'a_'), ['a_b']],
    [filter('=', 'elan'), ['Élan', 'élan ', 'ELAN']],
    [filter('in', ['ÉLAN', '100%']), ['100%', 'Élan', 'élan ', 'ELAN']],
    [filter('exactly', ['élan', 'ELAN']), ['ELAN']],
    [filter('empty'), ['', ' ', null]],
  ])('%j finds just that', async (question, cells) => {
    expect(await found(await words(), question)).toEqual(cells);
  });

  test('text that is asked for travels only as a parameter', async () => {
    const table = await words();
    const text = "zq'); drop table zq; --";
    for (const op of ['=', '!=', '>', 'exactly', 'contains', 'starts with']) await table.ask(filter(op, text));
    await table.ask({
      search: text,
      groupBy: [{ column: 'word', as: text }],
      aggregate: [{ op: 'count', as: `${text}"` }],
    });
    expect(table.sent.filter(({ sql }) => sql.includes('zq'))).toEqual([]);
    expect(table.sent.filter(({ params }) => params.includes(text)).length).toBeGreaterThan(1);
  });

  test('a thousand values are one filter', async () => {
    const values = Array.from({ length: 999 }, (_, index) => `é${index}`);
    expect(await found(await words(), filter('in', [...values, 'AXB']))).toEqual(['axb']);
  });

  test('groups are exact whatever the collation, and all empty cells are one', async () => {
    const table = await words();
    const question = { groupBy: ['word'], aggregate: [{ op: 'count' }] };
    const { rows, total, notes } = await table.answer(question);
    expect([total, rows.at(-1).cells]).toEqual([15, [null, 3]]);
    expect(notes).toEqual([expect.stringContaining('Some groups of "word" differ only in case')]);
    expect(await table.ask({ aggregate: [{ op: 'distinct', column: 'word' }] })).toEqual([[14]]);
  });

  test.each([false, true])('empty cells sort last, with descending %s', async (descending) => {
    const sorted = await found(await words(), { sort: { column: 'word', descending } });
    expect(new Set(sorted.slice(-3))).toEqual(new Set(['', ' ', null]));
  });

  test('names with quotes, spaces, dots, marks and mixed case can be asked for', async () => {
    const names = ['say "hi"', "it's `x`", 'Unit Price', 'a.b', 'order', 'why? $1', 'v0', 'size', 'total'];
    const name = await createTable(engine, { n: 'integer' }, [[1], [2]]);
    const selected = names.map((each, index) => `n + ${index} as ${quoted(engine, each)}`);
    const table = await openTable(engine, `select ${selected} from ${name} order by ${quoted(engine, names[0])} desc`, {
      key: names[1],
    });
    expect(table.columns.map((column) => column.name)).toEqual(names);
    for (const [index, column] of names.entries()) {
      const filters = [{ column, op: '>', value: index }];
      expect(await table.ask({ filters, columns: [column] })).toEqual([[index + 2], [index + 1]]);
      const grouped = { filters, groupBy: [column], aggregate: [{ op: 'median', column }], sort: { column }, limit: 1 };
      expect(await table.ask(grouped)).toEqual([[index + 1, index + 1]]);
    }
  });
}
