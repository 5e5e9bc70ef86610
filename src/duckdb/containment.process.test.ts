// What the model's SQL cannot do, and the life of the process that it runs in. Processes are looked at through /proc.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { build } from 'esbuild';
import { duckdbEngine } from 'mcp-vitrine/duckdb';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { call, handleOf, listen, newClient, textOf } from '../../test/support/connect.ts';
import { run } from '../../test/support/processes.ts';
import { clientOf, PLAIN, proxied } from '../../test/support/proxy.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { answerIn, serveWithEngine } from '../../test/support/sql.ts';
import { MIB } from '../base/limits.ts';
import { RESULT_GONE } from '../protocol/view-protocol.ts';
import { lockedInstance } from './child/database.ts';

const ROWS = [
  { a: 1, b: 'x' },
  { a: 2, b: 'y' },
];
const ENDLESS = 'select count(*) from range(1000000000000000)';
/** It is one call of a function, in which DuckDB does not look for an interrupt. */
const DEAF = "select levenshtein(repeat('a', 300000 + a), repeat('b', 300000)) from t";
const hasProc = existsSync('/proc/self/stat');
const as = (sub) => ({ route: 'http 2026', auth: { token: sub, clientId: 'host', scopes: [], extra: { sub } } });

function fileOf(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** The state, such as R for running, and the parent. */
const statusOf = (pid) => /\) (\w) (\d+)/.exec(fileOf(pid, 'stat'))?.slice(1) ?? [];
const isAlive = (pid) => !['Z', undefined].includes(statusOf(pid)[0]);
const ticksOf = (pid) => Number(fileOf(pid, 'stat').replace(/.*\) /, '').split(' ')[11]);

/** Each engine of these tests has a limit of its own, by which its processes are known. */
let nextLimit = 300 * MIB;
function childrenWith(limit, parent = process.pid) {
  const isChild = (pid) => Number(statusOf(pid)[1]) === parent && fileOf(pid, 'cmdline').endsWith(`\0-\0${limit}\0`);
  return readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && isChild(pid) && isAlive(pid));
}

async function serveAlone(limits) {
  const maxMemoryBytes = nextLimit++;
  const served = await serveWithEngine({ limits: { maxMemoryBytes, ...limits } });
  return { ...served, handle: await served.hold(ROWS), children: () => childrenWith(maxMemoryBytes) };
}

async function untilWorking(pid) {
  const before = ticksOf(pid);
  await expect.poll(() => ticksOf(pid)).toBeGreaterThan(before + 10);
}

