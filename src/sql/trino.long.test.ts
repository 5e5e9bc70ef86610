import { request as forward } from 'node:http';
import { BasicAuth, Trino } from 'trino-client';
import { describe, expect, test } from 'vitest';
import { trinoRun } from '../../examples/docs/drivers/trino.ts';
import { listen } from '../../test/support/connect.ts';
import { startTrino } from '../../test/support/engines/trino.ts';
import { engineSuite } from './engine.suite.ts';

const engine = engineSuite('trino', startTrino, { runs: 39 });

describe('behind a gateway that fails two requests in three', () => {
  /** It refuses one request, and loses Trino's answer to the next. Trino's links keep the gateway's address. */
  async function flakyRun() {
    let count = 0;
    const address = await listen((request, response) => {
      const turn = count++;
      const fail = () => response.writeHead([502, 503, 504, 429][turn % 4], { 'retry-after': '0' }).end();
      if (turn % 3 === 0) return fail();
      const { method, headers, url } = request;
      const passed = forward(engine.url + url, { method, headers }, (answer) => {
        if (turn % 3 === 1) answer.resume().on('end', fail);
        else answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      });
      request.pipe(passed.on('error', fail));
    });
    return trinoRun(Trino.create({ server: new URL(address).origin, auth: new BasicAuth('test') }));
  }
  const runsOf = (sql) => engine.plainRun('select state from system.runtime.queries where query = ?', [sql]);

  test('a query runs once, and gives each row once', async () => {
    const sql = 'select orderkey, linenumber, comment from tpch.tiny.lineitem order by 1, 2';
    const context = { signal: new AbortController().signal };
    const run = await flakyRun();
    const { rows } = await run(sql, [], context);
    expect(await runsOf(sql)).toHaveLength(1);
    expect(rows).toHaveLength(60_175);
    expect(JSON.stringify(rows)).toBe(JSON.stringify((await engine.run(sql, [], context)).rows));
    await expect(run('select lost', [], context)).rejects.toThrow("Column 'lost' cannot be resolved");
  });

  test('a cancel gets through', async () => {
    const [sql, stop] = [`${engine.slowSql} -- cancelled`, new AbortController()];
    const running = (await flakyRun())(sql, [], { signal: stop.signal });
    await expect.poll(() => runsOf(sql)).toEqual([{ state: 'RUNNING' }]);
    stop.abort();
    await expect(running).rejects.toThrow('aborted');
    await expect.poll(() => runsOf(sql)).toEqual([{ state: 'FAILED' }]);
  });
});
