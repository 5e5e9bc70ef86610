// What a store must do, and what it is given. This is all that an author needs to write one.
import type { Step } from '../base/json.ts';
import type { CallFacts, Envelope, HeldRecord } from './records.ts';

/** The format in which records are stored. Every earlier one still opens. */
export const FORMAT = 3;

/** A record as a store gets it. It is JSON-safe and never changes, and the store must give all of it back. */
export interface StoredResult extends Envelope, CallFacts {
  /** The version of this shape. */
  format: 1 | 2 | 3;
  /** What the handle stands for. Formats 1 and 2 do not say. */
  type?: HeldRecord['type'];
  /** What this value takes in memory, by estimate. */
  bytes: number;
  /** Of a result, its dict, in which a table that parts share has its rows only once: see `named`. */
  // biome-ignore lint/suspicious/noExplicitAny: Its shape follows `type`, which a store has no need to look at.
  content: Record<string, any>;
  /** The tables and the binary files in this value, by name. */
  named?: Record<string, NamedValue>;
  /** Its instants are shown, filtered and grouped in this zone. */
  timeZone?: string;
  /** The zone of the process that made it, if that was another. */
  processTimeZone?: string;
  /** All that the model was to be told besides the summary, kept only when that was cut short. */
  details?: string;
  /** Format 2 only: the text of another server's result, which the proxy held in its place. */
  original?: string;
  /** Format 2 only: it is a text or a selection. */
  textOnly?: true;
}

/**
 * A table, as rows of `width` cells or as records with these `keys`, or bytes as base64. It is written out at the first
 * of its `places`, and each other place has only its name. A place is a path from the root of the stored value.
 */
export type NamedValue = { places: Step[][] } & (
  | { as: 'rows'; width: number }
  | { as: 'records'; keys: readonly string[] }
  | { as: 'base64' }
);

/**
 * Where results wait for the view and the model. Handles are 32 hexadecimal digits, each put once. Ownership and expiry
 * are checked for you, and what `get` gives is cached in the process, so a store only has to keep JSON.
 */
export interface ResultStore {
  /** Rejects if the result cannot be kept. */
  put(handle: string, result: StoredResult): Promise<void>;
  /** Gives nothing for an unknown handle, and rejects only if the store itself fails. */
  get(handle: string): Promise<StoredResult | null | undefined>;
  /**
   * As `put`, but the handle may be in use, and `get` then gives this result in place of the last. A view that refreshes
   * keeps its latest result under one such handle. Without it, a live view's results stay in the process that made them.
   */
  replace?(handle: string, result: StoredResult): Promise<void>;
  /** For a store that can keep bytes, which is far quicker for large results. */
  streams?: ResultStreams;
}

/** Keeps one run of bytes for each handle. The bytes carry their own checksums. */
export interface ResultStreams {
  /**
   * The store's own methods. The streams are used only while the store still has exactly these, so a wrapper that
   * overrides one, for instance to encrypt, is never bypassed.
   */
  insteadOf: StoreMethods;
  /** The handle may be in use. Each piece takes a few milliseconds to make, so await something between them. */
  write(handle: string, pieces: Iterable<Uint8Array>, expiresAt: number): Promise<void>;
  /** Gives nothing for an unknown handle. A piece may have any size, and may be overwritten by the next. */
  read(handle: string): Promise<AsyncIterable<Uint8Array> | Iterable<Uint8Array> | undefined>;
  /** A cheap check, so that what was just written can be served from memory without being read back. */
  has(handle: string): Promise<boolean>;
}

export type StoreMethods = Pick<ResultStore, 'put' | 'get' | 'replace'>;

/** Whether no method of the store has been overridden or added. */
export function hasJustMethods(store: ResultStore, methods: StoreMethods | undefined): boolean {
  return store.put === methods?.put && store.get === methods.get && store.replace === methods.replace;
}

/** The store works, but what it holds for a handle cannot be opened. The message is safe for a client to see. */
export class UnreadableError extends Error {
  static damaged(cause?: unknown): UnreadableError {
    return new UnreadableError('The stored result is damaged or cut short. Run the tool again.', { cause });
  }

  static ofLaterFormat(format: unknown): UnreadableError {
    return new UnreadableError(`The result is stored in format ${format}, which needs a newer mcp-vitrine.`);
  }
}
