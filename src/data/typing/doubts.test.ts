import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { asker, many } from '../../../test/support/content.ts';

/** Asks about a table of one column, named `a`. */
const askerOf = (cells, options) =>
  asker(
    RichContent.table(
      cells.map((a) => ({ a })),
      options,
    ),
  );
const SUM = { aggregate: [{ op: 'sum', column: 'a' }] };

test.each(['100\n200', '2\t111', '2  111', '1\r000,5', '-\n5'])('%j is not one number', async (cell) => {
  const { rows, notes } = await (await askerOf([cell, '5', '7']))(SUM);
  expect([rows, notes]).toEqual([[[12]], [expect.stringContaining('Skipped 1 cell')]]);
});

test.each([
  '100<br>200',
  '<s>999</s> 799',
  '799 <del>999</del>',
  '<span style="text-decoration: line-through">999</span> 799',
])('nor is %s in HTML', async (cell) => {
  const html = `<table><tr><th>item<th>a<tr><td>x<td>${cell}<tr><td>y<td>5<tr><td>z<td>7</table>`;
  const { rows, notes } = await (await asker(RichContent.auto(html)))(SUM);
  expect([rows, notes]).toEqual([[[12]], [expect.stringContaining('Skipped 1 cell')]]);
});

test.each([
  [
    ['999 799', '5', '7'],
    undefined,
    ['"a" is a number column, though 999 799 is read as one number and may be several.'],
  ],
  [['999 799', '5', '7'], 'fr', []],
  [['999\u202f799', '5', '7'], undefined, []],
  [['999 000', '806', '5'], undefined, []],
  [['998 599', '1 205', '7'], undefined, []],
  [['999 799', '5,5', '6,5'], undefined, []],
])('spaces group the digits of %j in the locale %s, with the notes %j', async (cells, locale, notes) => {
  expect(await (await askerOf(cells, { locale }))(SUM)).toMatchObject({ rows: [[999_811]], notes });
});

const GROUPS = { groupBy: ['a'] };
const where = (op, value) => ({ filters: [{ column: 'a', op, value }] });
const sameNumber = (pair) => `In "a", ${pair} count as the same number, though as versions or codes they would differ.`;

test.each([
  [
    ['2.1', '2.10', '2.05'],
    ['2.1', '2.05', '2.10'],
  ],
  [
    ['3.10', '3.11', '3.12'],
    ['3.10', 3.11, 3.12],
  ],
  [
    ['12E3', '45E2', '7E10', '1234'],
    [1234, '45E2', '12E3', '7E10'],
  ],
  [
    ['$3.10', '$3.1', '4.50'],
    [3.1, 4.5],
  ],
  [
    ['1,200.50', '3.10'],
    [3.1, 1200.5],
  ],
  [['7', 7, ' 7'], [7]],
])('%j have the groups %j', async (cells, groups) => {
  const { rows, notes } = await (await askerOf(cells))(GROUPS);
  expect([rows.flat(), notes]).toEqual([groups, []]);
});

test('a column that its author sums has plain groups', async () => {
  const ask = await askerOf(['3.10', '3.1', '4.50'], { columns: [{ name: 'a', total: 'sum' }] });
  expect(await ask(GROUPS)).toMatchObject({ rows: [[3.1], [4.5]], notes: [] });
});

test('prices with two spellings are summed, and only an answer that merges them says so', async () => {
  const ask = await askerOf(['10.10', '10.1', '7.25', '12']);
  expect(await ask(SUM)).toMatchObject({ rows: [[39.45]], notes: [] });
  expect(await ask(GROUPS)).toMatchObject({ rows: [[7.25], [10.1], [12]], notes: [sameNumber('10.10 and 10.1')] });
  expect((await ask({ ...GROUPS, ...where('>', 11) })).notes).toEqual([]);
});

