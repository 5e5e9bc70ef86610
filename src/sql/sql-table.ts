// The `TableSource` for rows that stay in a database. It runs the statements that plan.ts writes, and makes an answer
// of their records.
import type { Fields } from '../base/intake.ts';
import type { Json, JsonObject } from '../base/json.ts';
import { count } from '../base/text.ts';
import { distinct, TextMap } from '../base/text-map.ts';
import { requireRows } from '../data/arguments.ts';
import type { ColumnInfo } from '../data/column-info.ts';
import { type DoubtfulRows, oneSidedRows, ratioUnitNotes, termsOf } from '../data/figures.ts';
import { and, invalidCells, type RowPredicate, type SkippedCells, sortedLast } from '../data/filters.ts';
import { binNotes, lookalikeNote, repeatedHourNotes } from '../data/messages.ts';
import { type Condition, type Grouping, isFiltered, type Query } from '../data/query.ts';
import {
  type Answer,
  type AnswerRow,
  type Asking,
  LISTED_TEXTS,
  type Live,
  type Profile,
  type TableSource,
} from '../data/table-source.ts';
import { readDate } from '../data/values/dates.ts';
import { cellText, lookalikesAmong, matchKey } from '../data/values/text.ts';
import { readRow } from './cells.ts';
import { textIn } from './conditions.ts';
import type { Description } from './describe.ts';
import type { Field, StoredField } from './field.ts';
import { FALSE, list, numbered, raw, render, type Sql, sql } from './fragment.ts';
import { type Filtered, Plan, rowsUpTo } from './plan.ts';
import { idsByCells, idsByKey, keyError } from './row-ids.ts';
import type { Fetch } from './runner.ts';
import { checkStatement } from './statement.ts';

type Counts = Pick<Answer, 'total' | 'matched' | 'uncounted'> & { blanks?: number };

/** A statement's rows, for the length of one request. Each question becomes SQL, and no row is kept. */
export class SqlTable implements TableSource {
  readonly columns: readonly ColumnInfo[];
  readonly live: Live;
  readonly cautions: readonly string[];
  readonly #description: Description;
  readonly #fetch: Fetch;
  #length: number | undefined;

