import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';

const auto = (text) => RichContent.auto(text).toDict();
const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1)).join('\n');

describe('one result, as programs print it', () => {
  const rows = (missing) => [
    ['1', 'first\nsecond', '10', 'x'],
    [missing, 'a | b', '20', 'p\nq'],
    ['3', '東京 | é', missing, 'C++'],
    ['4', missing, '35', ''],
  ];
  test.each([
    [
      'psql',
      '',
      `
 id |   note   | amount | tail 
----+----------+--------+------
  1 | first   +|     10 | x
    | second   |        | 
    | a | b    |     20 | p   +
    |          |        | q
  3 | 東京 | é |        | C++
  4 |          |     35 | 
(4 rows)`,
    ],
    [
      'psql with a frame',
      '',
      `
+----+----------+--------+------+
| id |   note   | amount | tail |
+----+----------+--------+------+
|  1 | first   +|     10 | x    |
|    | second   |        |      |
|    | a | b    |     20 | p   +|
|    |          |        | q    |
|  3 | 東京 | é |        | C++  |
|  4 |          |     35 |      |
+----+----------+--------+------+
(4 rows)`,
    ],
    [
      'psql in Unicode',
      '',
      `
 id │   note   │ amount │ tail 
────┼──────────┼────────┼──────
  1 │ first   ↵│     10 │ x
    │ second   │        │ 
    │ a | b    │     20 │ p   ↵
    │          │        │ q
  3 │ 東京 | é │        │ C++
  4 │          │     35 │ 
(4 rows)`,
    ],
    [
      'psql, expanded',
      '',
      `
-[ RECORD 1 ]----
id     | 1
note   | first   +
       | second
amount | 10
tail   | x
-[ RECORD 2 ]----
id     | 
note   | a | b
amount | 20
tail   | p       +
       | q
-[ RECORD 3 ]----
id     | 3
note   | 東京 | é
amount | 
tail   | C++
-[ RECORD 4 ]----
id     | 4
note   | 
amount | 35
tail   | `,
    ],
    [
      'MariaDB',
      'NULL',
      `
+------+--------------+--------+------+
| id   | note         | amount | tail |
+------+--------------+--------+------+
|    1 | first
second |     10 | x    |
| NULL | a | b        |     20 | p
q  |
|    3 | 東京 | é     |   NULL | C++  |
|    4 | NULL         |     35 |      |
+------+--------------+--------+------+`,
    ],
    [
      'MariaDB, vertical',
      'NULL',
      `
*************************** 1. row ***************************
    id: 1
  note: first
second
amount: 10
  tail: x
*************************** 2. row ***************************
    id: NULL
  note: a | b
amount: 20
  tail: p
q
*************************** 3. row ***************************
    id: 3
  note: 東京 | é
amount: NULL
  tail: C++
*************************** 4. row ***************************
    id: 4
  note: NULL
amount: 35
  tail: `,
    ],
    [
      'SQLite in a box',
      '',
      `
┌────┬────────┬────────┬──────┐
│ id │  note  │ amount │ tail │
├────┼────────┼────────┼──────┤
│ 1  │ first  │ 10     │ x    │
│    │ second │        │      │
├────┼────────┼────────┼──────┤
│    │ a | b  │ 20     │ p    │
│    │        │        │ q    │
├────┼────────┼────────┼──────┤
│ 3  │ 東京 | é │        │ C++  │
├────┼────────┼────────┼──────┤
│ 4  │        │ 35     │      │
└────┴────────┴────────┴──────┘`,
    ],
    [
      'SQLite in columns',
      '',
      `
id  note    amount  tail
--  ------  ------  ----
1   first   10      x   
    second              

    a | b   20      p   
                    q   

3   東京 | é          C++ 

4           35          `,
    ],
  ])('%s', (_, missing, text) => {
    const table = { headers: ['id', 'note', 'amount', 'tail'], rows: rows(missing) };
    expect(auto(text.slice(1))).toMatchObject(table);
    expect(auto(text.slice(1).replaceAll('\n', '\r\n'))).toMatchObject(table);
  });
});

