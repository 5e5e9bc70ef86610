import { expect, onTestFinished } from 'vitest';
import { sqlTools } from '../../../examples/sql/tools.ts';
import { call, connect, textOf } from '../connect.ts';

/** The SQL example over a database that is closed with the test. `run` goes beneath its tools. */
export async function serveExample(database) {
  onTestFinished(database.close);
  const client = await connect(sqlTools(database));
  const run = async (sql) => (await database.run(sql, [], { signal: new AbortController().signal })).rows;
  const refusal = async (sql) => {
    const result = await call(client, 'query', { sql });
    expect(result.isError, sql).toBe(true);
    return textOf(result);
  };
  return { client, run, refusal };
}
