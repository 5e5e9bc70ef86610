import type { Json } from '../base/json.ts';
import type { Grouping } from '../data/query.ts';
import type { Answer, Profile } from '../data/table-source.ts';
import { LISTED_WORDS } from '../data/table-source.ts';
import type { StoredField } from './field.ts';

/** Answers a grouping as if the table had only this column, and only the rows in which it is filled. */
type AskFilled = (field: StoredField, grouping: Grouping, limit: number) => Promise<Answer>;

export async function profileOf(field: StoredField, length: number, ask: AskFilled): Promise<Profile> {
  const { info, stray } = field;
  const ends = (['min', 'max', 'count'] as const).map((op) => ({ op, column: 0, name: op }));
  const extent = info.type === 'text' ? undefined : await ask(field, { keys: [], aggregates: ends, having: [] }, 1);
  const [least = null, most = null, values = 0] = extent?.rows[0]?.cells ?? [];

  const strays: StoredField | undefined = stray && {
    ...field,
    info: { name: info.name, type: 'text' },
    storage: 'text',
    plain: stray,
    stray: undefined,
  };
  const worded = extent ? extent.matched > Number(values) && strays : field;
  const byWord = { keys: [{ column: 0, name: 'word' }], aggregates: [], having: [] };
  const { matched = 0, total = 0, rows = [] } = worded ? await ask(worded, byWord, LISTED_WORDS) : {};
  return {
    ...(least !== null && { range: [least, most] as [Json, Json] }),
    empty: Math.max(0, length - Number(values) - matched),
    placeholders: [],
    words: { cells: matched, distinct: total, first: rows.map(({ cells }) => String(cells[0])) },
  };
}
