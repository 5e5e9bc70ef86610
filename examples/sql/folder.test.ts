import { mkdir, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, test } from 'vitest';
import { call, listen, textOf } from '../../test/support/connect.ts';
import { serveExample } from '../../test/support/engines/example.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { openFolder } from './folder.ts';

const SECRET = 'word\nhunter2\n';

/** Serves `data`, which has a secret beside it and another in a folder whose name starts alike. */
async function serve(files, { links = {}, name = 'data' } = {}) {
  const root = await scratchFolder();
  const folder = join(root, name);
  await mkdir(folder);
  for (const [file, body] of Object.entries({ ...files, '../secret.csv': SECRET, '../data-old/secret.csv': SECRET })) {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await writeFile(join(folder, file), body);
  }
  for (const [link, target] of Object.entries(links)) await symlink(join(root, target), join(folder, link));
  const { client, run, refusal } = await serveExample(await openFolder(folder));
  const list = async (args = {}) => textOf(await call(client, 'list_tables', args)).split('\n');
  return { root, folder, client, run, refusal, list };
}

async function parquetOf(sql) {
  const path = join(await scratchFolder(), 'made.parquet');
  const instance = await DuckDBInstance.create();
  await (await instance.connect()).run(`copy (${sql}) to '${path}'`);
  instance.closeSync();
  return readFile(path);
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
    ['excel.csv', '\ufeffzip;price\r\n01234;1,5\r\n10115;2,25\r\n', 'zip VARCHAR, price DOUBLE', ['01234', 1.5]],
    ['points.csv', 'a;price\nx;1.5\ny;2\n', 'a VARCHAR, price DOUBLE', ['x', 1.5]],
    ['tabs.tsv', 'a\tb\nx, y\t1\n', 'a VARCHAR, b BIGINT', ['x, y', 1n]],
    ['packed.CSV.GZ', gzipSync('a,b\nx,1\n'), 'a VARCHAR, b BIGINT', ['x', 1n]],
    ['latin.csv', Buffer.from('a,b\nZürich,1\n', 'latin1'), 'a VARCHAR, b BIGINT', ['Zürich', 1n]],
    ['wide.tsv', Buffer.from('\ufeffa\tb\r\nü\t1\r\n', 'utf16le'), 'a VARCHAR, b BIGINT', ['ü', 1n]],
    ['hash.csv', 'a,b\n#1,2\n3,4\n', 'a VARCHAR, b BIGINT', ['#1', 2n]],
    ['short.csv', 'a,b,c\n1,2\n3,4,5\n6,7\n8,9,0\n', 'a BIGINT, b BIGINT, c BIGINT', [1n, 2n, null]],
    ['years.csv', "sex,2020,it's\nF,1,2\n", `sex VARCHAR, "2020" BIGINT, "it's" BIGINT`, ['F', 1n, 2n]],
    ['twice.csv', 'a,a,\n1,2,3\n', 'a BIGINT, a_1 BIGINT, column2 BIGINT', [1n, 2n, 3n]],
    ['quotes.csv', 'a,b\n"x ""y"",\nz",1\n', 'a VARCHAR, b BIGINT', ['x "y",\nz', 1n]],
    ['days.csv', 'd,n\n01/02/2024,1\n25/02/2024,2\n', 'd DATE, n BIGINT', [day('2024-02-01'), 1n]],
    [
      'iso.csv',
      'd,t\n2024-02-01,2024-02-01T10:00:00Z\n',
      'd DATE, t TIMESTAMP WITH TIME ZONE',
      [day('2024-02-01'), day('2024-02-01T10:00Z')],
    ],
    ['titled.csv', 'Report\n\na,b\n1,2\n3,4\n', 'a BIGINT, b BIGINT) -- titled.csv, from line 3', [1n, 2n]],
    [
      'bank.csv',
      'Account,12\nYear,2024\n\na,b,c\n1,2,3\n',
      'a BIGINT, b BIGINT, c BIGINT) -- bank.csv, from line 4, below "Account,12 / Year,2024"',
      [1n, 2n, 3n],
    ],
    ['blank.csv', '\r\n\r\na,b\r\n1,2\r\n', 'a BIGINT, b BIGINT', [1n, 2n]],
    ['broken.csv', '"a\nb",c\n1,2\n', '"a', [1n, 2n]],
    ['slash.csv', 'a,b\n"x \\"y\\" z",1\n', 'a VARCHAR, b BIGINT', ['x "y" z', 1n]],
    ['header.csv', 'a,b\n', 'a VARCHAR, b VARCHAR', undefined],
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
        [1234.5, 1000],
        [12, 2500],
        [-1e6, null],
      ],
    ],
    ['commas beside points', 'a;b;c;d\n1,5;1.5;1.2.3;01,5\n', [[1.5, 1.5, '1.2.3', '01,5']]],
    ['commas beside dates', 'a;d\n1.234,5;25.02.2024\n', [[1234.5, day('2024-02-25')]]],
    ['sep=;', 'sep=;\na;b\n1,5;x\n', [[1.5, 'x']]],
    ['sep= after a BOM', '\ufeffsep=,\r\na,b\r\n1,x\r\n', [[1n, 'x']]],
    ['sep= in UTF-16', Buffer.from('\ufeffsep=:\r\na:b\r\n1:x,y\r\n', 'utf16le'), [[1n, 'x,y']]],
    ['one column with commas', 'name\nAl\nBo\nLee, Cy\n', [['Al'], ['Bo'], ['Lee, Cy']]],
    ['one column of numbers with commas', 'n\n1,5\n2,5\n', [['1,5'], ['2,5']]],
  ])('every row is read with %s', async (_, body, rows) => {
    const { run } = await serve({ 't.csv': body, 'u.csv': body });
    for (const name of ['t', 'u']) expect(await run(`from ${name}`)).toEqual(rows);
  });

  test.each([
    ["line 3 has more cells than the header's 2", 'a,b\n1,2\n3,4,5\n6,7\n'],
    ["line 3 has more cells than the header's 2", 'a,b\n1,2\n3,4,5\n6,7,8\n9,1,2\n'],
    ["line 2 has more cells than the header's 2", 'a,b\nx,y,z\nu,v,w\n'],
    ["line 3 has more cells than the header's 2", 'a,b\n1\n3,4,5\n'],
    ["line 60002 has more cells than the header's 2", `a,b\n${'1,2\n'.repeat(60_000)}3,4,5\n`],
    ['line 2 is longer than 2 MB', `a,b\n1,${'x'.repeat(3e6)}\n2,y\n`],
    ['line 2 has a stray quote', 'a,b\n1,"x\n2,y\n'],
    ['line 3 has a stray quote', 'a,b\n0\n1,"x\n2,y\n'],
    ['line 60004 has a stray quote', `a,b\n0\n1,"p\nq"\n${'1,2\n'.repeat(60_000)}1,"x\n2,y\n`],
    ['it is not UTF-8, UTF-16 or Latin-1. Save it again as UTF-8', Buffer.from('a,b\n\x80 5,1\n', 'latin1')],
    ['it has mixed line endings, or a stray quote', 'a,b\r\n1,2\n3,4\r\n'],
  ])('no row is lost: the file is skipped because %s', async (cause, body) => {
    expect(await (await serve({ 't.csv': body })).list()).toEqual([`Skipped t.csv: ${cause}`]);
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

  test('a late TBD, leading zero or quote is kept, and a cast that fails on it is explained', async () => {
    const { run, refusal } = await serve({ 'late.csv': `zip,n,s\n${'12345,1,x\n'.repeat(60_000)}01234,TBD,"y,""z"\n` });
    expect(await run("from late where n <> '1'")).toEqual([['01234', 'TBD', 'y,"z']]);
    expect(await refusal('select cast(n as int) as n from late')).toContain('Could not convert string "TBD"');
  });

  test('a short last line of a long file is kept', async () => {
    const { run } = await serve({ 'long.csv': `a,b\n${'x,1\n'.repeat(60_000)}Total\n` });
    expect(await run('select count(*), sum(b) from long')).toEqual([[60_001n, 60_000n]]);
  });

  test('broken ones are named, and the rest are served', async () => {
    const broken = { 'a.parquet': 'not parquet at all', 'b.csv.gz': 'not gzip', 'c.csv': '' };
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
      await expect(run(sql), sql).rejects.toThrow(/allowed|Parser Error/);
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
      // A path in place of a table calls no function, so only DuckDB's settings stop it.
      expect(await refusal(`from '${path}'`), path).toMatch(/Permission Error|requires the extension httpfs/);
      for (const reader of ['read_csv', 'read_text', 'glob']) {
        expect(await refusal(`from ${reader}('${path}')`)).toContain('not allowed');
      }
    }
    expect(requests).toBe(0);
  });

  test('a listed file that becomes a link out is refused', async () => {
    const { root, folder, run, refusal } = await serve({ 't.csv': 'word\nplain\n' });
    await run('from t');
    await rm(join(folder, 't.csv'));
    await symlink(join(root, 'secret.csv'), join(folder, 't.csv'));
    expect(await refusal('from t')).toContain('Permission Error');
    expect(await refusal('from t')).not.toContain('secret');
  });

  test('the settings are locked, and name no other folder', async () => {
    const { run, folder } = await serve({ 't.csv': 'n\n1\n' });
    const settings = Object.fromEntries(await run('select name, setting from pg_settings'));
    expect(settings).toMatchObject({ lock_configuration: 'true', enable_external_access: 'false', temp_directory: '' });
    expect(JSON.stringify(settings).replaceAll(folder, '')).not.toContain(homedir());
  });
});
