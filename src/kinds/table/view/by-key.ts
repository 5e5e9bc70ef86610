import type { JsonObject } from '../../../base/json.ts';
import type { Operand } from '../../../data/query.ts';
import type { PageRow, TablePage } from '../types.ts';
import type { Source } from './source.ts';

/** Characters of keys in one request, which is half of what a request may have. */
const KEYS_LENGTH = 8_000;

/** As few questions as keep the rows that have these keys. */
export function byKey(column: number, keys: Operand[]): { filters: JsonObject[] }[] {
  const longest = Math.max(1, ...keys.map((key) => JSON.stringify(key).length + 1));
  const [left, questions] = [[...keys], [] as { filters: JsonObject[] }[]];
  while (left.length > 0) {
    questions.push({ filters: [{ column, op: 'exactly', value: left.splice(0, Math.floor(KEYS_LENGTH / longest)) }] });
  }
  return questions;
}

/** The rows of all pages of each question. */
export async function answersTo(questions: JsonObject[], source: Source): Promise<PageRow[]> {
  const found: PageRow[] = [];
  for (const question of questions) {
    for (let offset = 0, more = true; more; ) {
      const { rows, total } = await source<TablePage>({ ...question, offset });
      found.push(...rows);
      offset += rows.length;
      more = rows.length > 0 && offset < total;
    }
  }
  return found;
}
