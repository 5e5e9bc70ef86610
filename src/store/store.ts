import type { AnyContent, HeldStatement } from '../content/kind.ts';
import type { RichDict } from '../rich-content/dict.ts';

/** A rich result as it is held. It is JSON-safe and never changes. */
export interface StoredResult {
  /** The version of this shape. Results are put in format 2, and format 1 has no time zones or column options. */
  format: 1 | 2;
  /** Its instants are shown, filtered and grouped in this zone. */
  timeZone?: string;
  /** The zone of the process that made it, if that was another. */
  processTimeZone?: string;
  /** Who may read it; `null` for anyone who has the handle. */
  owner: string | null;
  /** Milliseconds since the epoch. A store may drop the result after this, or sooner for space. */
  expiresAt: number;
  /** When its tool began, in milliseconds since the epoch. */
  madeAt?: number;
  /** For content that follows a URI: the last update from each node that was known by then. */
  heard?: Record<string, number>;
  /** Its handle, if it came of a view's refresh. */
  refreshedAs?: string;
  /** What this value takes in memory, by estimate. */
  bytes: number;
  message?: string;
  error?: string;
  /** All that the model was to be told besides the summary, kept only when that was cut short. */
  details?: string;
  /** The text of another server's result, which the proxy held in its place. */
  original?: string;
  /** The files in that result, which the proxy read. */
  files?: HeldFile[];
  /** The tool gave no rich content, and `content` is only the start of `details`, for the person. */
  textOnly?: true;
  /** By the path of its part, what stands for the rows of each table that stays in a database. */
  statements?: Record<string, HeldStatement>;
  content: RichDict;
}

/** An embedded resource: the base64 of its bytes, or where its text is in the result's `original`. */
export type HeldFile = { uri: string; mimeType?: string } & ({ blob: string } | { start: number; end: number });

/**
 * Where rich results wait for the view and the model. Handles are 32 hexadecimal digits, each put once. Ownership and
 * expiry are checked for you, and what `get` gives is cached in the process, so a store only has to keep JSON.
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
}

/** A stored result whose tables may be packed, and so are not plain JSON. */
export type PackedResult = Omit<StoredResult, 'content'> & { content: AnyContent };

/** How our own stores take and give a result without unpacking its tables. */
export interface PackedAccess {
  /** The handle may be in use. */
  put(handle: string, result: PackedResult): Promise<void>;
  get(handle: string): Promise<PackedResult | undefined>;
  /** A cheap check, so that a result that was just put can be served from memory without being read back. */
  has(handle: string): Promise<boolean>;
}

const offers = new WeakMap<ResultStore, { plain: ResultStore; packed: PackedAccess }>();

export function offerPackedAccess(store: ResultStore, packed: PackedAccess): void {
  offers.set(store, { plain: { ...store }, packed });
}

/** Nothing if an author has replaced one of the store's methods, since that must be called, and with plain JSON. */
export function packedAccessTo(store: ResultStore): PackedAccess | undefined {
  const offer = offers.get(store);
  return offer?.plain.put === store.put && offer.plain.get === store.get ? offer.packed : undefined;
}
