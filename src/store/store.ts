import type { RichDict } from '../rich-content/dict.ts';

/** A rich result as it is held. It is JSON-safe and never changes. */
export interface StoredResult {
  /** The version of this shape. */
  format: 1;
  /** Who may read it; `null` for anyone who has the handle. */
  owner: string | null;
  /** Milliseconds since the epoch. A store may drop the result after this, or sooner for space. */
  expiresAt: number;
  /** Its estimated size in memory. */
  bytes: number;
  message?: string;
  error?: string;
  /** All that the model was to be told besides the summary, kept only when that was cut short. */
  details?: string;
  /** The tool gave no rich content, and `content` is only the start of `details`, for the person. */
  textOnly?: true;
  content: RichDict;
}

/**
 * Where rich results wait for the view and the model. Handles are 32 hexadecimal digits, each put once. Ownership and
 * expiry are checked for you, and what `get` gives is cached in the process, so a store only has to keep JSON.
 */
export interface ResultStore {
  /** Rejects if the result cannot be kept. */
  put(handle: string, result: StoredResult): Promise<void>;
  /** Gives nothing for an unknown handle, and rejects only if the store itself fails. */
  get(handle: string): Promise<StoredResult | null | undefined>;
}
