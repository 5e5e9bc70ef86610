import { mkdir, readdir, readFile, rm, symlink, truncate, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SCENE_META_KEY } from '../../src/protocol/view-protocol.ts';
import { call, handleOf, listen, textOf } from '../../test/support/connect.ts';
import { serveExample } from '../../test/support/engines/example.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { findFiles } from './files.ts';
import { confinedTo, openFolder } from './folder.ts';

const SECRET = 'word\nhunter2\n';

/** Serves `data`, which has a secret beside it and another in a folder whose name starts alike. */
async function serve(files, { links = {}, name = 'data', ...written } = {}) {
  const root = await scratchFolder();
  const folder = join(root, name);
  await mkdir(folder);
  for (const [file, body] of Object.entries({ ...files, '../secret.csv': SECRET, '../data-old/secret.csv': SECRET })) {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await writeFile(join(folder, file), body);
  }
  for (const [link, target] of Object.entries(links)) await symlink(join(root, target), join(folder, link));
  const database = await openFolder(folder, written);
  const { client, run, refusal } = await serveExample(database);
  const ask = async (sql) => textOf(await call(client, 'query', { sql }));
  const list = async (args = {}) => textOf(await call(client, 'list_tables', args)).split('\n');
  return { root, folder, database, client, run, ask, refusal, list };
}

async function parquetOf(sql) {
  const path = join(await scratchFolder(), 'made.parquet');
  const instance = await DuckDBInstance.create();
  await (await instance.connect()).run(`copy (${sql}) to '${path}'`);
  instance.closeSync();
  return readFile(path);
}

/** A DuckDB with the example's settings, and no check before it. */
async function confinedConnection(folder) {
  const instance = await confinedTo(findFiles(folder).files);
  onTestFinished(() => instance.closeSync());
  return instance.connect();
}

