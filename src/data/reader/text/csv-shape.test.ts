import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { dsvFormat } from 'd3-dsv';
import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { many, summarize } from '../../../../test/support/content.ts';
import { rounds } from '../../../../test/support/thorough.ts';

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
    [[...lines, '', 'Showing 3 of 9,000 rows'], { notes: ['Showing 3 of 9,000 rows'], caution: expect.any(String) }],
    [
      [...lines, '... (truncated, 4000 more rows)'],
      { notes: ['... (truncated, 4000 more rows)'], caution: expect.any(String) },
    ],
    [[lines[0], ',,EUR', ...lines.slice(1)], { units: { total: 'EUR' } }],
  ])('what is no data stands beside the rows: %j', (text, facts) => {
    expect(auto(text.join('\n'))).toEqual({ ...clean, facts });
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
      { seed: 1, numRuns: rounds(500) },
    );
  });
});

const parts = (text) => auto(text).components.map(({ title, headers, rows }) => [title, headers.join(), rows.length]);

describe('a header', () => {
  test.each([
    ['none', 'Ada,36,1.7\nBo,41,1.8', ['column 1', 'column 2', 'column 3'], 2],
    ['none, over placeholders', '-\t-\tlogo.png\n3\t1\ta.ts\n10\t0\tb.ts', ['column 1', 'column 2', 'column 3'], 3],
    ['none, with decimal commas', '1,5;2,5\n3,5;4,25\n0,5;9,5', ['column 1', 'column 2'], 3],
    ['none, under a title', 'Readings\n\n2024-01-01,5\n2024-01-02,7', ['column 1', 'column 2'], 2],
    [
      'none, between semicolons with commas inside',
      '16-11-2012;Cafe;-48,00;26,33\n12-10-2012;Visa 995,00 SHOP;-9,00;27,54\n12-09-2012;Bus;-3,90;26,80',
      ['column 1', 'column 2', 'column 3', 'column 4'],
      3,
    ],
    [
      'over rows whose last cell has commas',
      'id,code,name\n1,5,Port, Oslo\n2,7,Navy, Rome\n3,9,Pilots',
      ['id', 'code', 'name'],
      3,
    ],
    [
      'years over numbers like them',
      'Region,2023,2024\nNorth,1990,2050\nSouth,1950,2020',
      ['Region', '2023', '2024'],
      2,
    ],
    ['ranges', 'Customer,1-30,31-60\nAcme,100,50\nZed,20,5', ['Customer', '1-30', '31-60'], 2],
    [
      'questions',
      'How did you hear of us?,Would you come again?\nFriend,Yes\nWeb,No',
      ['How did you hear of us?', 'Would you come again?'],
      2,
    ],
    [
      'choices on a second line',
      'id,Uses,\n,Mail,Phone\n71,Mail,\n85,,Phone\n93,Mail,Phone',
      ['id', 'Uses Mail', 'Uses Phone'],
      3,
    ],
    ['under a title like a name', 'Title\nSales\nitem, qty\nA, 1\nB, 4', ['item', 'qty'], 2],
    ['one column with commas', 'Name\nLee, Ann\nRay, Bob\nDay, Cy', ['Name'], 3],
    [
      'under an opening balance',
      'Kontostand;;1.000,00\nDatum;Text;Betrag\n15.01.2024;A;-100,00\n16.01.2024;B;250,00',
      ['Datum', 'Text', 'Betrag'],
      2,
    ],
    ['under a detail as wide as itself', 'Filter,All\n\nitem,qty\nA,1\nB,4', ['item', 'qty'], 2],
    [
      'over the details of a series',
      'Series,Rate\nUnit:,Percent\nMultiplier:,1\n2009-01-02,0.38\n2009-01-05,0.41\n2009-01-06,0.42',
      ['Series', 'Rate'],
      3,
    ],
    ['none, and a label missing', 'a,1\nb,1\n,2', ['column 1', 'column 2'], 3],
    ['words alone', 'Vorname;Wohnort\nAnna;Ulm\nBernd;Jena', ['Vorname', 'Wohnort'], 2],
    ['one column', 'amount\n12\n13.5\n7', ['amount'], 3],
    ['one column of decimal commas', 'Preis\n1,5\n2,25\n7,5', ['Preis'], 3],
    ['one column of words', 'email\na@example.org\nb@example.org', ['email'], 2],
    ['empty columns after the last', 'id,n,,,,,,,,,,\n1,5,,,,,,,,,,\n2,7,,,,,,,,,,', ['id', 'n'], 2],
    ['under a title with commas', 'Sales, North, 2024\nitem,qty,price\nA,1,5\nB,4,7', ['item', 'qty', 'price'], 2],
    [
      'under a title of as many words',
      'Sales, by item, net\nitem,qty,price\nA,1,5\nB,4,7',
      ['item', 'qty', 'price'],
      2,
    ],
    [
      'under details',
      'Account:;123\nOwner:;Shop\nBalance:;5,00\n\nDatum;Text;Betrag\n01.02.24;Miete;-5,00\n02.02.24;Lohn;9,00',
      ['Datum', 'Text', 'Betrag'],
      2,
    ],
    [
      'under details with no break',
      'Report,Sales\nYear,2024\nRegion,North\nitem,qty,price\nA,1,5\nB,4,7',
      ['item', 'qty', 'price'],
      2,
    ],
    [
      'two lines, with groups',
      ',2023,,2024,\nRegion,Q1,Q2,Q1,Q2\nNorth,1,2,3,4\nSouth,5,6,7,9',
      ['Region', '2023 Q1', '2023 Q2', '2024 Q1', '2024 Q2'],
      2,
    ],
    [
      'two lines, with a name on the first alone',
      'Region,Sales,,Costs,\n,net,gross,net,gross\nNorth,1,2,3,4\nSouth,5,6,7,9',
      ['Region', 'Sales net', 'Sales gross', 'Costs net', 'Costs gross'],
      2,
    ],
    [
      'two full lines',
      'Product,Unit,Line\nname,price,amount\nA,1,5\nB,4,7',
      ['Product name', 'Unit price', 'Line amount'],
      2,
    ],
    ['repeated names', 'id,n,n\n1,5,6\n2,7,8', ['id', 'n', 'n'], 2],
  ])('%s', (_, text, headers, length) => {
    const table = auto(text);
    expect([table.headers, table.rows?.length]).toEqual([headers, length]);
  });

  test('words with no clear header are all rows, and the doubt is told', () => {
    const { rows, facts } = auto('Alice,London,Engineer\nBob,Paris,Designer\nCy,Rome,Cook\nDi,Oslo,Pilot');
    expect([rows.length, facts.caution]).toEqual([4, expect.stringContaining('No line is clearly a header')]);
  });

  test('groups over names that differ are a fact', () => {
    const { headers, facts } = auto('Order,,Value,\nid,item,qty,price\n1,A,1,5\n2,B,4,7');
    expect([headers, facts]).toEqual([
      ['id', 'item', 'qty', 'price'],
      { 'column groups': { Order: ['id', 'item'], Value: ['qty', 'price'] } },
    ]);
  });

  test('a file with only its names is a table with no rows, and a stray NUL does not make it binary', async () => {
    const read = async (text) => (await RichContent.fromBytes(Buffer.from(text), { name: 'a.csv' })).toDict();
    expect(await read('id,name\n')).toEqual({ kind: 'table', headers: ['id', 'name'], rows: [] });
    expect((await read('id,name\n1,A\0da\n')).rows).toEqual([['1', 'A\0da']]);
  });

  test('headings among the rows stay, and are told', () => {
    const { rows, facts } = auto('item,qty,price\nNorth,,\nA,1,5\nB,4,7\nSouth,,\nC,2,9');
    expect([rows.length, facts.caution]).toEqual([5, expect.stringContaining('2 rows have only a label')]);
  });

  test('one that is too short is told', () => {
    const { headers, facts } = auto('a,b\nx,1,2\ny,3,5\nz,5,9');
    expect([headers, facts.caution]).toEqual([['a', 'b', 'column 3'], expect.stringContaining('fewer names')]);
  });
});