describe('the statement', () => {
  const engine = duckdbEngine();
  afterAll(() => engine.close());
  const ONE = 'Only one statement that reads is allowed';

  test.each([
    ['drop view t', ONE],
    ['insert into t values (3, 3)', ONE],
    ['create table u as from t', ONE],
    ['select 1; select 2', ONE],
    ['pivot t on b; drop view t', ONE],
    ['create table u as pivot t on b', ONE],
    ["set TimeZone = 'Asia/Tokyo'", ONE],
    ['pragma version', ONE],
    ['call range(3)', ONE],
    ['explain analyze select 1', ONE],
    ["attach ':memory:' as other", ONE],
    ['install httpfs', ONE],
    ['load httpfs', ONE],
    ['-- nothing', ONE],
    ['with x as (delete from t returning *) from x', 'may only read'],
    ['with x as (update t set a = 0 returning *) pivot x on b', 'may only read'],
    ['select 1\0; drop view t', 'null character'],
    ["select current_setting('home_directory')", 'current_setting() is not allowed'],
    ['select (\'threads\')."Current_Setting"()', 'current_setting() is not allowed'],
    ["pivot t on b || current_setting('threads')", 'current_setting() is not allowed'],
    ["pivot t on b in (select current_setting('threads')) using sum(a)", 'current_setting() is not allowed'],
    ["select json_serialize_plan('from rows_0')", 'json_serialize_plan() is not allowed'],
    ['select pg_get_viewdef(1)', 'pg_get_viewdef() is not allowed'],
    ['show all tables', 'SHOW is not allowed'],
    ['show home_directory', 'SHOW is not allowed'],
    ['from duckdb_settings()', 'duckdb_settings() is not allowed'],
    ["from query('from rows_0')", 'query() is not allowed'],
    ['from range((select count(*) from enable_logging()))', 'enable_logging() is not allowed'],
    ['from rows_0', 'Table with name rows_0 does not exist'],
    ['from loaded.rows_0', 'Table with name loaded.rows_0 does not exist'],
    ["with pg_settings as (select 'x' as setting), p as (pivot pg_settings on setting) from p", "view of DuckDB's"],
    ["with rows_0 as (select 'x' as c1), p as (pivot rows_0 on c1) from p", 'A PIVOT inside WITH cannot read'],
    ['from information_schema.tables', 'does not exist'],
    ['describe duckdb_views', 'does not exist'],
    ['pivot rows_0 on c1', 'does not exist'],
    ['from (with rows_0 as (select 1) from rows_0), rows_0', 'does not exist'],
    ['with rows_0 as (from rows_0) from rows_0', 'does not exist'],
    ['with a as (from rows_0), rows_0 as (select 1) from a', 'does not exist'],
    ['with recursive rows_0 as (from rows_0 union from rows_0) from rows_0', 'does not exist'],
    ['with "duc\u212adb_views" as (select 1) from duckdb_views', 'does not exist'],
  ])('%j is refused', async (sql, message) => {
    const { hold, ask } = await serveWithEngine({ engine });
    const handle = await hold(ROWS);
    await expect(ask(handle, sql)).rejects.toThrow(message);
    expect((await ask(handle, 'select sum(a) from t')).lines).toEqual(['3']);
  });

  test.each([
    ['/* é */ SELECT sum(A) FROM "T"; -- done', '3'],
    ['with recursive n(i) as (select 1 union all select i + 1 from n where i < 4) select sum(i) from n', '10'],
    ['with t as (select a + 1 as a from t), u as (from t) select max(a) from u', '3'],
    ['pivot t on b using sum(a)', '1 | 2'],
    ["/* é */ pivot t on b || 'é' using sum(a)", '1 | 2'],
    ["pivot t on b in ('y' as why) using sum(a)", '2'],
    ["pivot t on b in (select 'y') using sum(a)", '2'],
    ['pivot t join (select a as c from t) u on c = a on b using sum(a), max(c)', '1 | 1 | 2 | 2'],
    ['with p as (pivot t on b using sum(a)) select x + y from p', '3'],
    ["select x from t pivot (sum(a) for b in ('x')) p join (pivot t on b using max(a)) q using (x)", '1'],
    ['select count(*) from (unpivot (select a, a + 1 as c from t) on a, c)', '4'],
    ['select count from (summarize t) limit 1', '2'],
    ["select sum(n + g) from unnest([1, 2]) u(n), generate_series(1, 1) s(g), json_each('[0]')", '5'],
    ["select list_sum(list_transform([1, 2], x -> x + 1)), ('{\"k\":1}' -> 'k') ->> '$'", '5 | 1'],
    ["select 'drop table t; from read_csv(x)'", 'drop table t; from read_csv(x)'],
  ])('%j is answered', async (sql, line) => {
    const { hold, ask } = await serveWithEngine({ engine });
    expect((await ask(await hold(ROWS), sql)).lines).toEqual([line]);
  });

  test('reaches no file and no address, and would not even if the check let it through', async () => {
    const { hold, ask } = await serveWithEngine({ engine });
    const folder = await scratchFolder();
    const [file, out] = [join(folder, 'rows.csv'), join(folder, 'out.csv')];
    await writeFile(file, 'secret\n1');
    const requests = [];
    const url = await listen((request, response) => requests.push(request.url) && response.end('secret\n1'));
    const reads = [
      `from '${file}'`,
      `from read_csv('${file}')`,
      `from read_text('${url}')`,
      `from glob('${folder}/*')`,
    ];
    const statements = [...reads, `with x as (copy (select 1) to '${out}') select 1`];
    const handle = await hold(ROWS);
    for (const sql of statements) await expect(ask(handle, sql)).rejects.toThrow(/not allowed|not exist|only read/);

    const connection = await (await lockedInstance(64 * MIB)).connect();
    for (const sql of [...statements, 'set enable_external_access = true', 'install httpfs']) {
      await expect(connection.run(sql)).rejects.toThrow(/disabled|locked|extension/i);
    }
    expect([requests, readdirSync(folder)]).toEqual([[], ['rows.csv']]);
  });

  test("reads no handle of another user's, in any place", async () => {
    const { clientFor } = await serveWithEngine({ engine });
    const [ann, bo] = [await clientFor(as('ann')), await clientFor(as('bo'))];
    const [hers, his] = [await ann.hold(ROWS), await bo.hold(ROWS)];
    const answer = await ann.ask(hers, 'from t');
    for (const handle of [hers, answer.handle]) {
      await expect(bo.ask(handle, 'from t')).rejects.toThrow(RESULT_GONE);
      await expect(bo.ask(his, 'from t', { tables: [{ name: 'unused', handle }] })).rejects.toThrow(RESULT_GONE);
    }
  });
});

