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