describe('no row leaves on a guess', () => {
  test.each([
    ['placeholders first', 'a,b\nNA,NA\n1,2\n5,4', 3],
    ['brackets first', 'a,b\n(120.50),(3.00)\n1,2\n5,4', 3],
    ['short words first', 'a,b\nTBD,TBD\n1,2\n5,4', 3],
    ['dashes first', 'name,a,b\nAl,-,-\nBo,1,2\nCy,5,4', 3],
    ['a short last row of several words', 'name,n\nAl,1\nBo,5\nAcme Holding Group Ltd.', 3],
    ['a short last row with brackets', 'name,n\nAl,1\nBo,5\nDee Smith (new)', 3],
    ['a short last row with a number', 'id,name,n\n1,Al,1\n2,Bo,5\n3', 3],
    ['a last row with no figures', 'name,team,n\nAl,A,1\nBo,B,5\nCy the third of 9,C,', 3],
    [
      'a word among figures, after a blank line',
      'Name,Dept,Hours\nCy,Sales,8\nDee,Ops,7\n\nAnn,Sales,sick\nEve,Ops,6',
      4,
    ],
    ['a number like a year, after a blank line', 'name,n\nAl,1\n\nBo,2024\n\nCy,5\n\nDi,7', 4],
    ['a last row with a word, after a blank line', 'name,n\nAl,1\nBo,5\n\nCy,pending', 3],
    ['blank lines around a row with no figure', 'name,team,n\nAl,A,1\nBo,A,4\n\nCy,C,\n\nDi,B,\n\nEd,B,2\n', 5],
    ['words in place of the first dates', 'day,n\nsoon,4\nlater,9\n2024-01-02,1\n2024-01-03,5\n2024-01-04,2', 5],
    ['a rule of underscores', 'name,n\nAl,1\nBo,5\n________', 2],
    ['only dashes first', 'a,b\n-,-\n1,2\n5,4', 3],
    ['words that a program has', 'flow,n\nimport,1\nreturn goods,5\nimport,2\nclass A,9\nreturn goods,4\nclass B,3', 6],
    ['rows after a blank line', 'name,n\nAl,1\nBo,5\n\nCy,\nDi,2', 4],
    ['a row that starts with a hash', 'tag,n\n#a,1\n#b,5\n#c,2', 3],
    ['blank lines between all rows', 'name,n\n\nAl,1\n\nBo,5\n\nCy,2\n', 3],
  ])('%s', (_, text, length) => {
    const { rows, facts } = auto(text);
    expect([rows?.length, facts]).toEqual([length, undefined]);
  });
});

