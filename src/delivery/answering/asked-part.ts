// Finds the result, the part of it, and the rows in that, which a question is about.
import type { ServerContext } from '@modelcontextprotocol/server';
import type { Fields } from '../../base/intake.ts';
import { oneLine } from '../../base/text.ts';
import { beforeHeavyWork } from '../../base/turns.ts';
import type { AnyContent } from '../../content/kind.ts';
import type { ContentPart } from '../../content/parts.ts';
import type { TableSource } from '../../data/table-source.ts';
import { readPathText } from '../../kinds/json/paths.ts';
import { answering, isTitledBy, takesPath } from '../../kinds/json/server/table-records.ts';
import type { TablePayload } from '../../kinds/table/types.ts';
import { findHandle, resultUri } from '../../protocol/view-protocol.ts';
import type { HeldResults } from '../../store/held-results.ts';
import type { OpenResult } from '../../store/open-record.ts';
import { isLaterThan } from '../../store/records.ts';
import { withSelection } from './held-selection.ts';

const LISTED_PARTS = 30;

/** The keys of a request that say which rows it is about, and are no part of its question. */
export const PLACE_KEYS: readonly string[] = ['handle', 'part', 'path', 'drawn'];

/** A request, with the result that it is about. */
export interface Asked {
  result: OpenResult;
  /** Without its handle. */
  request: Fields;
  /** What must be said with any answer. */
  remarks: string[];
}

/** A handle may come as its URI. */
export function handleIn({ handle }: Fields): string | undefined {
  return typeof handle === 'string' ? (findHandle(handle) ?? handle) : undefined;
}

/** Rejects unless the request's handle is of the user behind `ctx`. */
export async function openAsked(held: HeldResults, given: Fields, ctx: ServerContext): Promise<Asked> {
  const handle = handleIn(given);
  if (handle === undefined) throw new TypeError("handle is missing. It is in the result's last line.");
  return askedOf(await held.open(handle, ctx), held, { ...given, handle }, ctx);
}

/** For a result that the request's handle has opened already. */
export async function askedOf(
  result: OpenResult,
  held: HeldResults,
  { handle, ...given }: Fields,
  ctx: ServerContext,
): Promise<Asked> {
  const remarks = laterResultNotes(result, String(handle), given);
  return { result, request: await withSelection(held, given, ctx), remarks };
}

/** What must be said with an answer if the handle's own result has been replaced, and a later one stands in for it. */
export function laterResultNotes({ record }: OpenResult, handle: string, { rows }: Fields): string[] {
  if (!isLaterThan(record, handle)) return [];
  const { refreshedAs = '', madeAt = 0 } = record;
  const note = `The view has refreshed since that handle. Its data is now from ${new Date(madeAt).toISOString()}, at ${resultUri(refreshedAs)}.`;
  if (rows == null) return [note];
  throw new RangeError(
    `${note} The numbers in rows may name other rows there, so use the latest selection or filters.`,
  );
}

export function partPath({ part = '' }: Fields): string {
  if (part === null || typeof part === 'string' || typeof part === 'number') return String(part ?? '');
  throw new TypeError('part must be text, such as "1.0".');
}

/**
 * A question of a dashboard means its `data`, else its one table, and with no table its one JSON or text. With a `path` it means the table
 * that has the start of that as its title, else the one JSON, else the one table with nested cells.
 */
export function partWithRows(named: ContentPart, request: Fields): ContentPart {
  const { kind } = named.content;
  const path = readPathText(request.path);
  const hasPath = path !== '';
  if (kind !== 'dashboard') {
    if (!hasPath || named.hasPaths || takesPath(named, path)) return named;
    if (takesPath(named, '[*]')) {
      throw new RangeError(
        `This table has nothing at ${oneLine(path, 80)}. For its rows, leave path out. For a list in its cells, pass [*].NAME.`,
      );
    }
    throw new TypeError(`path is only for JSON, and this is of kind ${kind}. Leave it out.`);
  }
  if (named.data && !hasPath) return named.data;
  const tables = nearest(named, (part) => (hasPath ? isTitledBy(part, path) : part.content.kind === 'table'));
  const fitting =
    tables.length > 0 ? tables : nearest(named, (part) => part.hasPaths || (!hasPath && part.content.kind === 'code'));
  const [part, ...others] = fitting.length > 0 || !hasPath ? fitting : nearest(named, (each) => takesPath(each, path));
  if (part && others.length === 0) return part;
  if (hasPath && !part) throw new TypeError('path is only for JSON, and this dashboard has none. Did you mean part?');
  const listed = named.children.slice(0, LISTED_PARTS).map(({ path, content }) => `${path} (${content.kind})`);
  throw new RangeError(`This is a dashboard, so say which part to read: ${listed.join(', ')}.`);
}

/** Its own parts that fit, or failing those the ones further in. */
function nearest(dashboard: ContentPart, fits: (part: ContentPart) => boolean): ContentPart[] {
  return (dashboard.children.some(fits) ? dashboard.children : [...dashboard.walk()]).filter(fits);
}

/** A chart's records, or with `drawn` its marks. Of JSON, the records at `path`. */
export async function rowsOf(
  named: ContentPart,
  request: Fields,
  signal: AbortSignal | undefined,
): Promise<TableSource> {
  const { drawn, path } = request;
  if (drawn != null && typeof drawn !== 'boolean') throw new TypeError('drawn must be true or false.');
  const part = await answering(named, request, signal);
  // Each path has a table of its own, which is made anew.
  if (part.hasPaths) await beforeHeavyWork(signal);
  return drawn && !part.hasPaths ? part.drawn() : part.tableAt(readPathText(path));
}

/** What stood beside a table's rows, which may say that they are one page of many. Its caution is in every answer. */
export function besideRows(part: ContentPart): string[] {
  const { kind, facts } = (part.data ?? part).content as AnyContent & Partial<TablePayload>;
  const { caution: _, ...others } = (kind === 'table' && facts) || {};
  return Object.keys(others).length > 0 ? [`The rows came with ${oneLine(others, Infinity)}.`] : [];
}
