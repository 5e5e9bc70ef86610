import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { rootOf } from '../../../test/support/content.ts';

async function linesOf(header, cells) {
  const table = RichContent.table(
    [header],
    cells.map((cell) => [cell]),
  );
  return (await rootOf(table).page({ csv: true })).text.split('\r\n').slice(0, -1);
}

test('formulas stay text', async () => {
  const formulas = ['=1+1', '+1', '-1+1', '@a', ' =1', '\t1', '-A1', '-$5+cmd', '-', '+491711234567', '-Infinity'];
  expect(await linesOf('=h', [...formulas, 'a,"b"\n', null])).toEqual([
    "'=h",
    ...formulas.map((formula) => `'${formula}`),
    '"a,""b""\n"',
    '""',
  ]);
});

test.each([
  [
    [-5, '-5.5', '+3', '-1e3', ' -7'],
    ['-5', '-5.5', '+3', '-1e3', '-7'],
  ],
  [
    ['-$5.00', '($2.00)', '-$1,200.50'],
    ['-$5.00', '($2.00)', '"-$1,200.50"'],
  ],
  [
    ['-3.1%', '+2%'],
    ['-3.1%', '+2%'],
  ],
  [
    ['-1.200,50 €', '-0,00 €'],
    ['"-1.200,50 €"', '"-0,00 €"'],
  ],
  [
    ['-R$5', '-R$ 7', 'R$9'],
    ['-5', '-7', 'R$9'],
  ],
  [
    ['-$5.00', '-3.1%', 'words'],
    ['-$5.00', '-3.1%', 'words'],
  ],
])('the amounts %j stay numbers', async (cells, expected) => {
  expect((await linesOf('h', cells)).slice(1)).toEqual(expected);
});
