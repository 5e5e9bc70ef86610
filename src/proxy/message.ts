// JSON-RPC messages as the proxy passes them on. A long one is parsed only as far as is needed.
import type { Readable } from 'node:stream';
import type { Fields } from '../base/intake.ts';
import { isObject } from '../base/json.ts';
import { runInSlices, runNow } from '../base/work.ts';
import { readJson } from '../data/reader/json/json-scanner.ts';
import { markNumbers, restoreNumbers } from './exact-numbers.ts';
import { PIECE_BYTES } from './json-cursor.ts';
import { parseLongMessage } from './long-message.ts';

export type Id = string | number;

/** One JSON-RPC message. Only what the proxy acts on is ever checked: the rest is for the two ends to judge. */
export interface Message {
  jsonrpc?: string;
  id?: Id | null;
  method?: string;
  params?: Fields;
  result?: Fields;
  error?: { code: number; message: string; data?: unknown };
}

export type Request = Message & { id: Id; method: string };

/** A message with the line that it came as, so that it can go on byte for byte. The line ends in a line break. */
export interface Packet {
  message: Message;
  line: Buffer | string;
  /** It is a long answer, and `message` has only its id. Most of those just pass, and `readWhole` gives the others. */
  isUnread?: boolean;
}

export type Send = (packet: Packet) => void;

export const RICH_KEY = '__rich__';
export const INTERNAL_ERROR = -32603;
const ENVELOPE_KEYS = ['protocolVersion', 'clientInfo', 'clientCapabilities'].map(
  (name) => `io.modelcontextprotocol/${name}`,
);

/** An answer's id is within this many bytes of its start or its end. */
export const END_BYTES = 1_024;
const SHORT_MEMBER = String.raw`\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*"|[\w.+-]+)\s*`;
const ANSWER_START = new RegExp(String.raw`^\s*\{((?:${SHORT_MEMBER},)*)\s*"(?:result|error)"\s*:`);
const ANSWER_END = new RegExp(String.raw`\}\s*((?:,${SHORT_MEMBER})+)\}\s*$`);

export function fromLine(line: Buffer): Packet {
  const id = line.length > PIECE_BYTES ? answeredId(line) : undefined;
  return id === undefined
    ? { message: parsedNow(line), line }
    : { message: { jsonrpc: '2.0', id }, line, isUnread: true };
}

/** A batch, or a line that a server printed by mistake, gives an empty message. */
export function parsedNow(line: Buffer | string): Message {
  try {
    const isLong = line.length > PIECE_BYTES;
    return fieldsOf(isLong ? runNow(parseLongMessage(Buffer.from(line))) : JSON.parse(markNumbers(line.toString())));
  } catch {
    return {};
  }
}

/** The packet with all of its message. Rejects if that is not JSON, or is too large for the heap. */
export async function readWhole(packet: Packet): Promise<Packet> {
  const { line, isUnread } = packet;
  return isUnread ? { message: fieldsOf(await runInSlices(parseLongMessage(line as Buffer))), line } : packet;
}

export function startsAsAnswer(line: Buffer): boolean {
  return ANSWER_START.test(line.toString('utf8', 0, END_BYTES));
}

/** The id of the request that a line answers, found from its two ends alone. Nothing for any other line. */
export function answeredId(line: Buffer): Id | undefined {
  const [, before] = ANSWER_START.exec(line.toString('utf8', 0, END_BYTES)) ?? [];
  const [, after = ''] = ANSWER_END.exec(line.subarray(-END_BYTES).toString()) ?? [];
  const { id, method }: Message = before === undefined ? {} : parsedNow(`{${before}"result":{}${after}}`);
  return method === undefined ? (id ?? undefined) : undefined;
}

export function packetOf(given: Message): Packet {
  const message = { jsonrpc: '2.0', ...given };
  return { message, line: `${restoreNumbers(JSON.stringify(message))}\n` };
}

export function answerWith({ error: _error, ...message }: Message, result: Fields): Packet {
  return packetOf({ ...message, result });
}

export function withBlocks(result: Fields, blocks: unknown[]): Fields {
  return blocks.length === 0 ? result : { ...result, content: [...((result.content as unknown[]) ?? []), ...blocks] };
}

/** With no marked numbers. One that a double would change is its digits, as it is in a held table. */
export function plainParams({ params }: Message): Fields {
  return fieldsOf(readJson(restoreNumbers(JSON.stringify(params ?? {}))));
}

export function isRequest(message: Message): message is Request {
  return typeof message.method === 'string' && message.id != null;
}

export function cancelledId({ method, params }: Message): Id | undefined {
  return method === 'notifications/cancelled' ? (params?.requestId as Id | undefined) : undefined;
}

/** The message's error: the very same object if it is well formed, and else one that quotes it. */
export function errorOf({ error }: Message): Message['error'] {
  if (error == null) return undefined;
  const isWellFormed = Number.isInteger(error.code) && typeof error.message === 'string';
  return isWellFormed ? error : { code: INTERNAL_ERROR, message: restoreNumbers(JSON.stringify(error)) };
}

export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}

/** From 2026-07-28 each request says what a handshake used to. Nothing for a request of an earlier era. */
export function envelopeOf({ params }: Message): Fields | undefined {
  const entries = Object.entries(fieldsOf(params?._meta)).filter(([key]) => ENVELOPE_KEYS.includes(key));
  return entries.some(([key]) => key === ENVELOPE_KEYS[0]) ? Object.fromEntries(entries) : undefined;
}

/** The MCP server that a command talks to. */
export type Target = { command: string; args: string[] } | { url: URL; headers: Record<string, string> };

/** The way to the server behind the proxy. */
export interface Link {
  send: Send;
  /** Where its messages come from, if that can be paused. */
  source?: Readable;
  /** The exit code, once the server has ended and all that it wrote has been received. Rejects if it is out of reach. */
  ended: Promise<number>;
  /** Ends the server: at once with a signal, and else after a moment in which to finish. */
  stop(signal?: NodeJS.Signals): void;
}