describe('quotes and cells that break the rules', () => {
  test.each([
    ['a quote that is never closed', 'id,name\n1,Ada\n2,"Bo\n3,Cy', ['Ada', '"Bo', 'Cy']],
    ['text after a quote', 'id,name\n1,"Bo" Li\n2,Cy', ['"Bo" Li', 'Cy']],
    ['bare quotes inside quotes', 'id,name\n1,"Bo "B" Li"\n2,Cy', ['Bo "B" Li', 'Cy']],
    ['quotes with a backslash', 'id,name\n1,"Bo \\"B\\", Li"\n2,Cy', ['Bo "B", Li', 'Cy']],
    ['a tab after a quote', 'id,n,unit\n1,"1,200.00"\t,kg\n2,"5.00"\t,kg', ['1,200.00', '5.00']],
    ['text as a formula', 'id,code\n1,="007"\n2,="x" & A1', ['007', '="x" & A1']],
    ['thousands with no quotes', 'id,sum\n1,2,512.77\n2,5.00\n3,1,200.00', ['2,512.77', '5.00', '1,200.00']],
    ['inches', 'id,name\n1,12" disc\n2,7"', ['12" disc', '7"']],
    [
      'two that would swallow rows',
      'id\tname\tn\n1\t"Lost song\t3\n2\tHit\t4\n3\tSingle 12"\t5\n4\tEnd\t6',
      ['"Lost song', 'Hit', 'Single 12"', 'End'],
    ],
    [
      'the same between commas',
      'id,name\n1,"Lost song\n2,Hit\n3,Single 12"\n4,End',
      ['"Lost song', 'Hit', 'Single 12"', 'End'],
    ],
    ['a line break inside a cell', 'id,name\n1,"Main St\nUlm, 89073"\n2,"a\nb"', ['Main St\nUlm, 89073', 'a\nb']],
    ['an escaped bar', '| n | cmd |\n|---|---|\n| 1 | a \\| b |\n| 5 | "c |', ['a | b', '"c']],
  ])('%s', (_, text, cells) => expect(auto(text).rows?.map((row) => row[1])).toEqual(cells));

  test.each([
    ['2,Li, Bo,6', ['2', 'Li, Bo', '6']],
    ['2,Li,Bo,6', ['2', 'Li,Bo', '6']],
    ['2,Li,1,200', ['2', 'Li', '1,200']],
    ['2,Li,6,checked', ['2', 'Li', '6', 'checked']],
  ])('the row %s is too long, loses nothing, and is told', (line, row) => {
    const { rows, facts } = auto(`id,name,total\n1,Ada,5\n${line}\n3,Cy,7\n4,Di,2`);
    expect([rows.length, rows[1], facts.caution]).toEqual([4, row, expect.stringContaining(line)]);
  });

  test('half a row, after a line break with no quotes, is told', () => {
    expect(
      auto('day,name,qty,sum\n2024-01-15,A,1,10\n2024-01-16,Baker\nLtd,2,25\n2024-01-17,Z,3,4').facts.caution,
    ).toContain('Ltd,2,25');
  });

  test('they are read alike wherever a block of the text ends', () => {
    const rows = Array.from({ length: 9_000 }, (_, id) => [`${id}`, ['a\r\nb, c', ' x ', '"', 'y'][id % 4], '']);
    const text = dsvFormat(',')
      .formatRows([['id', 'name', 'note'], ...rows])
      .replaceAll(', x ,', '," x ",');
    expect(auto(text).rows).toEqual(rows);
    expect(auto(text.replaceAll(',\n', ',\r\n')).rows).toEqual(rows);
  });
});