test.each([
  [
    'psql, wrapped to a width',
    `
 id |      note      | amount 
----+----------------+--------
  1 | some long word.|      5
    |.s that wrap ar.| 
    |.ound the line  | 
  2 | b              |      6
(2 rows)`,
    [
      ['id', 'note', 'amount'],
      ['1', 'some long words that wrap around the line', '5'],
      ['2', 'b', '6'],
    ],
  ],
  [
    'psql, with one column',
    `
 thing 
-------
 a, b
 
 c|d
 e    +
 f
(4 rows)`,
    [['thing'], ['a, b'], ['NULL'], ['c|d'], ['e\nf']],
  ],
  [
    'MariaDB, with one column',
    `
+-------+
| thing |
+-------+
| a     |
| NULL  |
+-------+`,
    [['thing'], ['a'], ['NULL']],
  ],
  ['Markdown, with one column', '\n| Fruit |\n|---|\n| Fig, dried |\n| Pear |', [['Fruit'], ['Fig, dried'], ['Pear']]],
  [
    'Markdown, with no outer bars',
    '\nid | n\n--|--\n | 5\nb | 7',
    [
      ['id', 'n'],
      ['', '5'],
      ['b', '7'],
    ],
  ],
  [
    'Polars',
    `
shape: (3, 3)
┌──────┬────────┬────────┐
│ id   ┆ note   ┆ amount │
│ ---  ┆ ---    ┆ ---    │
│ i64  ┆ str    ┆ i64    │
╞══════╪════════╪════════╡
│ 1    ┆ first  ┆ 10     │
│      ┆ second ┆        │
│ null ┆ a | b  ┆ 20     │
│ 3    ┆ c      ┆ 35     │
└──────┴────────┴────────┘`,
    [
      ['id', 'note', 'amount'],
      ['1', 'first\nsecond', '10'],
      ['null', 'a | b', '20'],
      ['3', 'c', '35'],
    ],
  ],
  [
    'Spark',
    '\n+---+----+\n|tag|   n|\n+---+----+\n|C++|   1|\n|a|b|NULL|\n+---+----+',
    [
      ['tag', 'n'],
      ['C++', '1'],
      ['a|b', 'NULL'],
    ],
  ],
  [
    'sqlcmd',
    '\nid  city\n--- --------\n  1 New York\n 22 A, B\n\n(2 rows affected)',
    [
      ['id', 'city'],
      ['1', 'New York'],
      ['22', 'A, B'],
    ],
  ],
  [
    'SQL*Plus, with tabs and pages',
    '\n\tID NAME\n---------- -----\n\t 1 Ann\n\t 2 Bo\n\n\tID NAME\n---------- -----\n\t 3 Cy\n\n3 rows selected.',
    [
      ['ID', 'NAME'],
      ['1', 'Ann'],
      ['2', 'Bo'],
      ['3', 'Cy'],
    ],
  ],
  [
    'rules between groups of rows',
    '\n+---+---+\n| k | n |\n+---+---+\n| a | 1 |\n|   | 2 |\n+---+---+\n| b | 7 |\n|   | 5 |\n+---+---+',
    [
      ['k', 'n'],
      ['a', '1'],
      ['', '2'],
      ['b', '7'],
      ['', '5'],
    ],
  ],
])('%s', (_, text, [headers, ...rows]) => expect(auto(text.slice(1))).toMatchObject({ headers, rows }));

test('a rule makes a header of any words', () => {
  const { headers, rows } = auto(' foo | bar\n-----+-----\n aa  | bbb\n c   | dd\n eee | f');
  expect([headers, rows.length]).toEqual([['foo', 'bar'], 3]);
});

test('the types, dots and count of DuckDB are no rows', () => {
  const { headers, rows, facts } = auto(`
┌─────────┬────────────┐
│  name   │   amount   │
│ varchar │   int32    │
├─────────┼────────────┤
│ Ann     │         10 │
│  ·      │          · │
│ Cy      │         35 │
├─────────┴────────────┤
│  900 rows (2 shown)  │
└──────────────────────┘`);
  expect([headers, ...rows].join(' ')).toBe('name,amount Ann,10 Cy,35');
  expect(facts.notes).toEqual(['# The rows are truncated in the middle.', '900 rows (2 shown)']);
});

test('rows of several lines are whole in a long text', () => {
  const wrapped = lines(3000, (n) => ` ${String(n).padStart(4)} | a   +|  5\n      | b    | `);
  const { rows } = auto(`  id  | note | n \n------+------+----\n${wrapped}\n(3000 rows)`);
  expect(rows).toEqual(Array.from({ length: 3000 }, (_, at) => [`${at + 1}`, 'a\nb', '5']));
  expect(auto(lines(1500, (n) => `-[ RECORD ${n} ]\nid | ${n}\nn  | 5`)).rows).toHaveLength(1500);
});

test('a line that does not keep to the columns stays, with a caution', () => {
  const some = lines(25, () => 'Ann   10');
  const { rows, facts } = auto(`name  n\n----  --\n${some}\nBartholomew 7\n${some}`);
  expect(rows).toHaveLength(51);
  expect(facts.caution).toContain('Bartholomew 7');
});

test.each([
  [
    'a plan',
    `
                            QUERY PLAN                             
-------------------------------------------------------------------
 Sort  (cost=35.89..36.92 rows=410 width=265)
   Sort Key: oid
   ->  Seq Scan on pg_class  (cost=0.00..18.10 rows=410 width=265)
(3 rows)`,
  ],
  ['a heading', '\n Usage\n-------\n Run it.\n Then wait.\n'],
])('%s stays text', (_, text) => expect(auto(text)).toEqual({ kind: 'code', text }));