test.each([
  GROUPS,
  { aggregate: [{ op: 'distinct', column: 'a' }] },
  where('=', '250.0'),
  where('not in', ['250.0']),
  where('exactly', '250.0'),
])('the answer to %j says that it merges two codes', async (question) => {
  const ask = await askerOf(['250.0', '250.00', '250.01', '401.9']);
  expect((await ask(question)).notes).toEqual([sameNumber('250.0 and 250.00')]);
});

test('a filter says when it finds another spelling than it was given', async () => {
  const ask = await askerOf(['1.2', '1.10', '1.11', '1.25']);
  expect(await ask(where('=', '1.1'))).toMatchObject({ rows: [['1.10']], notes: [sameNumber('1.1 and 1.10')] });
  expect(await ask(where('=', '1.10'))).toMatchObject({ rows: [['1.10']], notes: [] });
});

test.each([
  ['=', '2024-03'],
  ['=', '2024'],
  ['in', ['2024-03-04']],
  ['starts with', '2024-03'],
])('%s %j on dates that stayed text says why it misses some', async (op, value) => {
  expect((await (await askerOf(['03/04/2024', '2024-03-04']))(where(op, value))).notes).toEqual([
    `"a" is a text column (03/04/2024 may have the day or the month first), so ${value} was compared as text and not as a date.`,
  ]);
  expect((await (await askerOf(['02134', '2024']))(where(op, value))).notes).toEqual([]);
});

test.each([
  ['NULL', 'long text', '"NULL"'],
  [[], [{ name: 'bug' }], '"[]"'],
])('a filter for empty cells points to those that are %j', async (nothing, something, example) => {
  const ask = await askerOf(many(6, (row) => (row % 3 ? something : nothing)));
  const notes = [`Text such as ${example} does not count as empty, and is in 2 cells of "a". Ask for it with "=".`];
  expect(await ask(where('empty'))).toMatchObject({ total: 0, notes });
  expect(await ask(where('not empty'))).toMatchObject({ total: 6, notes });
  expect(await ask(where('=', JSON.parse(example)))).toMatchObject({ total: 2, notes: [] });
});

test.each([
  [['900Mi', '12Gi'], '900Mi has a unit'],
  [['799MB', '7.5GB', '<none>', '12 kB'], '799MB has a unit'],
  [['45s', '3h12m', '5d'], '45s has a unit'],
  [['2 days ago', '13 minutes ago'], '2 days ago has a unit'],
  [['09:10:00', '1 day 02:00:00'], '1 day 02:00:00 is a time'],
  [['Wed Oct  5 10:00:00 2022', 'Fri Nov 11 09:00:00 2022'], '2022 is a time'],
  [['2024-03-10 01:30:00.5 +0100 CET', '2024-03-09 18:30:00.25 -0800 PST'], 'CET is a time'],
])('an answer that rests on the order of %j says that it is that of text', async (cells, cause) => {
  const ask = await askerOf(cells);
  const told = [expect.stringMatching(new RegExp(`${cause}.* is sorted as text`))];
  expect((await ask({ aggregate: [{ op: 'max', column: 'a' }] })).notes).toEqual(told);
  expect((await ask({ sort: { column: 'a' } })).notes).toEqual(told);
  expect((await ask({ filters: [{ column: 'a', op: '>', value: '1GB' }] })).notes).toEqual(told);
});

test.each([[['09:10:00', '23:00:00']], [['12A', '12B', '14C', '3D']], [['done at 10:00:00', 'started 09:00:00']]])(
  'the order of %j is in no doubt',
  async (cells) => expect((await (await askerOf(cells))({ sort: { column: 'a' } })).notes).toEqual([]),
);

test('the top of a sort tells of the cells that are no numbers, among the rows that match', async () => {
  const ask = await askerOf(['0', '147 (2m ago)', '2', '0', '12 (3d ago)']);
  const top = { sort: { column: 'a', descending: true }, limit: 1 };
  expect(await ask(top)).toMatchObject({
    rows: [['2']],
    notes: ['The sort puts last 2 cells of "a" that are not a number (such as 147 (2m ago)).'],
  });
  expect((await ask({ ...top, search: '0' })).notes).toEqual([]);
});