describe('several tables', () => {
  const [first, second] = ['item,qty\nA,1\nB,4', 'item,qty\nC,7\nD,2\nE,3'];

  test.each([
    ['files, as a server lists them', `/x/a.csv:\n${first}\n\n---\n/x/b.csv:\n${second}\n`, ['/x/a.csv', '/x/b.csv']],
    [
      'files, as head lists them',
      `==> a.csv <==\n${first}\n\n==> b.csv <==\n${second.replaceAll(',', ';')}`,
      ['a.csv', 'b.csv'],
    ],
    ['titles', `January\n${first}\n\nFebruary\n${second}`, ['January', 'February']],
    ['titles with no break', `January,\n${first}\nFebruary,\n${second}`, ['January', 'February']],
    ['two delimiters', `North\n${first}\n\nSouth\n${second.replaceAll(',', '\t')}`, ['North', 'South']],
    ['fences', `North:\n\`\`\`csv\n${first}\n\`\`\`\nSouth:\n\`\`\`\n${second}\n\`\`\``, ['North', 'South']],
    [
      'Markdown headings',
      '## North\n\n| item | qty |\n|--|--|\n| A | 1 |\n| B | 4 |\n\n## South\n\nLate.\n\nitem | qty\n--|--\nC | 7\nD | 2\nE | 3',
      ['North', 'South'],
    ],
  ])('under %s', (_, text, titles) =>
    expect(parts(text)).toEqual([
      [titles[0], 'item,qty', 2],
      [titles[1], 'item,qty', 3],
    ]),
  );

  test.each([
    [`${first}\n\ncity,people\nUlm,9`, 'city,people', 1],
    [`${first}\ncity,name,count\nUlm,x,9\nJena,y,4`, 'city,name,count', 2],
    ['month,year\n1,2018\n2,2007\nutc,t2m,rh,ws,sp\n1,2,3,4,5\n2,4,1,9,7', 'utc,t2m,rh,ws,sp', 2],
    ['name,role\nal,dev\nbo,ops\n\nproduct,type\nweb,ts\napi,go', 'product,type', 2],
  ])('with no titles: %j', (text, headers, length) => expect(parts(text)[1]).toEqual([undefined, headers, length]));

  test('with no headers, under titles', () => {
    expect(parts('TOP\na,100\nb,80\nc,70\n\nRISING\nd,+90%\ne,+60%\nf,+50%')).toEqual([
      ['TOP', 'column 1,column 2', 3],
      ['RISING', 'column 1,column 2', 3],
    ]);
  });

  test('side by side', () => {
    expect(
      parts('day,n,,region,sum\n2024-01-01,10,,N,30\n2024-01-02,20,,S,70\n2024-01-03,30,,Total,100\n2024-01-04,40,,,'),
    ).toEqual([
      [undefined, 'day,n', 4],
      [undefined, 'region,sum', 2],
    ]);
    expect(auto('name,a,,b,c\nx,1,,2,3\ny,4,,,').headers).toEqual(['name', 'a', 'b', 'c']);
  });

  test('a title with its page number does not start a table', () => {
    const page = (number) => `Journal,,Page ${number}\nday,item,qty\n2024-01-05,A,1\n2024-01-06,B,4\n`;
    expect(auto([1, 2, 3].map(page).join('\n')).rows).toHaveLength(6);
  });

  test('a printed page repeats its title and header, and is one table', () => {
    const { rows, facts } = auto(`Stock\n${first}\nPage 1 of 2\n\nStock\n${second}`);
    expect([rows.length, facts]).toEqual([5, { notes: ['Stock'], 'printed pages': 2 }]);
  });
});

