import type { Dialect } from './dialects/dialect.ts';
import { type Field, valueIn } from './field.ts';
import { raw, type Sql, sql } from './fragment.ts';

/** Values, then stray words, then empty cells, whichever the direction. */
export function sortTerms(field: Field, descending: boolean, dialect: Dialect): Sql[] {
  const { info, plain, present, rank, stray } = field;
  const by = (value: Sql): Sql => dialect.sortBy(value, raw(descending ? 'desc' : 'asc'));
  const words = stray ? [by(stray)] : [];
  if (rank || info.type !== 'text') return [by(rank ?? valueIn(field)), ...words];
  // Inside a CASE, text may lose its collation. One that ignores case leaves ties.
  const emptyLast = present ? [sql`case when ${present} then 0 else 1 end`] : [];
  const exact = dialect.exact ? [by(dialect.exact(plain))] : [];
  return [...emptyLast, by(plain), ...exact, ...words];
}
