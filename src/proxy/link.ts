import type { Readable } from 'node:stream';
import type { Send } from './message.ts';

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
