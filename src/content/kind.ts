// What a kind of content must do on the server, and what it can ask of the part that it works on.
import type { Fields, Intake } from '../base/intake.ts';
import type { Json, JsonObject } from '../base/json.ts';
import type { Kept } from '../base/kept.ts';
import type { Zones } from '../data/column-info.ts';
import type { Grid, TableSource } from '../data/table-source.ts';
import type { Controls, Part, ToolCall } from '../protocol/part.ts';

/** Checked content of any kind. Its other keys are that kind's payload. */
export interface AnyContent extends Controls {
  kind: string;
  /** For a table that stays in a database, the name of its source. */
  staysIn?: string;
  /** Marks content of an author's kind, which may have the same name as a built-in one. No public dict has it. */
  own?: true;
}

/** An intake that can also read rich content inside rich content. */
export interface ContentIntake extends Intake {
  /** Takes a `RichContent` or its dict. */
  part(value: unknown): AnyContent;
  /** As `part`, but it must be a table. */
  table(value: unknown): AnyContent;
  /** Gives `data` to each part that `read` reads, and to those inside it, unless they have data of their own. */
  lending<Value>(data: AnyContent | undefined, read: () => Value): Value;
  /** Takes JSON that nothing else refers to as it is. `bytes` is what it takes in memory. */
  adopt(value: Json, bytes: number): Json;
}

/** A table that several parts show, or that a dashboard has as its `data`. */
export interface LinkedTable {
  /** The paths of those parts. */
  members: string[];
  table(): Promise<TableSource>;
  /** Its view as a table with every row, if it is so small that the page filters it itself. */
  wholeView(): Promise<unknown>;
}

/** What a kind can ask about the part that it is working on. */
export interface PartAccess {
  /** What a question passes as `part`. It is empty for a whole result. */
  readonly path: string;
  zones: Zones;
  /** The table that the part refers to, if it has no rows of its own. */
  readonly data?: { table(): Promise<TableSource>; view(room: number): Promise<Part> } | undefined;
  /** The part's rows, with their columns typed: those of its `data`, or else its own grid. */
  table(): Promise<TableSource>;
  /**
   * Calls `make` only the first time for this key, and counts what it gives towards the result's memory. For a table
   * that stays in a database, that lasts only as long as the request.
   */
  once<Value>(key: string, make: () => Promise<Value>): Promise<Value>;
  /** For work that must outlast a request, even where the rows stay in a database. It may be dropped at any time. */
  readonly kept: Kept;
  /** The tables by which parts inside this one filter one another. */
  linkedTables(): LinkedTable[];
  /** Whether it is linked to other parts by a table that has too many rows for the page to filter them itself. */
  isFilteredByServer(): Promise<boolean>;
  /** Whether a table that it is linked with, or an earlier part of its kind, tells what came with their rows. */
  readonly leavesFactsToAnother: boolean;
  /** Counts memory that the kind keeps for this part, or with less than 0 gives it back. */
  grow(bytes: number): void;
  /** The summary of the part at this index inside this one. */
  summarizeChild(index: number, room: number): Promise<string>;
  /** That part, with its view if that fits in `room` characters. */
  viewChild(index: number, room: number): Promise<Part>;
}

/** The server's half of a kind. Payloads never change after `parse`. */
export interface Kind<Payload = unknown, View = unknown> {
  /** The keys that its dict may have, besides `kind` and the controls. */
  keys: readonly string[];
  /** It is an author's kind. */
  own?: true;

  /** Checks and copies the payload's keys. The payload is JSON, in which a value may be `Packed`. */
  parse(fields: Fields, intake: ContentIntake): Payload;

  /** What the model is told, in at most `room` characters. `room` is small for one part among many. */
  summarize(payload: Payload, room: number, part: PartAccess): string | Promise<string>;

  /** The content as rows, which the model can question. Never holds image data. */
  grid(payload: Payload, part: PartAccess): Grid | Promise<Grid>;

  /** The rows at a question's `path`, for a kind that holds many tables. The path is untrusted, and empty if absent. */
  tableAt?(payload: Payload, path: string, part: PartAccess): Promise<TableSource>;

  /** Answers the model's untrusted request in the kind's own words. Nothing leaves it to be answered from the rows. */
  read?(
    payload: Payload,
    request: Fields,
    part: PartAccess,
    signal: AbortSignal | undefined,
  ): Promise<string | undefined>;

  /** What the person sees as rows, for a kind that works that out from its grid. */
  drawn?(payload: Payload, part: PartAccess): Promise<Grid>;
  /** Whether the view may be far smaller than this payload, which then need not fit in one. */
  shrinks?(payload: Payload): boolean;
  /** What the viewer first draws from, aiming at `room` characters of JSON. A larger view is fetched by handle. */
  view(payload: Payload, room: number, part: PartAccess): View | Promise<View>;

  /** Answers the view's `page(query)` with JSON. The query is untrusted: check it, and bound the answer. */
  page?(payload: Payload, query: Fields, part: PartAccess, signal: AbortSignal | undefined): unknown;

  /** The rich content inside this one, in the order of the indexes above. */
  parts?(payload: Payload): readonly AnyContent[];

  /** The table that this content refers to under its key `data`. Parts that refer to one table share its rows. */
  data?(payload: Payload): AnyContent | undefined;

  /** Whether it needs a table and has none, so that it takes that of the nearest dashboard under its key `data`. */
  takesData?(payload: Payload): boolean;

  /** The columns that it names in its `data`. A held table that lacks one is refused at once. */
  columnsUsed?(payload: Payload): readonly string[];

  /** A copy with other content in place of its `parts`, for a kind that passes a dashboard's `data` on to those. */
  withParts?(payload: Payload, parts: AnyContent[]): Payload;

  /** The view without what a page can work out itself, once it has every row of the linked table. */
  withoutRows?(view: View): View;

  /** The bytes that the kind keeps beside a payload, once it has been summarised or drawn. */
  extraBytes?(payload: Payload): number;
}

/** The kinds that content may have, by name. */
export type Registry = ReadonlyMap<string, Kind>;

/** For content that has been checked. */
export type KindOf = (content: AnyContent) => Kind;

// A table that stays in a database has a statement in place of rows.

export interface HeldStatement {
  /** The name given to `vitrine.source`. */
  source: string;
  /** The SQL and its parameters. */
  statement: JsonObject;
  /** The call that gave the table, whose scope each later request needs too. */
  call?: ToolCall | undefined;
}

/** Content keeps its statement under a symbol, so no dict, view or other JSON of it can have the SQL, or give any. */
export const STATEMENT: unique symbol = Symbol('statement');

export function statementOf(content: AnyContent): HeldStatement | undefined {
  return (content as { [STATEMENT]?: HeldStatement })[STATEMENT];
}

/**
 * Whether the model's request uses no argument but these. Some models send every argument, with an empty value in those
 * that they do not mean, so an empty one does not count.
 */
export function usesOnly(request: Fields, keys: readonly string[]): boolean {
  const isEmpty = (value: unknown): boolean => (Array.isArray(value) ? value.length === 0 : !value);
  return Object.entries(request).every(([key, value]) => keys.includes(key) || isEmpty(value));
}
