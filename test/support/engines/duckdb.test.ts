import { expect, test } from 'vitest';
import { startDuckdb } from './duckdb.ts';

test('stopping waits for the queries that have begun, and refuses later ones', async () => {
  const engine = await startDuckdb();
  const ask = () => engine.run('select 1', [], { signal: new AbortController().signal });
  let answered = 0;
  for (let query = 0; query < 12; query++) ask().then(() => answered++);
  await engine.stop();
  await expect(ask()).rejects.toThrow('DuckDB has been stopped.');
  expect(answered).toBe(12);
});