describe('files', () => {
  test('each is a table with its own rows, whatever it is called', async () => {
    const names = {
      '2024.csv': '"2024"',
      'LOUD.CSV': 'loud',
      'a1.csv': 'a1',
      'a[1].csv': 'a_1',
      'a*.csv': 'a_csv',
      'a?.csv': 'a_csv_2',
      'it\'s "v1.2".csv': 'it_s_v1_2',
      'order.csv': '"order"',
      'sales.csv': 'sales_csv',
      'year=2024/Q1 north.csv': 'year_2024_q1_north',
      '売上.csv': '"売上"',
    };
    const { client, list, run } = await serve(
      {
        ...Object.fromEntries(Object.keys(names).map((file, index) => [file, `n\n${700 + index}\n`])),
        'sales.PARQUET': await parquetOf('select 42 as n'),
      },
      { name: "Bob's [data]" },
    );
    const lines = await list();
    for (const [index, [file, name]] of Object.entries(names).entries()) {
      expect(lines).toContain(`${name} (n BIGINT) -- ${file}`);
      expect(await run(`from ${name}`)).toEqual([[BigInt(700 + index)]]);
      expect(textOf(await call(client, 'show_table', { name: name.replaceAll('"', '') }))).toContain(`${700 + index}`);
    }
    expect(await run('from sales_parquet')).toEqual([[42]]);
  });

  const day = (text) => new Date(text);
  test.each([
    ['excel.csv', '\ufeffzip;price\r\n01234;1,5\r\n10115;2,25\r\n', 'zip VARCHAR, price DECIMAL(14,2)', ['01234', 1.5]],
    ['points.csv', 'a;price\nx;1.5\ny;2\n', 'a VARCHAR, price DECIMAL(14,1)', ['x', 1.5]],
    ['tabs.tsv', 'a\tb\nx, y\t1\n', 'a VARCHAR, b BIGINT', ['x, y', 1n]],
    ['packed.CSV.GZ', gzipSync('a,b\nx,1\n'), 'a VARCHAR, b BIGINT', ['x', 1n]],
    ['list.json', '[{"a":{"b":"x"},"n":1},{"a":{"b":"y"},"n":2}]', '"a.b" VARCHAR, n BIGINT', ['x', 1n]],
    ['lines.jsonl', '{"a":"x","n":1}\n{"a":"y","n":2}\n', 'a VARCHAR, n BIGINT', ['x', 1n]],
    ['wide.tsv', Buffer.from('\ufeffa\tb\r\nü\t1\r\n', 'utf16le'), 'a VARCHAR, b BIGINT', ['ü', 1n]],
    ['hash.csv', 'a,b\n#1,2\nx,4\n', 'a VARCHAR, b BIGINT', ['#1', 2n]],
    ['short.csv', 'a,b,c\n1,2\n3,4,5\n6,7\n8,9,0\n', 'a BIGINT, b BIGINT, c BIGINT', [1n, 2n, null]],
    ['years.csv', "sex,2020,it's\nF,1,2\n", `sex VARCHAR, "2020" BIGINT, "it's" BIGINT`, ['F', 1n, 2n]],
    ['twice.csv', 'a,a,\n1,2,3\n', '"a (column 1)" BIGINT, "a (column 2)" BIGINT, "column 3" BIGINT', [1n, 2n, 3n]],
    ['quotes.csv', 'a,b\n"x ""y"",\nz",1\n', 'a VARCHAR, b BIGINT', ['x "y",\nz', 1n]],
    ['days.csv', 'd,n\n01/02/2024,1\n25/02/2024,2\n', 'd DATE, n BIGINT', [day('2024-02-01'), 1n]],
    [
      'iso.csv',
      'd,t\n2024-02-01,2024-02-01T10:00:00Z\n',
      'd DATE, t TIMESTAMP WITH TIME ZONE',
      [day('2024-02-01'), day('2024-02-01T10:00Z')],
    ],
    [
      'titled.csv',
      'Report\n\na,b\n1,2\n3,4\n',
      'a BIGINT, b BIGINT) -- titled.csv. Of titled: The rows came with {"notes":["Report"]}',
      [1n, 2n],
    ],
    [
      'bank.csv',
      'Account,12\nYear,2024\n\na,b,c\n1,2,3\n',
      'a BIGINT, b BIGINT, c BIGINT) -- bank.csv. Of bank: The rows came with {"notes":["Account, 12","Year, 2024"]}',
      [1n, 2n, 3n],
    ],
    ['blank.csv', '\r\n\r\na,b\r\n1,2\r\n', 'a BIGINT, b BIGINT', [1n, 2n]],
    ['broken.csv', '"a\nb",c\n1,2\n', '"a', [1n, 2n]],
    ['slash.csv', 'a,b\n"x \\"y\\" z",1\n', 'a VARCHAR, b BIGINT', ['x "y" z', 1n]],
    ['header.csv', 'id,name\n', 'id NULL, name NULL', undefined],
  ])('%s is read as it was saved', async (file, body, columns, first) => {
    const { list, run } = await serve({ [file]: body });
    expect((await list())[0]).toContain(`(${columns}`);
    expect((await run(`from ${file.split('.')[0]}`))[0]).toEqual(first);
  });

  test.each([
    [
      'a short row and a line break',
      'id,note,x\n1,"a\nb",5\n2,c\n',
      [
        [1n, 'a\nb', 5n],
        [2n, 'c', null],
      ],
    ],
    [
      'thousands',
      'a;b\n1.234,50;1.000\n12,00;2.500\n-1.000.000;\n',
      [
        [1234.5, 1000n],
        [12, 2500n],
        [-1e6, null],
      ],
    ],
    ['commas beside points', 'a;b;c;d\n1,5;1.5;1.2.3;01,5\n', [[1.5, 1.5, '1.2.3', '01,5']]],
    ['commas beside dates', 'a;d\n1.234,5;25.02.2024\n', [[1234.5, day('2024-02-25')]]],
    ['sep=;', 'sep=;\na;b\n1,5;x\n', [[1.5, 'x']]],
    ['sep= after a BOM', '\ufeffsep=,\r\na,b\r\n1,x\r\n', [[1n, 'x']]],
    ['sep= in UTF-16', Buffer.from('\ufeffsep=|\r\na|b\r\n1|x,y\r\n', 'utf16le'), [[1n, 'x,y']]],
    ['one column with commas', 'name\nAl\nBo\nLee, Cy\n', [['Al'], ['Bo'], ['Lee, Cy']]],
    ['one column of numbers with commas', 'n\n1,5\n2,5\n', [[1.5], [2.5]]],
  ])('every row is read with %s', async (_, body, rows) => {
    const { run } = await serve({ 't.csv': body, 'u.csv': body });
    for (const name of ['t', 'u']) expect(await run(`from ${name}`)).toEqual(rows);
  });

  test.each([
    ['a long row', 'a,b\n1,2\n3,4,5\n6,7\n', 3, 'more or fewer cells than the header'],
    ['mostly long rows', 'a,b\n1,2\n3,4,5\n6,7,8\n9,1,2\n', 4, 'a name may stand over the wrong column'],
    ['a late long row', `a,b\n${'1,2\n'.repeat(60_000)}3,4,5\n`, 60_001, 'more or fewer cells than the header'],
    ['a cell of 3 MB', `a,b\n1,${'x'.repeat(3e6)}\n2,y\n`, 2, ''],
    ['a stray quote', 'a,b\n1,"x\n2,y\n', 2, ''],
    ['a late stray quote', `a,b\n0\n1,"p\nq"\n${'1,2\n'.repeat(60_000)}1,"x\n2,y\n`, 60_004, ''],
    ['mixed line endings', 'a,b\r\n1,2\n3,4\r\n', 2, ''],
  ])('no row is lost with %s, and the answer says what is in doubt', async (_, body, rows, doubt) => {
    const answer = await (await serve({ 't.csv': body })).ask('select count(*) as n from t');
    expect(answer).toContain(`\n${rows}\n`);
    expect(answer).toContain(doubt);
  });

  test('dates, money and long ids mean what they mean in a view', async () => {
    const { run, ask, client } = await serve({
      't.csv': 'id,day,price\n12345678901234567891,15/03/24,"$1,200.50"\n12345678901234567892,02/04/24,$99.25\n',
    });
    expect(await run('select id::varchar, day, price from t order by price desc')).toEqual([
      ['12345678901234567891', day('2024-03-15'), 1200.5],
      ['12345678901234567892', day('2024-04-02'), 99.25],
    ]);
    expect(await ask('select sum(price) as paid from t')).toMatch(/paid: number \[shown in \$\].*1299\.75/s);
    expect(textOf(await call(client, 'show_table', { name: 't' }))).toContain('$1,200.50');
  });

  test("the folder's locale settles what a file does not, and its encoding is for files that are not UTF-8", async () => {
    const files = {
      'new.csv': 'city,day\nZürich,01/02/2024\n',
      'old.csv': Buffer.from('city,n\nZürich \x80,1\n', 'latin1'),
    };
    const plain = await serve(files);
    expect(await plain.ask('select day from new')).toContain('may have the day or the month first');
    expect(await plain.refusal('from old')).toMatch(/Skipped old\.csv: it is not UTF-8 text.*pass its encoding/);
    const told = await serve(files, { locale: 'de-CH', encoding: 'windows-1252' });
    expect(await told.run('from new')).toEqual([['Zürich', day('2024-02-01')]]);
    expect(await told.ask('select day from new')).not.toContain('month first');
    expect(await told.run('from old')).toEqual([['Zürich €', 1n]]);
  });

  test('a doubt reaches the model and the person with each answer that rests on it, and no other', async () => {
    const rows = Array.from({ length: 20 }, (_, n) => `c${n},${n + 1},${n === 3 ? 'ask Bo' : 2}`);
    const { client, ask } = await serve({
      't.csv': `city,n,price\n${rows.join('\n')}\nTotal,210,38\n`,
      'u.csv': 'n\n1\n',
    });
    const result = await call(client, 'query', { sql: 'select city, n * price as paid from t' });
    const later = { handle: handleOf(result), aggregate: [{ op: 'sum', column: 'paid' }] };
    for (const text of [
      textOf(result),
      result._meta[SCENE_META_KEY].root.view.facts.caution.join(),
      textOf(await call(client, 'vitrine_read_result', later)),
      textOf(await call(client, 'vitrine_read_result', { handle: later.handle, sql: 'select sum(paid) from t' })),
    ]) {
      expect(text).toMatch(/Skipped 1 cell of \\?"t\.price.*ask Bo.*total row/s);
    }
    expect(await ask('select sum(n) as n from t')).toContain('\n210\n');
    expect(await ask('select sum(n) as n from t')).not.toContain('Skipped');
    expect(await ask('from u')).not.toMatch(/Skipped|total row/);
  });

  test('doubts that do not fit above a table are listed below it', async () => {
    const line = (cell) => Array.from({ length: 14 }, (_, column) => cell(column)).join();
    const rows = Array.from({ length: 30 }, (_, row) => line((column) => (row === column + 3 ? 'ask Bo' : row)));
    const { ask } = await serve({ 't.csv': [line((column) => `c${column}`), ...rows].join('\n') });
    expect(await ask('from t')).toMatch(/more doubts than fit.*All that is in doubt/s);
  });

  test('several tables in one file are several tables, and each says so', async () => {
    const body = 'North\ncity,n\nOslo,1\nBergen,2\n\nSouth\ncity,n\nRome,30\nBari,40\n';
    const { client, list, ask, run, folder } = await serve({ 't.csv': body });
    expect((await list()).map((line) => line.split(' ')[0])).toEqual(['t__north', 't__south']);
    expect(await ask('select sum(n) as n from t__south')).toMatch(/only table 2 of 2 in t\.csv.*\n70\n/s);
    expect(textOf(await call(client, 'show_table', { name: 't__south' }))).toMatch(/table 2 of 2 in t\.csv.*Rome/s);
    await writeFile(join(folder, 't.csv'), 'city,n\nOslo,1\n');
    expect(await run('from t')).toEqual([['Oslo', 1n]]);
    await expect(run('from t__south')).rejects.toThrow('does not exist');
  });

  test('a median of money is not cut to cents, and a product does not overflow', async () => {
    const { ask, client } = await serve({
      't.csv': 'price,big\n1.25,900000000000.25\n2.50,1.50\n',
      'p.parquet': await parquetOf('select unnest([1.25, 2.50]) as price'),
    });
    for (const name of ['t', 'p']) expect(await ask(`select median(price) as m from ${name}`)).toContain('\n1.875\n');
    expect(await ask('select big * big as square from t')).toMatch(/\n2\.25\n810000000000450000000000\.0625\n/);
    const handle = handleOf(await call(client, 'query', { sql: 'from t' }));
    const median = { handle, aggregate: [{ op: 'median', column: 'price' }] };
    expect(textOf(await call(client, 'vitrine_read_result', median))).toContain('1.875');
  });

  test('one past the limit is named with it, and the rest are served', async () => {
    const { folder, list, refusal } = await serve({ 'big.csv': 'n\n1\n', 'z.csv': 'n\n1\n' });
    await truncate(join(folder, 'big.csv'), 401 * 2 ** 20);
    const why = 'Skipped big.csv: it is larger than the limit of 400 MiB. Save it as Parquet';
    expect(await list()).toEqual(['z (n BIGINT) -- z.csv', why]);
    expect(await refusal('from big')).toContain(why);
  });

  test('each is shown in its own order, under its plain name', async () => {
    const { client } = await serve({
      'order.csv': 'step,n\nwake,1\neat,2\nsleep,3\n',
      'p.parquet': await parquetOf("select unnest(['wake', 'eat', 'sleep']) as step"),
    });
    for (const name of ['order', 'p']) {
      const shown = textOf(await call(client, 'show_table', { name }));
      expect(shown).toMatch(/wake.*eat.*sleep/s);
      expect(shown).toContain(`Table "${name}"`);
    }
  });

  test('a late leading zero or quote is kept, a late TBD is told of, and a cast that fails late is explained', async () => {
    const rows = `${'12345,1,7\n'.repeat(30_000)}${'12345,1,x\n'.repeat(30_000)}01234,TBD,"y,""z"\n`;
    const { run, ask, refusal } = await serve({ 'late.csv': `zip,n,s\n${rows}` });
    expect(await run('from late where n is null')).toEqual([['01234', null, 'y,"z']]);
    expect(await ask('select sum(n) as n from late')).toMatch(/Skipped 1 cell.*TBD/);
    expect(await refusal('select cast(s as int) as n from late')).toContain("Could not convert string 'x'");
  });

  test('a column with no cells fits any use', async () => {
    const { ask } = await serve({ 't.csv': 'id,note\n701,\n702,\n' });
    expect(await ask('from t')).toContain('702');
    expect(await ask("select max(id) as id, sum(note) as n from t where note is null or note like 'a%'")).toContain(
      '702',
    );
  });

  test('a short last line of a long file is kept', async () => {
    const { run } = await serve({ 'long.csv': `a,b\n${'x,1\n'.repeat(60_000)}Total\n` });
    expect(await run('select count(*), sum(b) from long')).toEqual([[60_001n, 60_000n]]);
  });

  test('broken ones are named, and the rest are served', async () => {
    const broken = { 'a.parquet': 'not parquet at all', 'b.csv.gz': 'not gzip', 'c.csv': '', 'd.json': '{"token":1}' };
    const { list, root } = await serve({ ...broken, 'z.csv': 'n\n1\n', '._z.csv': '\0', 'notes.txt': 'n' });
    const lines = await list();
    expect(lines.map((line) => line.split(':')[0])).toEqual([
      'z (n BIGINT) -- z.csv',
      ...Object.keys(broken).map((file) => `Skipped ${file}`),
    ]);
    expect(lines.join()).not.toContain(root);
  });

  test('one that is saved again is read again, and one that is gone is named without its folder', async () => {
    const { folder, root, run, refusal } = await serve({ 't.csv': 'a,b\n1,x\n' });
    await run('from t');
    await writeFile(join(folder, 't.csv'), 'b,a\r\ny,2\r\n');
    expect(await run('select a, b from t')).toEqual([[2n, 'y']]);
    await rm(join(folder, 't.csv'));
    expect(await refusal('from t')).toContain('t.csv');
    expect(await refusal('from t')).not.toContain(root);
  });

  test('a long list is cut, and can be searched', async () => {
    const { list } = await serve(
      Object.fromEntries(Array.from({ length: 103 }, (_, n) => [`t${n}.csv`, `c${n}\n1\n`])),
    );
    expect((await list()).at(-1)).toBe('3 more. Give a search to find them.');
    expect(await list({ search: 'C99' })).toEqual(['t99 (c99 BIGINT) -- t99.csv']);
    expect(await (await serve({})).list()).toEqual(['No tables found.']);
  });
});

describe('queries', () => {
  const files = { 't.csv': 'city,n\nOslo,301\nOslo,402\nRome,5\n' };

  test.each([
    'select city, sum(n) as total from t group by all order by total desc;',
    'with s as (select sum(n) as n from t where n > 5) from s; -- done',
    "select 703 as n, 'a;--b' as s -- done",
    "select 703 as n; -- it's done",
    "select 703 as n; /* it's /* all */ done; */ ; -- isn't it",
    "select 703 as \"a;\", $$;'$$ as b, e'\\';' as c; -- it's done",
    "select 703 as n, 1e999 as big, -1e999 as small, 'Infinity' as word",
    "pivot t on city in ('Oslo') using sum(n)",
    'select * from range(703, 704), unnest([1]) u(x)',
  ])('%s', async (sql) => {
    const result = await call((await serve(files)).client, 'query', { sql });
    expect(result.isError, textOf(result)).toBeFalsy();
    expect(textOf(result)).toContain('703');
  });

  test.each(['describe ev', "/* it's */ SUMMARIZE ev; -- it's"])('%s keeps the order of the columns', async (sql) => {
    const { client } = await serve({ 'ev.csv': 'wake,eat,sleep\n1,2,3\n' });
    expect(textOf(await call(client, 'query', { sql }))).toMatch(/wake.*eat.*sleep/s);
  });

  test('the model is told what to mend', async () => {
    const { client, refusal } = await serve(files);
    expect(await refusal('select citty from t')).toMatch(/"citty" not found.*Candidate bindings: "city"/s);
    expect(await refusal('select * from nowhere')).toContain('nowhere does not exist');
    expect(await refusal('select city frm t x')).toContain('syntax error');
    expect(await refusal('pivot t on city using sum(n)')).toContain('with IN');
    expect(textOf(await call(client, 'show_table', { name: 't; drop view t' }))).toContain('There is no table');
  });
});

describe('guards', () => {
  test('nothing writes or changes a setting, through the tool or beneath it', async () => {
    const { root, folder, run, refusal } = await serve({ 't.csv': 'n\n1\n' });
    const before = await readdir(root, { recursive: true });
    for (const sql of [
      `copy (select 2) to '${folder}/t.csv' (use_tmp_file false)`,
      `copy t to '${folder}/new.csv'`,
      `export database '${folder}/out'`,
      `attach '${folder}/new.db'`,
      "attach ':memory:' as other",
      'create table u as select 1',
      'drop view t',
      'with s as (select 1) insert into t from s',
      'install json',
      'load json',
      'set enable_external_access = true',
      'pragma enable_profiling',
      'call checkpoint()',
      'with gone as (delete from t returning n) select * from gone',
      `with out as (copy t to '${folder}/new.csv') select 1`,
      'explain analyze create table u (n int)',
      'select 1; drop view t',
      'select 1) t; drop view t; select * from (select 1',
      "from enable_logging(storage = 'stdout')",
      `select (from system.main."ENABLE_PROFILING"(save_location = '${folder}/t.csv'))`,
      'describe from enable_logging()',
      "from query('from enable_logging()')",
      `select json_serialize_plan('export database ''${folder}/out''')`,
    ]) {
      await refusal(sql);
      await expect(run(sql), sql).rejects.toThrow(/allowed|may only read|Parser Error/);
    }
    expect(await readdir(root, { recursive: true })).toEqual(before);
    expect(await readFile(join(folder, 't.csv'), 'utf8')).toBe('n\n1\n');
    expect(await run('from t')).toEqual([[1n]]);
  });

  test('nothing is read but the listed files', async () => {
    let requests = 0;
    const url = await listen((_, response) => response.end(SECRET, () => requests++));
    const links = { 'link.csv': 'secret.csv', linked: 'data-old' };
    const { root, folder, list, refusal } = await serve({ 't.csv': 'n\n1\n', '.hidden.csv': SECRET }, { links });
    expect((await list()).slice(1)).toEqual(
      Object.keys(links).map((link) => `Skipped ${link}: links are not followed`),
    );
    const beneath = await confinedConnection(folder);
    for (const path of [
      `${root}/secret.csv`,
      `${folder}/../secret.csv`,
      `${folder}-old/secret.csv`,
      `${folder}/link.csv`,
      `${folder}/linked/secret.csv`,
      `${folder}/.hidden.csv`,
      `${root}/*.csv`,
      `${folder}/**/*.csv`,
      `file://${root}/secret.csv`,
      `${url}/secret.csv`,
    ]) {
      expect(await refusal(`from '${path}'`), path).toContain('does not exist');
      // Beneath the check, DuckDB's settings stop it too.
      await expect(beneath.run(`from '${path}'`), path).rejects.toThrow(
        /Permission Error|requires the extension httpfs/,
      );
      for (const reader of ['read_csv', 'read_text', 'glob']) {
        expect(await refusal(`from ${reader}('${path}')`)).toContain('not allowed');
      }
    }
    expect(requests).toBe(0);
  });

  test.each(['csv', 'parquet'])('a listed %s file that becomes a link out is refused', async (type) => {
    const bodyOf = (word) => (type === 'csv' ? `name\n${word}\n` : parquetOf(`select '${word}' as word`));
    const files = { [`t.${type}`]: await bodyOf('plain'), [`../out.${type}`]: await bodyOf('hunter2') };
    const { root, folder, run, refusal } = await serve(files);
    await run('from t');
    await rm(join(folder, `t.${type}`));
    await symlink(join(root, `out.${type}`), join(folder, `t.${type}`));
    expect(await refusal('from t')).toContain('links are not followed');
    expect(await refusal('from t')).not.toMatch(/out\.|hunter2/);
  });

  test('closing stops the queries that have begun, and waits for them', async () => {
    const { database, run } = await serve({ 't.csv': 'n\n1\n' });
    await run('from t');
    let ended = 0;
    for (let turn = 0; turn < 4; turn++) {
      run('select sum(hash(range)) from range(1000000000000)').catch(() => ended++);
      await new Promise((resolve) => setTimeout(resolve, turn));
    }
    await database.close();
    await new Promise(setImmediate);
    expect(ended).toBe(4);
    await expect(run('from t')).rejects.toThrow('The folder is closed.');
  });

  test('the settings are locked, and name no other folder', async () => {
    const { folder, refusal } = await serve({ 't.csv': 'n\n1\n' });
    expect(await refusal('from pg_settings')).toContain('does not exist');
    const listed = await (await confinedConnection(folder)).runAndReadAll('select name, setting from pg_settings');
    const settings = Object.fromEntries(listed.getRowsJS());
    expect(settings).toMatchObject({ lock_configuration: 'true', enable_external_access: 'false', temp_directory: '' });
    expect(JSON.stringify(settings).replaceAll(folder, '')).not.toContain(homedir());
  });
});

test('a join keeps both columns of one name, each with its own format', async () => {
  const { client } = await serve({ 'a.csv': 'id,cost\n1,5\n2,6\n', 'b.csv': 'id,a,cost\n10,1,$7.50\n20,2,$8.25\n' });
  const result = await call(client, 'query', { sql: 'select * from a join b on b.a = a.id order by b.id desc;' });
  expect(textOf(result)).toContain(
    'id (column 1) | cost (column 2) | id (column 3) | a | cost (column 5)\n2 | 6 | 20 | 2 | 8.25\n1 | 5 | 10 | 1 | 7.5',
  );
  const { headers, looks } = result._meta[SCENE_META_KEY].root.view;
  expect([headers[4], looks[1].format, looks[4].format.style]).toEqual(['cost', undefined, 'currency']);
});
