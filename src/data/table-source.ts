// The interface through which all rows are reached, whether they are in memory or in a database.
import type { Json, JsonObject } from '../base/json.ts';
import type { CellTable } from './cells/cell-table.ts';
import type { ColumnDisplay, ColumnInfo, ColumnType, LabelOrder } from './column-info.ts';
import type { Query } from './query.ts';
import type { Origin } from './values/locale.ts';

export interface AnswerRow {
  /**
   * Which of the table's rows this is, whatever the sort and the filters: its place, or in a live table a digest of its
   * key, or else of its cells. For a group, which of the groups.
   */
  id: number;
  /** As the author gave them. */
  cells: Json[];
  /** As the person and the model read them, which differs only for instants. */
  shown: Json[];
  /**
   * Each cell's number, which a format is applied to, or NaN. See values/operands.ts. Absent if no column has a format.
   */
  numbers?: number[];
  /**
   * If the query asks for them: each cell as a plain number, boolean or text, or as a date with its year first. A cell
   * that is empty, or is not of its column's type, has null.
   */
  values?: Json[];
}

export interface Answer {
  columns: ColumnInfo[];
  rows: AnswerRow[];
  /** The rows or groups that answer the question, on all pages. */
  total: number;
  /** The table's rows that are asked for, and pass the search and the filters. */
  matched: number;
  /** Sentences on what the answer leaves out or had to assume. */
  notes: string[];
  /** There may be more than `total` and `matched` say, and more to note. */
  uncounted?: true;
  /** In a live table, the id that the next page starts with if nothing changes. */
  nextId?: number;
}

/** Rows as one array for each column. The arrays must not be changed. */
export interface NumberColumns {
  /** A cell has its number, or in a text column a number that only equal texts share, or else NaN. */
  columns: Float64Array[];
  /** Which rows they are. Absent if they are all, in the table's order. */
  ids: ArrayLike<number> | undefined;
}

/** How many of a column's distinct texts a profile lists. */
export const LISTED_TEXTS = 150;

/** What one column holds. */
export interface Profile {
  /** The least and the greatest, unless the column is text. */
  range?: [Json, Json];
  empty: number;
  /** A few of the texts that count as empty, such as `N/A`. */
  placeholders: string[];
  /** The cells that are text: all of a text column's, and those of any other that do not fit its type. */
  texts: {
    cells: number;
    distinct: number;
    /** Up to `LISTED_TEXTS` of them, with the commonest first. In a long table that may go by a sample of the rows. */
    first: string[];
    /** Some that differ only in case, accents or spaces, in sets. Among very many texts, not all are compared. */
    lookalikes: string[][];
  };
}

export interface Asking {
  signal?: AbortSignal | undefined;
  /** Only the page is wanted, so a source that would have to count the rest may leave it `uncounted`. */
  pageOnly?: boolean;
}

/** What is special about rows that stay in a database, and may change between two questions. */
export interface Live {
  /** The most rows that may be fetched for one purpose. */
  maxRows: number;
  /** The statement whose rows are the answer to a query with no grouping. */
  narrowed(query: Query): JsonObject;
}

/** Rows that can be questioned, wherever they are kept. table-source.suite.ts states what each must answer. */
export interface TableSource {
  readonly columns: readonly ColumnInfo[];
  readonly live?: Live;
  /** Doubts about all its figures, with which the notes of every answer start. */
  readonly cautions?: readonly string[];
  count(asking?: Asking): Promise<number>;
  profile(column: number, asking?: Asking): Promise<Profile>;
  /** Rejects, with a message that shows the right form, if a value does not fit its column. */
  query(query: Query, asking?: Asking): Promise<Answer>;
  /**
   * Gives all rows of a query with no grouping as one array for each column, which is far quicker than `query` for many
   * rows. A cell has its number, or in a text column a number that only equal texts share, or else NaN. The arrays must
   * not be changed. Only a table in memory has this.
   */
  numbers?(query: Query, asking?: Asking): Promise<NumberColumns>;
  /** Rejects if an id is not that of a row, and always for a live table. */
  rows(ids: readonly number[], asking?: Asking): Promise<AnswerRow[]>;
}

/** Rows under headers, which is how any kind can be questioned. An iterable is read once. */
export interface Grid extends Origin {
  headers: string[];
  rows: Iterable<Json[]> | CellTable;
  /** By column. A missing one is worked out from the cells. */
  types?: (ColumnType | null)[] | undefined;
  /** By column, a locale that holds for it whatever its cells and the other columns show. */
  locales?: (string | undefined)[] | undefined;
  /** By column. */
  displays?: ColumnDisplay[] | undefined;
  /** By column, for one that has the type text. */
  labelOrders?: (LabelOrder | undefined)[] | undefined;
  /** Sentences on a doubt that the cells do not show. Every answer gives them. */
  notes?: string[] | undefined;
}
