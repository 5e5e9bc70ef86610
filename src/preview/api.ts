// What the preview's pages, its web server and the command line agree on: the messages between them, the server's
// status, the data that a page is served with, and how a result reads to the model.
import type { CallToolResult, ContentBlock, ResultTypeMap } from '@modelcontextprotocol/client';
import { toUint8Array } from 'js-base64';
import { MIB } from '../base/limits.ts';
import type { StoredResult } from '../store/store.ts';

export const FORWARDED_METHODS = [
  'tools/list',
  'tools/call',
  'resources/list',
  'resources/templates/list',
  'resources/read',
  'completion/complete',
] as const;

export type Method = (typeof FORWARDED_METHODS)[number];

/** Sends one request to the MCP server. */
export type Forward = <Name extends Method>(
  method: Name,
  params: object,
  signal?: AbortSignal,
) => Promise<ResultTypeMap[Name]>;

/** What the page sends over its connection. It numbers its requests, and the answers carry those numbers. */
export type FromPage =
  | { type: 'request'; id: number; method: Method; params: object }
  | { type: 'cancel'; id: number }
  | { type: 'restart' };

export type ToPage =
  | { type: 'result'; id: number; result: unknown }
  | { type: 'error'; id: number; message: string }
  | { type: 'status'; status: ServerStatus };

/** The largest message that the page may send. */
export const MAX_MESSAGE_BYTES: number = 16 * MIB;

/** The code with which the preview closes a connection when it stops, so that the page does not connect again. */
export const CLOSED_FOR_GOOD = 4000;

/** What the preview's page is served with. */
export interface PreviewSettings {
  sandboxUrl: string;
  serverName: string;
  /** Absent if the preview has no control of the server. */
  status?: ServerStatus | undefined;
}

/** All that an offline page holds. */
export interface Snapshot {
  tool: string;
  args: Record<string, unknown>;
  result: CallToolResult;
  html: string;
  stored?: StoredResult | undefined;
}

/** A result as the model gets it, with a line in place of each image or other binary block. */
export function modelText({ content = [], structuredContent }: CallToolResult): string {
  const structured = structuredContent === undefined ? [] : [`structuredContent: ${JSON.stringify(structuredContent)}`];
  return [...content.map(blockText), ...structured].join('\n\n');
}

function blockText(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[link: ${block.uri}]`;
  if (block.type === 'resource')
    return 'text' in block.resource ? block.resource.text : `[resource: ${block.resource.uri}]`;
  return `[${block.type}: ${block.mimeType}, ${Math.floor((block.data.replace(/=+$/, '').length * 3) / 4)} bytes]`;
}

/** The URI of a tool's view, under either of the keys that hosts read. */
export function viewUriOf({ _meta }: { _meta?: Record<string, unknown> | undefined }): string | undefined {
  const uri = (_meta?.ui as { resourceUri?: unknown } | undefined)?.resourceUri ?? _meta?.['ui/resourceUri'];
  return typeof uri === 'string' ? uri : undefined;
}

export async function readPage(forward: Forward, uri: string): Promise<{ html: string; csp: object }> {
  const [page] = (await forward('resources/read', { uri })).contents;
  if (!page) throw new Error(`The server has nothing at ${uri}.`);
  const html = 'text' in page ? page.text : new TextDecoder().decode(toUint8Array(page.blob));
  return { html, csp: (page._meta?.ui as { csp?: object } | undefined)?.csp ?? {} };
}

/** What the page is told about the server behind the preview. */
export interface ServerStatus {
  name: string;
  /** A `stuck` server runs but does not answer. `closed` is the end of the preview itself. */
  state: 'starting' | 'running' | 'stuck' | 'stopped' | 'closed';
  /** Rises when a server stops or is told to, so a call belongs to the generation in which it was made. */
  generation: number;
  /** Rises when the lists may have changed. */
  listVersion: number;
  /** What led to the latest start. `need` is a request to a stopped server, or an HTTP server's return. */
  cause: 'launch' | 'person' | 'edit' | 'need';
  /** When that start ended, in milliseconds since the epoch. */
  startedAt: number;
  /** The files whose edit led to that start. */
  edited: string[];
  /** Those of them that are not code, and so may be the server's own output. */
  editedData: string[];
  /** The files that have changed since. With --watch, they are those that keep changing. */
  stale: string[];
  /** How the server last failed, with its stderr. A start out of `need` keeps it, since nobody may have seen it yet. */
  failure?: string | undefined;
  isRemote: boolean;
  isWatched: boolean;
}

/** A server that the preview can follow and restart. */
export interface ServerControl {
  readonly status: ServerStatus;
  /** Calls the listener at each change, until the function that it gives is called. */
  onStatus(listener: (status: ServerStatus, before: ServerStatus) => void): () => void;
  restart(): void;
}

/** Names files in a sentence, as in `a.ts, b.ts and 3 more`. */
export function fileNames(paths: string[]): string {
  return paths.length > 3 ? `${paths.slice(0, 2).join(', ')} and ${paths.length - 2} more` : paths.join(', ');
}

/** What the terminal and the page say after a restart that the server may have caused itself. */
export function ignoreHint({ editedData }: ServerStatus): string | undefined {
  if (editedData.length === 0) return undefined;
  return `If the server writes ${fileNames(editedData)} itself, use --ignore to stop these restarts.`;
}

/** What the terminal and the page say of files that would restart the server again and again. */
export function loopNotice(paths: string[]): string {
  const changing = `${fileNames(paths)} ${paths.length > 1 ? 'keep' : 'keeps'} changing`;
  return `${changing}, so the server was not restarted again. Use --ignore for what the server writes itself.`;
}

const SLOT = '<script type="application/json" id="data">';

/** Puts data into a page's HTML, where its script finds it with `embeddedData`. */
export function pageWith(html: string, data: unknown): string {
  return html.replace(SLOT, () => SLOT + JSON.stringify(data).replaceAll('<', '\\u003c'));
}

export function embeddedData<Data>(): Data {
  return JSON.parse(document.getElementById('data')?.textContent ?? '');
}
