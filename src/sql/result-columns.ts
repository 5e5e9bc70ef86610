// Finds the columns of an author's statement, and gives each a name of its own in SQL. A join often has two of one name,
// which a subquery cannot: databases refuse the second, rename it, or keep it and cannot tell it from the first.
import type { Dialect } from './dialects/dialect.ts';
import { list, raw, type Sql, sql } from './fragment.ts';
import type { Fetch, Fetched, TryFetch } from './runner.ts';
import type { Statement } from './statement.ts';

type Named = NonNullable<Fetched['columns']>;

export interface ResultColumn {
  /** What the statement calls it. */
  header: string;
  /** The type that `run` named. */
  hint: string | undefined;
  /** What the SQL around the statement calls it. */
  identifier: Sql;
  /** What the statement's own ORDER BY can call it. */
  inOwnOrder: Sql;
}

export interface ResultColumns {
  columns: ResultColumn[];
  /** Whether they are known to be in the statement's order. */
  isInOrder: boolean;
  /** Makes a query give these columns under their identifiers. `added` are the names of any that it has after them. */
  identified(rows: Sql, added?: Sql[]): Sql;
}

export interface Asking {
  dialect: Dialect;
  fetch: Fetch;
  tryFetch: TryFetch;
}

const OWN_PREFIX = 'vitrine_column_';
/** MySQL names a computed column by its expression, which may be no valid name. */
const VALID_NAME = /^.{0,63}\S$/;
const NEEDS_COLUMNS =
  'The query seems to have two columns of one name. Make run return { columns, rows }, or rename one of them.';

/** One row of nulls, for which the query itself need not run. */
export function nullRow(rows: Sql): Sql {
  return sql`(select 1 as one) one left join (select * from (${rows}) t limit 0) t on 1 = 1`;
}

export async function columnsOf(statement: Statement, asking: Asking): Promise<ResultColumns> {
  const { dialect, fetch, tryFetch } = asking;
  const probe = sql`select t.* from ${nullRow(statement.with())}`;
  const fetched = await (dialect.repeatedNames === 'refused' ? tryFetch : fetch)(probe);
  if (!fetched) return byPlace(await refusedNames(statement, asking), dialect);

  const seen = fetched.columns ?? Object.keys(fetched.rows[0] ?? {}).map((name) => ({ name, type: undefined }));
  if (seen.length === 0) throw new TypeError('The query has no columns.');
  const named = (await hiddenNames(statement, seen, !fetched.columns, asking)) ?? seen;
  if (repeatsIn(named).size > 0) return byPlace(named, dialect);
  return {
    columns: seen.map(({ name, type }) => {
      const identifier = dialect.quote(name);
      return { header: name, hint: type, identifier, inOwnOrder: identifier };
    }),
    // An object has its keys such as 2023 first.
    isInOrder: fetched.columns !== undefined || !seen.some(({ name }) => /^(0|[1-9]\d*)$/.test(name)),
    identified: (rows) => rows,
  };
}

/** The names of a statement that was refused as a subquery. Throws if it has any other fault than its names. */
async function refusedNames(statement: Statement, { fetch }: Asking): Promise<Named> {
  // Outside brackets, a statement could write. EXISTS takes only a query, and does not mind its names.
  await fetch(sql`select exists (${statement.with()}) as v limit 0`);
  const { columns } = await fetch(statement.withNoRows());
  if (!columns?.length) throw new TypeError(NEEDS_COLUMNS);
  return columns;
}

/** The statement's own names, where a subquery may have changed some of them, or a record may have lost some. */
async function hiddenNames(
  statement: Statement,
  seen: Named,
  areKeys: boolean,
  { dialect, tryFetch }: Asking,
): Promise<Named | undefined> {
  const { repeatedNames, namesOf } = dialect;
  const isRenamed = repeatedNames instanceof RegExp && seen.some(({ name }) => repeatedNames.test(name));
  if (!isRenamed && !(areKeys && repeatedNames === 'kept')) return undefined;
  const rows = statement.with();
  if (namesOf) {
    const listed = await tryFetch(namesOf(rows, nullRow(rows)));
    return listed?.rows.map(({ name }) => ({ name: String(name), type: undefined }));
  }
  if (isRenamed) return (await tryFetch(statement.withNoRows()))?.columns;
  // A list of names is refused unless it has one for each column.
  const fitted = byPlace(seen, dialect).identified(rows);
  if (!(await tryFetch(sql`select 1 as v from ${nullRow(fitted)}`))) throw new TypeError(NEEDS_COLUMNS);
  return undefined;
}

/** The names that come more than once, in lower case, since most databases ignore the case of a name. */
function repeatsIn(named: Named): Set<string> {
  const [all, repeats] = [new Set<string>(), new Set<string>()];
  for (const { name } of named) (all.has(name.toLowerCase()) ? repeats : all).add(name.toLowerCase());
  return repeats;
}

/** Names the columns by their places. Those that can keep their names do, since the author's order may use them. */
function byPlace(named: Named, dialect: Dialect): ResultColumns {
  const repeats = repeatsIn(named);
  const columns = named.map(({ name, type }, index): ResultColumn => {
    const folded = name.toLowerCase();
    const keepsName = !repeats.has(folded) && !folded.startsWith(OWN_PREFIX) && VALID_NAME.test(name);
    const place = String(index + 1);
    const identifier = keepsName ? dialect.quote(name) : raw(OWN_PREFIX + place);
    return { header: name, hint: type, identifier, inOwnOrder: raw(place) };
  });
  const identifiers = columns.map(({ identifier }) => identifier);
  return {
    columns,
    isInOrder: true,
    // SQLite and MariaDB take a list of names only in a WITH clause.
    identified: (rows, added = []) =>
      sql`with vitrine_rows (${list([...identifiers, ...added])}) as (${rows}) select * from vitrine_rows`,
  };
}
