import type { ServerContext } from '@modelcontextprotocol/server';
import { describe, isRecord } from '../../base/intake.ts';
import type { Json } from '../../base/json.ts';
import type { ColumnType } from '../../data/column-info.ts';
import type { Question } from '../../data/query.ts';
import { readQuery } from '../../data/read-query.ts';
import type { AnswerRow } from '../../data/table-source.ts';
import type { HeldResults } from '../../store/held-results.ts';
import { inOwnersTurn } from '../../store/open-record.ts';
import { PLACE_KEYS, partPath, partWithRows, rowsOf } from './asked-part.ts';
import { withSelection } from './held-rows.ts';
import { laterResultNotes } from './later-result.ts';

export interface QueryResult {
  headers: string[];
  types: ColumnType[];
  /** Cells are as they were given, but a `Date` for a plain day is that day. Groups and figures are the model's. */
  rows: Json[][];
  /** How many rows there are without `offset` and `limit`. */
  total: number;
  /** What the model would be told that the answer leaves out or assumes. */
  notes: string[];
}

/** A held result, as an author's own tool can question it. */
export interface HeldResult {
  /**
   * Takes the arguments of `vitrine_read_result`, and gives the same answer. With no `limit`, it gives every row. Of
   * JSON it always gives rows: those at `path`.
   */
  query(
    question?: Question & { part?: string | undefined; path?: string | undefined; drawn?: boolean | undefined },
  ): Promise<QueryResult>;
}

export async function heldResult(held: HeldResults, handle: string, ctx: ServerContext): Promise<HeldResult> {
  const result = await held.open(handle, ctx);
  const { record, root } = result;
  return {
    async query(given = {}) {
      if (!isRecord(given)) throw new TypeError(`query takes an object, not ${describe(given)}.`);
      const remarks = laterResultNotes(result, handle, given);
      const question = await withSelection(held, given, ctx);
      if (record.type === 'text') throw new TypeError('This result is only text, so it has no rows.');
      const { columns, rows, total, notes } = await inOwnersTurn(result, ctx.mcpReq.signal, async (signal) => {
        const source = await rowsOf(partWithRows(root.at(partPath(question)), question), question, signal);
        return source.query(readQuery(question, source.columns, Infinity, PLACE_KEYS), { signal });
      });
      const [headers, types] = [columns.map(({ name }) => name), columns.map(({ type }) => type)];
      const cellsOf = ({ cells, shown }: AnswerRow): Json[] =>
        shown === cells ? cells : types.map((type, column) => (type === 'date' ? shown : cells)[column] as Json);
      return { headers, types, rows: rows.map(cellsOf), total, notes: [...remarks, ...notes] };
    },
  };
}