describe.runIf(hasProc)('the process', () => {
  test('starts at the first question, with no environment, and ends when idle', async () => {
    const { ask, handle, children } = await serveAlone({ idleMs: 1_500 });
    expect(children()).toEqual([]);
    await ask(handle, 'from t');
    const [child] = children();
    expect(fileOf(child, 'environ').match(/\w+(?==)/g)).toEqual(['NODE_CHANNEL_FD', 'NODE_CHANNEL_SERIALIZATION_MODE']);
    await expect.poll(children).toEqual([]);
    expect((await ask(handle, 'select max(a) from t')).lines).toEqual(['2']);
  });

  test('serves one user, and is kept for their next question, also after an error', async () => {
    const { clientFor, children } = await serveAlone({ maxProcesses: 2 });
    const [ann, bo, cy] = [await clientFor(as('ann')), await clientFor(as('bo')), await clientFor(as('cy'))];
    await ann.ask(undefined, 'select 1');
    const [hers] = children();
    await expect(ann.ask(undefined, 'select nope')).rejects.toThrow('Binder Error');
    expect(children()).toEqual([hers]);
    await bo.ask(undefined, 'select 1');
    expect(children()).toHaveLength(2);
    await cy.ask(undefined, 'select 1');
    await expect.poll(() => children().map((pid) => pid === hers)).toEqual([false, false]);
  });

  test('is ended at the time limit, while another user is answered', async () => {
    const { clientFor, children } = await serveAlone({ timeoutMs: 4_000 });
    const [ann, bo] = [await clientFor(as('ann')), await clientFor(as('bo'))];
    const handle = await ann.hold(ROWS);
    await ann.ask(handle, 'from t');
    const [hers] = children();
    const slow = ann.ask(handle, DEAF).catch(({ message }) => message);
    await untilWorking(hers);
    expect(await Promise.race([slow, bo.ask(undefined, 'select 7').then(({ lines }) => lines)])).toEqual(['7']);
    expect(await slow).toContain('The SQL was stopped at the time limit of 4 seconds.');
    await expect.poll(() => isAlive(hers)).toBe(false);
    expect((await ann.ask(handle, 'select max(a) from t')).lines).toEqual(['2']);
  });

  test.each([
    ['that DuckDB does not count', "select length(repeat('x', 1500000000 + a)) from t"],
    ['that it does', 'select count(distinct i) from range(2000000000) r(i)'],
    ['for one value of the answer', 'select range(20000000)'],
  ])('is ended for memory %s', async (_, sql) => {
    const { ask, handle, children } = await serveAlone();
    await expect(ask(handle, sql)).rejects.toThrow('The SQL was stopped at the memory limit of 300 MiB.');
    await expect.poll(children).toEqual([]);
    expect((await ask(handle, 'select max(a) from t')).lines).toEqual(['2']);
  });

  test.each([
    ['heeds', ENDLESS, true],
    ['ignores', DEAF, false],
  ])('after a cancel that it %s, it works no more', async (_, sql, lives) => {
    const { client, ask, handle, children } = await serveAlone({ maxProcesses: 1 });
    await ask(handle, 'from t');
    const [child] = children();
    const cancel = new AbortController();
    const asked = client.callTool(
      { name: 'vitrine_read_result', arguments: { handle, sql } },
      { signal: cancel.signal },
    );
    await untilWorking(child);
    cancel.abort();
    await expect(asked).rejects.toThrow();
    // There is one place, so this is answered only once the other has stopped.
    expect((await ask(handle, 'select max(a) from t')).lines).toEqual(['2']);
    expect(isAlive(child)).toBe(lives);
  });

  test('gives a clear error if something else ends it', async () => {
    const { ask, handle, children } = await serveAlone();
    await ask(handle, 'from t');
    const [child] = children();
    const asked = ask(handle, ENDLESS).catch(({ message }) => message);
    await untilWorking(child);
    process.kill(Number(child), 'SIGKILL');
    expect(await asked).toContain('The process that ran the SQL ended (SIGKILL).');
    expect((await ask(handle, 'select max(a) from t')).lines).toEqual(['2']);
  });

  test('never fails a question for the memory that earlier ones took', async () => {
    const { hold, ask } = await serveWithEngine({ limits: { maxMemoryBytes: 100 * MIB } });
    for (let round = 0; round < 12; round++) {
      const rows = Array.from({ length: 1_500 }, (_, row) => ({ text: `${round} ${row} `.padEnd(10_000, 'x') }));
      expect((await ask(await hold(rows), 'select sum(length(text)) from t')).lines).toEqual(['15000000']);
    }
  });

  test('says how to narrow tables that do not fit', async () => {
    const { hold, ask } = await serveWithEngine({ limits: { maxMemoryBytes: 64 * MIB } });
    const handle = await hold([Object.fromEntries(Array.from({ length: 3_000 }, (_, index) => [`c${index}`, index]))]);
    await expect(ask(handle, 'select c7 from t')).rejects.toThrow('The tables alone take more than the memory limit');
    const tables = [{ name: 't', handle: '', columns: '["c7"]' }];
    expect((await ask(handle, 'select c7 from t', { tables })).lines).toEqual(['7']);
  });

  test('is gone when the server is killed in the middle of a question', async () => {
    const client = newClient('2025');
    const transport = new StdioClientTransport({ command: process.execPath, args: ['examples/demo/dist/server.js'] });
    await client.connect(transport);
    onTestFinished(() => client.close());
    await call(client, 'vitrine_read_result', { sql: 'select 1' });
    const [child] = childrenWith(2_048 * MIB, transport.pid);
    call(client, 'vitrine_read_result', { sql: ENDLESS }).catch(() => {});
    await untilWorking(child);
    process.kill(transport.pid, 'SIGKILL');
    await expect.poll(() => isAlive(child)).toBe(false);
  });
});