  constructor(description: Description, fetch: Fetch, maxRows: number) {
    this.columns = description.fields.map(({ info }) => info);
    this.live = { maxRows, narrowed: (query) => this.#narrowed(query) };
    this.cautions = description.cautions ?? [];
    this.#description = description;
    this.#fetch = fetch;
  }

  async count(asking?: Asking): Promise<number> {
    return this.#length ?? (await this.query({ offset: 0, limit: 0 }, asking)).total;
  }

  async profile(column: number, asking?: Asking): Promise<Profile> {
    return profileOf(this.#description.fields[column] as StoredField, await this.count(asking), (field, question) => {
      const alone = new SqlTable({ ...this.#description, fields: [field] }, this.#fetch, question.limit);
      // Unlike the filter "not empty", this asks for no count of the cells that only look empty.
      const where: Condition = { not: { column: 0, op: 'empty', values: [] } };
      return alone.query({ ...question, where, offset: 0 }, asking);
    });
  }

  async rows(): Promise<AnswerRow[]> {
    throw new RangeError('The rows of a database have no lasting numbers.');
  }

  async query(query: Query, { signal, pageOnly }: Asking = {}): Promise<Answer> {
    const fetch: Fetch = (statement) => this.#fetch(statement, signal);
    const plan = new Plan(this.#description, query);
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
      this.#description.hasBlanks = true;
      return this.query(query, { signal, pageOnly });
    }
    if (!counts.uncounted && !query.ids && !isFiltered(query)) this.#length = counts.matched;

    const page = { columns: plan.fields.map(({ info }) => info), rows };
    const figures = query.grouping?.aggregates ?? [];
    const infos = plan.rows.writer.fields.map(({ info }) => info);
    const oneSided = figures
      .flatMap((figure) => oneSidedRows(figure, infos))
      .map(({ rows, note }) => ({ rows: and([rows, plan.rows.passing]), note }));
    const notes = [
      ...this.cautions,
      ...plan.rows.notes,
      ...plan.rows.writer.notes,
      ...groupNotes(query, plan.rows.writer.fields, page),
      ...figures.flatMap((figure) => ratioUnitNotes(figure, infos)),
      ...(counts.uncounted
        ? []
        : await skippedNotes(plan.rows, [...skippedBy(plan, query, infos), ...oneSided], fetch)),
    ];
    const { groups } = plan;
    if (groups) notes.push(...groups.notes, ...groups.writer.notes, ...(await skippedNotes(groups, [], fetch)));
    return { ...page, ...counts, ...(nextId !== undefined && { nextId }), notes: [...new Set(notes)] };
  }

  /** Fetches one page of the answer. The counts come with it where the page shows them. */
  async #page(
    plan: Plan,
    { grouping, offset, limit, withValues }: Query,
    fetch: Fetch,
  ): Promise<{ rows: AnswerRow[]; known?: Counts; nextId?: number }> {
    if (limit === 0) return { rows: [] };
    const { maxRows } = this.live;
    const key = grouping ? undefined : this.#description.key;
    const fetched: readonly Field[] = key && !plan.fields.includes(key) ? [...plan.fields, key] : plan.fields;
    // One row more shows whether this is the last page.
    const size = Math.min(limit, maxRows) + 1;
    const mayFollowCopies = !key && !grouping && offset > 0 && fetched.length > 0;
    const statement = mayFollowCopies ? plan.numberedPage(fetched, offset, size) : plan.page(fetched, offset, size);
    const { rows: records } = await fetch(statement);
    if (limit > maxRows && records.length > maxRows) {
      throw new RangeError(`The answer is over the limit of ${count(maxRows, 'row')}. Filter it, or group it.`);
    }
    const read = records.map((record) => readRow(record, fetched, grouping !== undefined, withValues));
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
    const { fields, key } = this.#description;
    const listing = filters.find(({ column, op }) => op === 'exactly' && fields[column] === key);
    if (!key || !listing) return;
    const grouping: Grouping = {
      keys: [{ column: listing.column, name: 'key' }],
      aggregates: [{ op: 'count', name: 'rows' }],
      having: [{ column: 1, op: '>', values: [1] }],
    };
    const repeats = { filters: [listing], grouping, offset: 0, limit: 1 };
    const [repeated] = (await this.#page(new Plan(this.#description, repeats), repeats, fetch)).rows;
    if (repeated) throw keyError(key.info.name, repeated.cells[0] as Json);
  }

  /** Refuses a row that is not there, and a filter whose requirements the cells do not meet. */
  async #checkExistence({ rows, groups }: Plan, { ids }: Query, fetch: Fetch): Promise<void> {
    const countOf = async (from: Sql): Promise<number> =>
      countsIn((await fetch(sql`select count(*) as total from ${from}`)).rows[0]).total;
    if (ids) requireRows(ids, await countOf(rowsUpTo(ids, this.#description)));
    for (const { whole, writer, requirements } of groups ? [rows, groups] : [rows]) {
      const exists = async (predicate: RowPredicate): Promise<boolean> => {
        const condition = writer.write(predicate);
        return (
          condition !== FALSE && (await countOf(sql`(select 1 as one from ${whole} where ${condition} limit 1) t`)) > 0
        );
      };
      for (const { needs, given, error } of requirements) {
        if (!(await exists(needs)) && (!given || (await exists(given)))) throw error;
      }
    }
  }

  #narrowed(query: Query): JsonObject {
    const { syntax } = this.#description.dialect;
    const statement = new Plan(this.#description, query).statement(query.offset, query.limit);
    return checkStatement(render(statement, syntax.placeholder), syntax);
  }
}

function countsIn({ total, matched = total, blanks = 0 }: Fields = {}): Counts {
  return { total: Number(total), matched: Number(matched), blanks: Number(blanks) };
}

function firstCells(row: Omit<AnswerRow, 'id'>, width: number): Omit<AnswerRow, 'id'> {
  if (row.cells.length === width) return row;
  const { cells, shown, numbers, values } = row;
  return {
    cells: cells.slice(0, width),
    shown: shown.slice(0, width),
    ...(numbers && { numbers: numbers.slice(0, width) }),
    ...(values && { values: values.slice(0, width) }),
  };
}

/** The cells that a query's arithmetic and its figures pass over, or that its sort puts last, besides those of its filters. */
function skippedBy({ operands, rows }: Plan, query: Query, infos: readonly ColumnInfo[]): SkippedCells[] {
  const invalidIn = (column: number): SkippedCells[] => {
    const info = infos[column] as ColumnInfo;
    return info.type === 'text' ? [] : [invalidCells(column, info)];
  };
  const aggregated = new Set(query.grouping?.aggregates.flatMap(termsOf).flatMap(({ column }) => column ?? []));
  const amongKept = [...aggregated]
    .flatMap(invalidIn)
    .concat(sortedLast(query, infos) ?? [])
    .map((each) => ({ ...each, cells: and([each.cells, rows.passing]) }));
  return [...operands.flatMap(invalidIn), ...amongKept];
}

/** Counts the cells that the filters skipped, and the `others`. Only a column that can have any costs a query. */
async function skippedNotes(rows: Filtered, others: (SkippedCells | DoubtfulRows)[], fetch: Fetch): Promise<string[]> {
  const { from, writer, skipped, possible } = rows;
  const all = [...skipped.map((each) => ({ ...each, cells: and([each.cells, possible]) })), ...others];
  const counted = all.flatMap((each) => {
    const isOfCells = 'cells' in each;
    const condition = writer.write(isOfCells ? each.cells : each.rows);
    // Cells are counted by their text, of which one is the example. Rows need none.
    const text = isOfCells ? textIn(writer.fields[each.column] as Field) : raw('1');
    return condition === FALSE ? [] : { note: each.note, text: sql`case when ${condition} then ${text} end` };
  });
  if (counted.length === 0) return [];
  const texts = sql`select ${list(
    numbered(
      's',
      counted.map(({ text }) => text),
    ),
  )} from ${from}`;
  const figures = counted.flatMap((_, index) => [raw(`count(t.s${index})`), raw(`min(t.s${index})`)]);
  const [found = {}] = (await fetch(sql`select ${list(numbered('v', figures))} from (${texts}) t`)).rows;
  return counted.flatMap(({ note }, index) => {
    const cells = Number(found[`v${2 * index}`]);
    return cells > 0 ? note(cells, String(found[`v${2 * index + 1}`])) : [];
  });
}

/** How groups were made, and whether two on this page have keys that a filter would take for the same. */
function groupNotes({ grouping }: Query, fields: readonly Field[], page: Pick<Answer, 'columns' | 'rows'>): string[] {
  return (grouping?.keys ?? []).flatMap((key) => {
    const { info } = fields[key.column] as Field;
    const place = page.columns.findIndex(({ name }) => name === key.name);
    const texts =
      info.type === 'text' ? distinct(page.rows.flatMap(({ cells }) => cells[place] ?? []).map(String)) : [];
    const seen = new TextMap<string>();
    for (const text of texts) {
      const twin = seen.get(matchKey(text));
      if (twin !== undefined) return lookalikeNote({ ...info, name: key.name }, [twin, text]);
      seen.set(matchKey(text), text);
    }
    const starts =
      key.unit === 'hour' ? page.rows.map(({ cells }) => readDate(String(cells[place]))?.american ?? NaN) : [];
    return [...binNotes(key, info), ...repeatedHourNotes(key, info, starts)];
  });
}

/** Answers a grouping as if the table had only this column, and only the rows in which it is filled. */
type AskFilled = (field: StoredField, question: Pick<Query, 'grouping' | 'sort' | 'limit'>) => Promise<Answer>;

async function profileOf(field: StoredField, length: number, ask: AskFilled): Promise<Profile> {
  const { info, invalid } = field;
  const ends = (['min', 'max', 'count'] as const).map((op) => ({ op, column: 0, name: op }));
  const extent =
    info.type === 'text'
      ? undefined
      : await ask(field, { grouping: { keys: [], aggregates: ends, having: [] }, limit: 1 });
  const [least = null, most = null, values = 0] = extent?.rows[0]?.cells ?? [];

  const invalidCellsField: StoredField | undefined = invalid && {
    ...field,
    info: { name: info.name, type: 'text' },
    storage: 'text',
    plain: invalid,
    invalid: undefined,
  };
  const textField = extent ? extent.matched > Number(values) && invalidCellsField : field;
  const grouping: Grouping = {
    keys: [{ column: 0, name: 'text' }],
    aggregates: [{ op: 'count', name: 'rows' }],
    having: [],
  };
  const commonest = { grouping, sort: [{ column: 1, descending: true }], limit: LISTED_TEXTS };
  const { matched = 0, total = 0, rows = [] } = textField ? await ask(textField, commonest) : {};
  const first = rows.map(({ cells }) => cellText(cells[0]));
  return {
    ...(least !== null && { range: [least, most] as [Json, Json] }),
    empty: Math.max(0, length - Number(values) - matched),
    placeholders: [],
    texts: { cells: matched, distinct: total, first, lookalikes: lookalikesAmong(first) },
  };
}
