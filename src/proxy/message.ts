import type { Fields } from '../base/intake.ts';
import { isObject } from '../base/json.ts';
import { readJson } from '../data/reader/read-json.ts';
import { markNumbers, restoreNumbers } from './exact-numbers.ts';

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
}

export type Send = (packet: Packet) => void;

export const RICH_KEY = '__rich__';
export const INTERNAL_ERROR = -32603;
const ENVELOPE_KEYS = ['protocolVersion', 'clientInfo', 'clientCapabilities'].map(
  (name) => `io.modelcontextprotocol/${name}`,
);

/** A batch, or a line that a server printed by mistake, has an empty message. */
export function fromLine(line: Buffer): Packet {
  try {
    const message: unknown = JSON.parse(markNumbers(line.toString()));
    return { message: isObject(message) ? message : {}, line };
  } catch {
    return { message: {}, line };
  }
}

export function packetOf(given: Message): Packet {
  const message = { jsonrpc: '2.0', ...given };
  return { message, line: `${restoreNumbers(JSON.stringify(message))}\n` };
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

export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}

/** From 2026-07-28 each request says what a handshake used to. Nothing for a request of an earlier era. */
export function envelopeOf({ params }: Message): Fields | undefined {
  const entries = Object.entries(fieldsOf(params?._meta)).filter(([key]) => ENVELOPE_KEYS.includes(key));
  return entries.some(([key]) => key === ENVELOPE_KEYS[0]) ? Object.fromEntries(entries) : undefined;
}