test('an answer past the limits of a table is refused', async () => {
  const { ask } = await serveWithEngine();
  await expect(ask(undefined, "select repeat('x', 9000000)")).rejects.toThrow('A row of the answer is over 8 MiB.');
  await expect(ask(undefined, 'select range(200000)')).rejects.toThrow('is over 500,000 characters');
  await expect(ask(undefined, 'from range(100000000000)')).rejects.toThrow('limit of 5,000,000 rows');
});

test('tables past the limit on rows together are refused before any is loaded', async () => {
  const { hold, ask } = await serveWithEngine();
  const handle = await hold(Array.from({ length: 100_001 }, (_, a) => ({ a })));
  const tables = Array.from({ length: 200 }, () => ({ name: 'many', handle }));
  await expect(ask(undefined, 'from many', { tables })).rejects.toThrow(
    'The tables have over 20,000,000 rows together.',
  );
});

test('a program that is bundled into one file can ask, and ends by itself afterwards', async () => {
  const contents = `import { Vitrine } from './dist/index.js';
    import { duckdbEngine } from './dist/duckdb.js';
    import { callTool } from './dist/testing.js';
    const vitrine = new Vitrine({ sql: duckdbEngine({ idleMs: 1e9 }) });
    vitrine.registerTool('unused', {}, () => ({ content: [] }));
    console.log((await callTool(vitrine, 'vitrine_read_result', { sql: 'select 6 * 7' })).text);`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  const folder = await scratchFolder();
  await symlink(resolve('node_modules'), join(folder, 'node_modules'));
  await writeFile(join(folder, 'server.mjs'), outputFiles[0].contents);
  const { code, stdout, stderr } = await run(process.execPath, [join(folder, 'server.mjs')]);
  expect([code, stderr, answerIn(stdout.trim()).lines]).toEqual([0, '', ['42']]);
});

test('the proxy answers SQL, unless it has --no-sql', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const tables = [{ name: 'orders', handle: handleOf(await call(client, 'orders', { count: 1_000 })) }];
  const answer = answerIn(
    textOf(await call(client, 'vitrine_read_result', { tables, sql: 'select count(*) from orders' })),
  );
  expect(answer.lines).toEqual(['1000']);
  expect(textOf(await call(client, 'vitrine_read_result', { handle: answer.handle }))).toContain('\n1000');
  const without = await clientOf(await proxied(PLAIN, '--no-sql'));
  const { tools } = await without.listTools();
  expect(tools.find(({ name }) => name === 'vitrine_read_result').inputSchema.properties).not.toHaveProperty('sql');
});