describe('a header in capitals needs no rule', () => {
  test('a cell may have spaces, or be empty', () => {
    const { headers, rows } = auto(`CONTAINER ID   STATUS                  PORTS                      CPU(%)\r
4c01db0b339c   Up 2 hours              80->80/tcp, 443->443/tcp   12\r
d7886598dbe2   Exited (0) 2 days ago                              0\r
`);
    expect([headers, ...rows]).toEqual([
      ['CONTAINER ID', 'STATUS', 'PORTS', 'CPU(%)'],
      ['4c01db0b339c', 'Up 2 hours', '80->80/tcp, 443->443/tcp', '12'],
      ['d7886598dbe2', 'Exited (0) 2 days ago', '', '0'],
    ]);
  });

  test('several tables stay apart, though their columns line up', () => {
    const { components } = auto(
      'NAME    READY   AGE\npod/a   1/1     5d\npod/b   0/1     2d\n\nNAME    TYPE    AGE\nsvc/a   Node    9d\n',
    );
    expect(components.map(({ headers, rows }) => [headers, ...rows].join(' '))).toEqual([
      'NAME,READY,AGE pod/a,1/1,5d pod/b,0/1,2d',
      'NAME,TYPE,AGE svc/a,Node,9d',
    ]);
  });

  test('later rows may be aligned anew, as kubectl does for each page', () => {
    const pages = [lines(50, () => 'a      Running   1'), lines(50, () => 'a-long-name   Failed   2')];
    const { rows, facts } = auto(`NAME   STATUS    RESTARTS\n${pages.join('\n')}`);
    expect([rows.length, rows[0], rows[99], facts]).toEqual([
      100,
      ['a', 'Running', '1'],
      ['a-long-name', 'Failed', '2'],
      undefined,
    ]);
  });

  test.each([
    [
      'columns with one space between them',
      'USER       PID %CPU COMMAND\nroot         1  0.7 init\nroot        22  0.0 sh\n',
    ],
    ['codes', 'AAPL   US   NASDAQ\nMSFT   US   NASDAQ\nSAP    DE   XETRA\n'],
    ['warnings', 'KEEP THE NAME.  IN NO EVENT SHALL THE\nAUTHORS BE LIABLE FOR ANY CLAIM.  THIS IS SO.\n'],
  ])('%s stay text', (_, text) => expect(auto(text)).toMatchObject({ kind: 'code', text }));
});

test('aligned text with no rule says why it is no table', () => {
  const text = '   id region  amount\n0   1  North      11\n1   2  South      48\n2   3   East      85\n';
  expect(auto(text)).toMatchObject({ kind: 'code', text, remark: expect.stringContaining('no rule under a header') });
});

describe('line numbers', () => {
  const numbered = (list, mark = '\t', first = 1) =>
    list.map((line, at) => `${String(first + at).padStart(6)}${mark}${line}`).join('\n');
  const csv = ['amount,region', '111,North', '148,"South\nEast"', '185,West'].join('\n').split('\n');
  const table = {
    headers: ['amount', 'region'],
    rows: [
      ['111', 'North'],
      ['148', 'South\nEast'],
      ['185', 'West'],
    ],
  };

  test.each([
    ['tabs', numbered(csv)],
    ['arrows', numbered(csv, '→')],
    ['no padding', numbered(csv, '→').replace(/^ +/gm, '')],
    ['a trimmed start', numbered(csv).trim()],
    ['words around', `Here is the file:\n${numbered(csv)}\n\nThat is all of it.`],
  ])('are no data, with %s', (_, text) => expect(auto(text)).toMatchObject(table));

  test('that start later show the rows to be a part', () => {
    const { rows, facts } = auto(numbered(['5,North', '7,South', '9,West'], '\t', 99));
    expect(rows.join(' ')).toBe('5,North 7,South 9,West');
    expect(facts.caution).toContain('starts at line 99');
  });

  test.each([
    ['code', ['def f(a, b):', '\treturn a, b', '', 'x, y = f(1, 2)', 'print(x, y)']],
    ['JSON', ['{', '  "a": 1,', '  "b": 2', '}']],
    ['prose', ['Dear Ann', 'We got it', 'Two were broken', 'Send more', 'Bob']],
  ])('stay on %s', (_, list) => expect(auto(numbered(list))).toEqual({ kind: 'code', text: numbered(list) }));

  test.each(['1\tAnn\t5\n2\tBo\t7\n3\tCy\t4', 'id\tname\tn\n 1\tAnn\t5\n 2\tBo\t7\n 3\tCy\t4'])('are not ids', (text) =>
    expect(auto(text).rows[1]).toEqual(['2', 'Bo', '7']),
  );
});