describe('words around a table', () => {
  const table = 'item,state,qty\nA,x,1\nB,y,4';

  test.each([
    [`${table}\n\nLegend\nx,sold out\ny,in stock`, ['Legend', 'x, sold out', 'y, in stock']],
    [`${table}\n,,\nx,sold out,\ny,in stock,`, ['x, sold out', 'y, in stock']],
    [`${table}\n\nCode,Meaning\nx,sold out\ny,in stock`, ['Code, Meaning', 'x, sold out', 'y, in stock']],
    [`${table}\nSource: the shop\n* provisional`, ['Source: the shop', '* provisional']],
    [`${table}\n\nBy state,,\n,x,1\n,y,4`, ['By state', 'x, 1', 'y, 4']],
    [
      table.replace('\nB', '\n... [4400 lines truncated] ...\nB'),
      ['... [4400 lines truncated] ...'],
      expect.any(String),
    ],
    [`${table}\n\n"Made on Monday, 6 January"`, ['Made on Monday, 6 January']],
    [`${table}\n\nRows,2`, ['Rows, 2']],
  ])('are its notes: %j', (text, notes, caution = undefined) => {
    const { rows, facts } = auto(text);
    expect([rows?.length, facts]).toEqual([2, { notes, caution }]);
  });

  test('an export may have more small print than rows', () => {
    const text = `day,item,qty,price\n${'2024-01-05,A,1,2.50\n'.repeat(3)}\n${'The bank is not liable for these figures.\n'.repeat(40)}`;
    expect(auto(text).components.map(({ kind }) => kind)).toEqual(['table', 'code']);
  });

  test('notes that are too long for a summary follow it whole', () => {
    const notes = Array.from({ length: 30 }, (_, index) => `Note ${index}: the figure was revised in the spring.`);
    const [{ rows, facts }, below] = auto(`${table}\n${'C,x,2\n'.repeat(400)}\n${notes.join('\n')}`).components;
    expect([rows.length, facts]).toEqual([402, { more: 'in the next part' }]);
    expect(below).toEqual({ kind: 'code', title: 'Notes', text: notes.join('\n') });
  });

  test.each([
    [
      `# Guide\n\n${'Read this with care before you start. '.repeat(30)}\n\n| a | n |\n|---|---|\n| x | 1 |`,
      'most of it is other text',
    ],
    [
      'a,b\nc,d,e,f\ng,h,i\nj,k,l,m,n',
      'Its lines have commas, but are not read as a table, since they have from 2 to 5 cells',
    ],
  ])('the summary says why a text stays text: %#', async (text, reason) => {
    expect(auto(text).text).toBe(text);
    expect(await summarize(RichContent.auto(text), 1_700)).toContain(reason);
  });
});

test('rows past the limit are refused while they are read', () => {
  expect(() => RichContent.auto('1,2\n'.repeat(5_000_001))).toThrow('more than the limit of 5,000,000 rows');
});

test.each([
  ['prose', 'Dear Ada, hello.\nAs promised, the notes.\nBest, Bo'],
  ['nothing', ''],
  ['only a header', 'id,name\n'],
  ['pipelines', 'cat a | wc\nls | sort\nps | head'],
  ['a list of words', 'apples\npears\nplums\nfigs'],
  ['a list of files', 'README.md\npackage.json\nsrc\ntest'],
  ['a verse', 'Row, row, row your boat\nGently, down, the stream\nMerrily, merrily, merrily\nLife, is, but a dream'],
  ['a licence', 'Files: *\nCopyright: 2009, The Makers\n 2011, The Others\nLicense: MIT'],
  ['constants', `#ifndef K\n#define K\n${'#define K_ONE\t1\t2\n'.repeat(9)}#endif`],
  ['numbers in a program', `# Weights\nTABLE = (\n${'1,2,3,4,\n'.repeat(60)})`],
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

test.each(['https://ci.example/runs/N', 'botN@example.org'])(
  'a line with %s over more of those is a row',
  (address) => {
    const checks = Array.from({ length: 12 }, (_, at) => [`job${at}`, 'pass', `${at}s`, address.replace('N', at)]);
    checks[0] = ['build', 'fail', '2m3s', checks[0][3]];
    const { rows } = RichContent.auto(checks.map((row) => row.join('\t')).join('\n')).toDict();
    expect(rows).toEqual(checks);
  },
);
