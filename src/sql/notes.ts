import { distinct, TextMap } from '../base/text-map.ts';
import type { Query } from '../data/query.ts';
import { binRemarks, lookalikeRemark, skippedRemark } from '../data/remarks.ts';
import type { Answer } from '../data/table-source.ts';
import { matchKey } from '../data/values/text.ts';
import type { Conditions } from './conditions.ts';
import type { Field } from './field.ts';
import { allOf, list, numbered, type Sql, sql, TRUE } from './fragment.ts';
import type { Fetch } from './runner.ts';

/** Counts the stray words that comparisons and figures passed over. Only a column that can have some costs a query. */
export async function skippedNotes(
  from: Sql,
  { skipping, others, all }: Conditions,
  aggregated: readonly Field[],
  fetch: Fetch,
): Promise<string[]> {
  const among = new Map<Field, Sql>();
  for (const field of aggregated) if (field.stray) among.set(field, all);
  for (const { field } of skipping) among.set(field, TRUE);
  if (among.size === 0) return [];
  const words = [...among].map(
    ([{ stray }, condition]) => sql`case when ${stray} is not null and ${condition} then ${stray} end`,
  );
  const figures = words.flatMap((word) => [sql`count(${word})`, sql`min(${word})`]);
  const [found = {}] = (await fetch(sql`select ${list(numbered('v', figures))} from ${from} where ${allOf(others)}`))
    .rows;
  return [...among.keys()].flatMap(({ info }, index) => {
    const cells = Number(found[`v${2 * index}`]);
    return cells > 0 ? skippedRemark(info, cells, String(found[`v${2 * index + 1}`])) : [];
  });
}

/** How groups were made, and whether two on this page have keys that a filter would take for the same. */
export function groupNotes(
  { grouping }: Query,
  fields: readonly Field[],
  page: Pick<Answer, 'columns' | 'rows'>,
): string[] {
  return (grouping?.keys ?? []).flatMap((key) => {
    const { info } = fields[key.column] as Field;
    const place = page.columns.findIndex(({ name }) => name === key.name);
    const texts =
      info.type === 'text' ? distinct(page.rows.flatMap(({ cells }) => cells[place] ?? []).map(String)) : [];
    const seen = new TextMap<string>();
    for (const text of texts) {
      const twin = seen.get(matchKey(text));
      if (twin !== undefined) return lookalikeRemark({ ...info, name: key.name }, [twin, text]);
      seen.set(matchKey(text), text);
    }
    return binRemarks(key, info);
  });
}
