import type { Fields } from '../base/intake.ts';
import type { Json, JsonObject } from '../base/json.ts';
import { count } from '../base/text.ts';
import type { ColumnInfo } from '../data/column-info.ts';
import type { Grouping, Query } from '../data/query.ts';
import { requireRows } from '../data/row-numbers.ts';
import type { Answer, AnswerRow, Asking, Live, Profile, TableSource } from '../data/table-source.ts';
import { readRow } from './cells.ts';
import type { Field, StoredField } from './field.ts';
import { render, type Sql, sql } from './fragment.ts';
import { groupNotes, skippedNotes } from './notes.ts';
import { Plan, rowsUpTo } from './plan.ts';
import { profileOf } from './profile.ts';
import { idsByCells, idsByKey, keyError } from './row-ids.ts';
import type { Fetch } from './runner.ts';
import type { Shape } from './shape.ts';
import { checkStatement } from './statement.ts';

type Counts = Pick<Answer, 'total' | 'matched' | 'uncounted'> & { blanks?: number };

/** A statement's rows, for the length of one request. Each question becomes SQL, and no row is kept. */
export class SqlTable implements TableSource {
  readonly columns: readonly ColumnInfo[];
  readonly live: Live;
  readonly #shape: Shape;
  readonly #fetch: Fetch;
  #length: number | undefined;

