import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { dsvFormat } from 'd3-dsv';
import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { many } from '../../test/support/content.ts';

const auto = (value, options) => RichContent.auto(value, options).toDict();

describe('CSV', () => {
  const lines = ['id,name,total', '1,"Berg, Åsa",1200.50', '2,"Bo ""B"" Li",', '3,Cy,-5'];
  const clean = {
    kind: 'table',
    headers: ['id', 'name', 'total'],
    rows: [
      ['1', 'Berg, Åsa', '1200.50'],
      ['2', 'Bo "B" Li', ''],
      ['3', 'Cy', '-5'],
    ],
  };
  const joinedBy = (delimiter) => dsvFormat(delimiter).formatRows([clean.headers, ...clean.rows]);

  test.each([
    ['Windows line ends and a byte order mark', `\ufeff${lines.join('\r\n')}\r\n`],
    ['doubled line ends', lines.join('\r\r\n')],
    ['old Mac line ends', lines.join('\r')],
    ['semicolons', joinedBy(';')],
    ['tabs', joinedBy('\t')],
    ['a sep line', `sep=;\n${joinedBy(';')}`],
    ['spaces around cells', 'id , name , total\n1, "Berg, Åsa" , 1200.50\n 2, "Bo ""B"" Li", \n3, Cy, -5 '],
    ['empty columns at the sides', lines.map((line) => `,${line},`).join('\n')],
    ['blank rows', `\n${lines.join('\n').replace('\n3', '\n,,\n  \n3')}\n,,\n\n`],
    ['a short row', lines.join('\n').replace(',\n', '\n')],
    ['a repeated header', [...lines.slice(0, 3), lines[0], lines[3]].join('\n')],
    ['a code fence', `\`\`\`csv\n${lines.join('\n')}\n\`\`\``],
    [
      'the rules of psql',
      ' id | name | total\n----+------+---\n 1 | Berg, Åsa | 1200.50\n 2 | Bo "B" Li | \n 3 | Cy | -5',
    ],
    ['Markdown bars', '| id | name | total |\n|--:|---|---|\n|1|Berg, Åsa|1200.50|\n|2|Bo "B" Li||\n|3|Cy|-5|'],
  ])('with %s', (_, text) => expect(auto(text)).toEqual(clean));

  test.each([
    [['Orders,,', ',,', ...lines], { notes: ['Orders'] }],
    [
      ['Exported,2026-01-31', '# By hand', ...lines, '(3 rows)'],
      { notes: ['Exported, 2026-01-31', '# By hand', '(3 rows)'] },
    ],
    [[...lines, ',,', 'Source: the shop,,'], { notes: ['Source: the shop'] }],
    [[...lines, 'Total,,1195.50'], { 'total row': { id: 'Total', total: '1195.50' } }],
    [
      [...lines, ',,"1,195.50"', 'Made on 2026-02-01,by Al,'],
      { notes: ['Made on 2026-02-01, by Al'], 'total row': { total: '1,195.50' } },
    ],
    [['Found 3 orders, all paid, newest first', ...lines], { notes: ['Found 3 orders, all paid, newest first'] }],
    [[...lines, '', 'Showing 3 of 9,000 rows'], { notes: ['Showing 3 of 9,000 rows'] }],
    [[...lines, '... (truncated, 4000 more rows)'], { notes: ['... (truncated, 4000 more rows)'] }],
    [[lines[0], ',,EUR', ...lines.slice(1)], { units: { total: 'EUR' } }],
  ])('what is no data stands beside the rows: %j', (text, facts) => {
    expect(auto(text.join('\n'))).toEqual({ ...clean, facts });
  });

  test.each([
    ['station,litres\nShell,40\nEsso,35\nTotal,20', 3, '1 row is'],
    ['team,points\nAl,1\nBo,2\nA Total,3\nCy,4\nB Total,4\nGrand Total,7', 6, '3 rows are'],
  ])('a total that does not add up stays a row, with a caution: %j', (text, length, words) => {
    const { rows, facts } = auto(text);
    expect([rows.length, facts]).toEqual([length, { caution: expect.stringContaining(words) }]);
  });

  test('numbers that a semicolon puts in doubt get a caution', () => {
    expect(auto('id;sum\n1;1.250\n2;80').facts.caution).toContain('1.250 is read as 1.25');
    expect(auto('id;sum\n1;1.250\n2;80,5').facts).toBeUndefined();
  });

  test.each([
    'secs,mem\ntimeout,OOM\n12,100\n14,200\n15,300',
    'name,team,points\nAl,A,1\nBo,B,2\nCy,C,3\nDee Smith',
    'Kunde;Stadt\nAl;Ulm\nBo;Ulm\nCy;Ulm\nDi;Ulm',
  ])('every line under the header is a row: %j', (text) => expect(auto(text).rows).toHaveLength(4));

  test.each([
    [',a,b\n0,x,y\n1,z,w', ['column 1', 'a', 'b']],
    ['Country,2020,2021\nChad,5,6', ['Country', '2020', '2021']],
    ['name,city\nAda,London', ['name', 'city']],
    ['Ort;Preis, brutto\nUlm;1,5\nJena;2,5', ['Ort', 'Preis, brutto']],
  ])('%j has the headers %j', (text, headers) => expect(auto(text).headers).toEqual(headers));

  test.each(['airports.csv', 'birdstrikes.csv', 'unemployment.tsv'])('%s is read as DuckDB reads it', async (name) => {
    const path = `node_modules/vega-datasets/data/${name}`;
    const duck = await (await DuckDBInstance.create()).connect();
    const judged = await duck.runAndReadAll(`from read_csv('${path}', all_varchar = true)`);
    const { headers, rows } = auto(readFileSync(path));
    expect(headers).toEqual(judged.columnNames());
    expect(rows).toEqual(judged.getRows().map((row) => row.map((cell) => cell ?? '')));
  });

  test('any cells come back as they were quoted', () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a1,;\t|" \n\ré'), maxLength: 6 });
    const rowLists = fc.array(fc.tuple(fc.nat().map(String), cell, cell), { minLength: 1 });
    fc.assert(
      fc.property(rowLists, fc.constantFrom(...',;\t'), (rows, delimiter) => {
        const quoted = rows.map((row) => row.map((each) => `"${each.replaceAll('"', '""')}"`).join(delimiter));
        expect(auto([['id', 'x', 'y'].join(delimiter), ...quoted].join('\r\n')).rows).toEqual(rows);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

test.each([
  ['prose', 'Dear Ada, hello.\nAs promised, the notes.\nBest, Bo'],
  ['nothing', ''],
  ['only a header', 'id,name\n'],
  ['no header', 'Ada,36,1.7\nBo,41,1.8'],
  ['words with no header', 'Alice,London,Engineer\nBob,Paris,Designer\nCy,Rome,Cook\nDi,Oslo,Pilot'],
  ['a list of changed files', 'D\tdel.txt\nM\tREADME.md\nM\tsrc/a.ts\nM\tsrc/b.ts\nM\tsrc/c.ts'],
  ['counts that start with none', '-\t-\tlogo.png\n3\t1\tsrc/a.ts\n10\t0\tb.ts'],
  ['a header that is too short', 'name,city\nAl,Paris,France\nBo,Rome,Italy\nCy,Oslo,Norway\nDi,Bern,Swiss'],
  ['an escaped bar', '| cmd | n |\n|---|---|\n| a \\| b | 1 |\n| c | 2 |\n| d | 3 |'],
  ['pipelines', 'cat a | wc\nls | sort\nps | head'],
  ['two tables of words', 'name,role\nal,dev\nbo,ops\n\nrepo,type\nweb,ts\napi,go'],
  ['an unquoted comma', 'id,name,total\n1,Ada,5\n2,Li, Bo,6\n3,Cy,7'],
  ['a quote that is never closed', 'id,name\n1,Ada\n2,"Bo\n3,Cy'],
  ['text after a quote', 'id,name\n1,"Bo" Li\n2,Cy'],
  ['two tables', `id,total\n${many(5, (id) => `${id},5`).join('\n')}\n\ncity,people\nUlm,9`],
  ['calls', 'move(1, 2)\nmove(3, 4)\nmove(5, 6)'],
  ['imports', 'from os import path, sep\nfrom re import sub, match\nfrom io import A, B\nfrom x import y, z'],
  ['SQL', "INSERT INTO t VALUES (1,'a',3);\nINSERT INTO t VALUES (2,'b',4);"],
  ['code indented with tabs', 'all:\n\tcc main.c\n\tstrip a.out\n\trm main.o'],
])('%s stays text', (_, text) => expect(auto(text)).toEqual({ kind: 'code', text }));

test.each([
  ['log', many(4, (index) => `2026-01-31 10:00:0${index},120 INFO started`).join('\n')],
  [
    'log',
    `Starting shop, version 2\n  File "app.py", line 12, in run\n${'2026-01-31 10:00:00,120 - app - INFO - up\n'.repeat(9)}`,
  ],
  ['log', many(4, (index) => `INFO|worker|job ${index}`).join('\n')],
  ['diff', '\x1b[1m--- x\x1b[m\n\x1b[1m+++ x\x1b[m\n\x1b[36m@@ -1 +1 @@\x1b[m\n-a\n+b\n'],
  ['diff', '--- a/x\n+++ b/x\n@@@ -1,1 -1,1 +1,1 @@@\n--a\n++b\n'],
  ['diff', 'diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n-a\n+b\n c\n'],
])('a %s is known by its lines', (language, text) => expect(auto(text)).toEqual({ kind: 'code', text, language }));
