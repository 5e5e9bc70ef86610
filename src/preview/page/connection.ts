// The page's one connection to the preview, which carries its requests, their answers and the server's status.
import { useLayoutEffect, useState } from 'preact/hooks';
import { MIB } from '../../base/limits.ts';
import {
  CLOSED_FOR_GOOD,
  type Forward,
  type FromPage,
  MAX_MESSAGE_BYTES,
  type ServerStatus,
  type ToPage,
} from '../api.ts';

export const token: string | null = new URLSearchParams(location.search).get('token');

export const PREVIEW_STOPPED = 'The preview has stopped. Start it again, and open its new address.';
const CONNECTION_LOST = 'The connection to the preview was lost before the answer came.';

/** The requests that have no answer yet, by id. */
const waiting = new Map<number, { resolve(result: never): void; reject(error: unknown): void }>();
let lastId = 0;
let onStatus: ((status: ServerStatus | 'closed') => void) | undefined;
/** Made at its first use. It gives nothing once the preview has stopped. */
let connection: Promise<WebSocket | undefined> | undefined;

/** Sends a request to the MCP server. An abort cancels it there too. */
export const forward: Forward = (method, params, signal) =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const id = ++lastId;
    waiting.set(id, { resolve, reject });
    send({ type: 'request', id, method, params }).catch((error: unknown) => take(id)?.reject(error));
    signal?.addEventListener('abort', () => {
      if (!take(id)) return;
      reject(signal.reason);
      notify({ type: 'cancel', id });
    });
  });

/** The status tells how it went. */
export function restart(): void {
  notify({ type: 'restart' });
}

/** Follows the server's status, for the page's root. There is none if the preview has no control of the server. */
export function useStatus(first: ServerStatus | undefined): ServerStatus | undefined {
  const [status, setStatus] = useState(first);
  useLayoutEffect(() => {
    onStatus = (next) => setStatus((before) => (next === 'closed' ? before && { ...before, state: next } : next));
    connection ??= connect();
  }, []);
  return status;
}

function connect(): Promise<WebSocket | undefined> {
  const socket = new WebSocket(`ws://${location.host}/api?token=${token}`);
  socket.addEventListener('message', ({ data }) => receive(JSON.parse(data)));
  return new Promise((resolve) => {
    let wasOpen = false;
    socket.addEventListener('open', () => {
      wasOpen = true;
      resolve(socket);
    });
    socket.addEventListener('close', ({ code }) => {
      // A browser drops the connection of a tab that it puts to sleep, so one that had worked is tried again.
      const triesAgain = wasOpen && code !== CLOSED_FOR_GOOD;
      for (const id of waiting.keys()) take(id)?.reject(new Error(triesAgain ? CONNECTION_LOST : PREVIEW_STOPPED));
      connection = triesAgain ? connect() : Promise.resolve(undefined);
      if (!triesAgain) onStatus?.('closed');
      resolve(undefined);
    });
  });
}

function receive(message: ToPage): void {
  if (message.type === 'status') onStatus?.(message.status);
  else if (message.type === 'error') take(message.id)?.reject(new Error(message.message));
  else take(message.id)?.resolve(message.result as never);
}

async function send(message: FromPage): Promise<void> {
  const text = JSON.stringify(message);
  // The preview would close the connection, and so fail every other request too.
  if (new TextEncoder().encode(text).length > MAX_MESSAGE_BYTES) {
    throw new Error(`The request is over the preview's limit of ${MAX_MESSAGE_BYTES / MIB} MiB.`);
  }
  connection ??= connect();
  const socket = await connection;
  if (!socket) throw new Error(PREVIEW_STOPPED);
  socket.send(text);
}

/** Sends a message that has no answer. If the preview has stopped, the page says so already. */
function notify(message: FromPage): void {
  send(message).catch(() => {});
}

function take(id: number): ReturnType<typeof waiting.get> {
  const request = waiting.get(id);
  waiting.delete(id);
  return request;
}