  constructor(shape: Shape, fetch: Fetch, maxRows: number) {
    this.columns = shape.fields.map(({ info }) => info);
    this.live = { maxRows, narrowed: (query) => this.#narrowed(query) };
    this.#shape = shape;
    this.#fetch = fetch;
  }

  async count(asking?: Asking): Promise<number> {
    return this.#length ?? (await this.query({ offset: 0, limit: 0 }, asking)).total;
  }

  async profile(column: number, asking?: Asking): Promise<Profile> {
    return profileOf(this.#shape.fields[column] as StoredField, await this.count(asking), (field, grouping, limit) => {
      const alone = new SqlTable({ ...this.#shape, fields: [field] }, this.#fetch, limit);
      const filters = [{ column: 0, op: 'not empty' as const, values: [] }];
      return alone.query({ filters, grouping, offset: 0, limit }, asking);
    });
  }

  async rows(): Promise<AnswerRow[]> {
    throw new RangeError('The rows of a database have no lasting numbers.');
  }

  async query(query: Query, { signal, pageOnly }: Asking = {}): Promise<Answer> {
    const { fields } = this.#shape;
    const fetch: Fetch = (statement) => this.#fetch(statement, signal);
    const plan = new Plan(this.#shape, query);
    await this.#checkExistence(plan, query, fetch);
    await this.#checkKeys(query, fetch);
    const { rows, known, nextId } = await this.#page(plan, query, fetch);
    const atLeast = query.offset + rows.length + 1;
    const { blanks, ...counts }: Counts =
      known ??
      (pageOnly && !query.grouping && rows.length > 0
        ? { total: atLeast, matched: atLeast, uncounted: true }
        : countsIn((await fetch(plan.count)).rows[0]));
    if (blanks) {
      this.#shape.hasBlanks = true;
      return this.query(query, { signal, pageOnly });
    }
    if (!counts.uncounted && !query.ids && !query.search && !query.filters?.length) this.#length = counts.matched;

    const page = { columns: plan.fields.map(({ info }) => info), rows };
    const aggregated = query.grouping?.aggregates.flatMap(({ column = -1 }) => fields[column] ?? []) ?? [];
    const skipped = counts.uncounted ? [] : await skippedNotes(plan.table, plan.conditions, aggregated, fetch);
    const notes = [
      ...plan.conditions.notes,
      ...groupNotes(query, fields, page),
      ...skipped,
      ...(plan.having?.notes ?? []),
      ...(plan.groups && plan.having ? await skippedNotes(plan.groups, plan.having, [], fetch) : []),
    ];
    return { ...page, ...counts, ...(nextId !== undefined && { nextId }), notes: [...new Set(notes)] };
  }

  /** With the counts, if the page tells them. */
  async #page(
    plan: Plan,
    { grouping, offset, limit }: Query,
    fetch: Fetch,
  ): Promise<{ rows: AnswerRow[]; known?: Counts; nextId?: number }> {
    if (limit === 0) return { rows: [] };
    const { maxRows } = this.live;
    const key = grouping ? undefined : this.#shape.key;
    const fetched: readonly Field[] = key && !plan.fields.includes(key) ? [...plan.fields, key] : plan.fields;
    // One row more shows whether this is the last page.
    const size = Math.min(limit, maxRows) + 1;
    const mayFollowCopies = !key && !grouping && offset > 0 && fetched.length > 0;
    const statement = mayFollowCopies ? plan.numberedPage(fetched, offset, size) : plan.page(fetched, offset, size);
    const { rows: records } = await fetch(statement);
    if (limit > maxRows && records.length > maxRows) {
      throw new RangeError(`The answer is over the limit of ${count(maxRows, 'row')}. Filter it, or group it.`);
    }
    const read = records.map((record) => readRow(record, fetched, grouping !== undefined));
    const cells = read.map((row) => row.cells);
    const ids = key ? idsByKey(cells, fetched.indexOf(key), key.info.name) : idsByCells(records);
    const width = plan.fields.length;
    const rows = read.slice(0, limit).map((row, index) => ({ id: ids[index] as number, ...firstCells(row, width) }));
    if (records.length === 0 && (offset > 0 || grouping)) return { rows };
    if (grouping) return { rows, known: countsIn(records[0]) };
    if (records.length <= limit) return { rows, known: countsIn({ total: offset + rows.length }) };
    return { rows, nextId: ids[limit] };
  }

  /** A selection is named by its keys, so a question that lists keys is refused if one of them names several rows. */
  async #checkKeys({ filters = [] }: Query, fetch: Fetch): Promise<void> {
    const { fields, key } = this.#shape;
    const listing = filters.find(({ column, op }) => op === 'exactly' && fields[column] === key);
    if (!key || !listing) return;
    const grouping: Grouping = {
      keys: [{ column: listing.column, name: 'key' }],
      aggregates: [{ op: 'count', name: 'rows' }],
      having: [{ column: 1, op: '>', values: [1] }],
    };
    const repeats = { filters: [listing], grouping, offset: 0, limit: 1 };
    const [repeated] = (await this.#page(new Plan(this.#shape, repeats), repeats, fetch)).rows;
    if (repeated) throw keyError(key.info.name, repeated.cells[0] as Json);
  }

  /** Refuses a row or a word that is not there, as a table in memory does. */
  async #checkExistence({ conditions }: Plan, { ids }: Query, fetch: Fetch): Promise<void> {
    const countOf = async (from: Sql): Promise<number> =>
      countsIn((await fetch(sql`select count(*) as total from ${from}`)).rows[0]).total;
    if (ids) requireRows(ids, await countOf(rowsUpTo(ids, this.#shape)));
    for (const { condition, error } of conditions.strangers) {
      if ((await countOf(sql`(select 1 as one from (${this.#shape.rows}) t where ${condition} limit 1) t`)) === 0)
        throw error;
    }
  }

  #narrowed(query: Query): JsonObject {
    const { syntax } = this.#shape.dialect;
    const statement = new Plan(this.#shape, query).statement(query.offset, query.limit);
    return checkStatement(render(statement, syntax.placeholder), syntax);
  }
}

function countsIn({ total, matched = total, blanks = 0 }: Fields = {}): Counts {
  return { total: Number(total), matched: Number(matched), blanks: Number(blanks) };
}

function firstCells(row: Omit<AnswerRow, 'id'>, width: number): Omit<AnswerRow, 'id'> {
  if (row.cells.length === width) return row;
  const { cells, shown, amounts } = row;
  return {
    cells: cells.slice(0, width),
    shown: shown.slice(0, width),
    ...(amounts && { amounts: amounts.slice(0, width) }),
  };
}
