// What the server and the viewer agree on.
import type { JsonObject } from '../base/json.ts';
import type { Part } from './part.ts';

export const SCENE_META_KEY = 'mcp-vitrine/scene';
export const VIEW_TOOL = 'vitrine_view';
export const READ_TOOL = 'vitrine_read_result';
export const SHOW_TOOL = 'vitrine_show_result';

// How lines start in a result's text: a skill's error, prompt and context, and whether and where the result is held.
export const ERROR_LEAD = 'Error: ';
export const PROMPT_LEAD = 'Next: ';
export const CONTEXT_LEAD = 'Context: {';
export const HELD_LEAD = 'Held at ';
export const CUT_LEAD = '(Cut from ';
export const NOT_HELD_LEAD = 'Not held: ';

/** What the model gets in place of a secret. */
export const HIDDEN = '(hidden)';

/** One answer for foreign, unknown and expired handles, so that none can be told from another. */
export const RESULT_GONE = 'This result is not available: it may have expired. Run the tool again for a new one.';

/** Why a request fails on a host that passes on neither calls nor reads. */
export const NO_ROUTE = 'This host does not let the view fetch data from the server.';

/** All that the viewer needs to start drawing. */
export interface Scene {
  /** The hash of the page that it was made for. Any other page might misread it, and so does not draw it. */
  version: string;
  /** Absent when the store failed. */
  handle?: string;
  /** The server's name for the tool that gave it. A scene that is fetched has none. */
  tool?: string;
  /** When its tool began, in milliseconds since the epoch. A result that was stored in format 1 has none. */
  madeAt?: number;
  /** The server saw that its call was a refresh. */
  isRefresh?: true;
  message?: string;
  error?: string;
  notice?: string;
  /** The tool gave no rich content, and the root only holds the start of its text. */
  textOnly?: true;
  /** The result is an error only because the root's rows could not be read, which may yet be. */
  unread?: true;
  root: Part;
}

export interface ViewRequest {
  handle: string;
  /**
   * `scene` and `all` (the stored result, for offline pages) need no `part`; `page` also takes `query`. `hold` keeps
   * the row numbers in `query.rows` or the filter in `query.keys`, and gives a handle that stands for them. `wait`
   * takes a `Poll`. With `script`, the handle is the hash of one of the page's scripts, and the answer is its text. With
   * `names`, the handle is the host's name for a tool, and the answer is that of `namesAnswer`.
   */
  ask: 'scene' | 'part' | 'page' | 'all' | 'hold' | 'wait' | 'script' | 'names';
  part?: string;
  query?: JsonObject;
  /** Which slice of a long answer, from 0. */
  slice?: number;
  /** With a later slice: `stampOf` the first. */
  stamp?: string;
}

/** A piece of an answer's JSON. It travels as text, which is all that some hosts pass on. */
export interface Slice {
  total: number;
  text: string;
}

export function encodeSlice({ total, text }: Slice): string {
  return `slices:${total}\n${text}`;
}

/** Those of a server's tools that the host's name for a tool ends with. By these a view finds a gateway's prefix. */
export function namesAnswer(hostsName: string, tools: Iterable<string>): string {
  return encodeSlice({ total: 1, text: JSON.stringify([...tools].filter((name) => hostsName.endsWith(name))) });
}

/** Nothing if the reply is not a slice, and so is an error's text. */
export function decodeSlice(reply: string): Slice | undefined {
  const header = /^slices:(\d+)\n/.exec(reply);
  return header ? { total: Number(header[1]), text: reply.slice(header[0].length) } : undefined;
}

/** A long answer from a database starts with a digest of itself, so that slices of two answers are never joined. */
export function stampOf(firstSlice: string): string | undefined {
  return /^\{"stamp":"(\w{64})"/.exec(firstSlice)?.[1];
}

export function resultUri(handle: string): string {
  return `vitrine://results/${handle}`;
}

/** The same request as a resource, for hosts that pass on reads but not calls. */
export function viewUri({ handle, ...request }: ViewRequest): string {
  return `${resultUri(handle)}/view?request=${encodeURIComponent(JSON.stringify(request))}`;
}

export function isHandle(value: unknown): value is string {
  return typeof value === 'string' && /^[0-9a-f]{32}$/.test(value);
}

/** The last handle that a text mentions. For the handle of a result itself, see `heldHandle`. */
export function findHandle(text: string): string | undefined {
  return [...text.matchAll(/vitrine:\/\/results\/([0-9a-f]{32})/g)].at(-1)?.[1];
}
