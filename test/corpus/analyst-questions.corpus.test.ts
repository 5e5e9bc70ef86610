// Asks each question of a questions.jsonl in one call, with its own SQL, over the tables of the tables.json beside it.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { duckdbEngine } from 'mcp-vitrine/duckdb';
import { afterAll, expect, test } from 'vitest';
import { corpusFiles } from '../support/corpus.ts';
import { serveWithEngine } from '../support/sql.ts';

const engine = duckdbEngine();
afterAll(() => engine.close());

/** Numbers count to 6 digits. A time at midnight is its day, and a whole number may be written as text. */
function comparable(cell) {
  const text = String(cell ?? '');
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(Number(text).toPrecision(6));
  return text
    .replace(/^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.0+)?(?:Z|\+00(?::00)?)?$/, '$1 $2')
    .replace(/ 00:00:00$/, '');
}

const bagOf = (rows) => rows.map((row) => JSON.stringify(row.map(comparable))).sort();

for (const file of corpusFiles(/(^|[\\/])questions\.jsonl$/)) {
  const databases = JSON.parse(readFileSync(join(dirname(file), 'tables.json'), 'utf8'));
  const questions = readFileSync(file, 'utf8').trim().split('\n');
  test.each(questions.map((line) => JSON.parse(line)))('$database: $question', async (question) => {
    const { hold, ask } = await serveWithEngine({ engine });
    const tables = [];
    for (const name of question.tables) tables.push({ name, handle: await hold(databases[question.database][name]) });
    const { rows, text } = await ask(undefined, question.sql, { tables });
    expect(bagOf(rows), text).toEqual(bagOf(question.answer));
  });
}
