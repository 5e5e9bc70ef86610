import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dsvFormat } from 'd3-dsv';
import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { expect, onTestFinished, test } from 'vitest';
import { rootOf } from '../../../test/support/content.ts';
import { startDuckdb } from '../../../test/support/engines/duckdb.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';

async function csvOf(headers, rows, question) {
  return (await rootOf(RichContent.table(headers, rows)).page({ csv: true, ...question })).text;
}

async function linesOf(header, cells) {
  const text = await csvOf(
    [header],
    cells.map((cell) => [cell]),
  );
  return text.split('\r\n').slice(0, -1);
}

test('formulas stay text', async () => {
  const formulas = ['=1+1', '+1', '-1+1', '@a', ' =1', '-A1', '-$5+cmd', '-', '+491711234567', '-Infinity'];
  expect(await linesOf('=h', [...formulas, '\t1', 'x;=1+1', 'x;y', 'a,"b"\n', null])).toEqual([
    "'=h",
    ...formulas.map((formula) => `'${formula}`),
    `"'\t1"`,
    `"x;'=1+1"`,
    '"x;y"',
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
    ['-$5.00', '-3.1%', 'words'],
    ['-$5.00', '-3.1%', 'words'],
  ],
])('the amounts %j stay numbers', async (cells, expected) => {
  expect((await linesOf('h', cells)).slice(1)).toEqual(expected);
});

test.each([[['-7 EUR', '5 USD', '+3 CHF', '-£2']], [['-R$5', '-R$ 7', 'R$9']], [['-7 kr', '-8 kr']]])(
  'the amounts %j keep their currencies',
  async (cells) => {
    const expected = cells.map((cell) => (/^[-+].*[a-z]/i.test(cell) ? `'${cell}` : cell));
    expect((await linesOf('h', cells)).slice(1)).toEqual(expected);
  },
);

test('groups and their figures have their units in their headers', async () => {
  const aggregate = ['sum', 'max', 'count'].map((op) => ({ op, column: 1, as: op }));
  const text = await csvOf(
    ['city', 'paid'],
    [
      ['Oslo', '7 EUR'],
      ['Oslo', '7.00 EUR'],
    ],
    { groupBy: [{ column: 0 }, { column: 1 }], aggregate },
  );
  expect(text).toBe('city,paid (EUR),sum (EUR),max (EUR),count\r\nOslo,7,14,7,2\r\n');
});

test('with any separator no cell is a formula, and with commas only apostrophes are added', async () => {
  const pieces = fc.constantFrom(...'=+-@;,\t\n\r" x', '=f()');
  const text = fc.array(pieces, { maxLength: 6 }).map((some) => some.join(''));
  const row = fc.tuple(text, text, text);
  const holds = async (headers, rows) => {
    const csv = await csvOf(headers, rows);
    // Under another separator such a quote opens a field. d3 then drops a character at its end, and a spreadsheet does not.
    const opensField = [headers, ...rows].flat().some((cell) => /[;\t\r\n]("|$)/.test(cell));
    for (const separator of opensField ? ',' : ',;\t') {
      const cells = dsvFormat(separator).parseRows(csv).flat();
      expect(cells.filter((cell) => /^ *[=+\-@]/.test(cell))).toEqual([]);
    }
    const read = dsvFormat(',').parseRows(csv);
    expect(read.map((cells) => cells.map((cell) => cell.replaceAll("'", '')))).toEqual([headers, ...rows]);
  };
  await fc.assert(fc.asyncProperty(row, fc.array(row, { maxLength: 4 }), holds), { seed: 27, numRuns: 1_000 });
});

test('a line that starts with a negative number is no formula as one cell, and DuckDB still sums it', async () => {
  const csv = await csvOf(
    ['n', 'note'],
    [
      [-5, '1+f()'],
      [-2, 'plain'],
      [10, 'x;=1+1'],
    ],
  );
  expect(
    dsvFormat(';')
      .parseRows(csv)
      .map(([first]) => first),
  ).toEqual(['n,note', ' -5,1+f()', '-2,plain', '10,"x']);
  const file = join(await scratchFolder(), 'table.csv');
  writeFileSync(file, csv);
  const engine = await startDuckdb();
  onTestFinished(engine.stop);
  expect(await engine.plainRun(`select sum(n)::int as n, max(note) as note from '${file}'`)).toEqual([
    { n: 3, note: "x;'=1+1" },
  ]);
});
