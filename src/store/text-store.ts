import { unpack } from '../base/packed.ts';
import { parseResultText, resultText } from './result-text.ts';
import { offerPackedAccess, type PackedResult, type ResultStore, type StoredResult } from './store.ts';
import type { Pieces } from './text-records.ts';

/** Somewhere to keep one text for each handle. A text has its owner and its expiry near its start. */
export interface TextKeeper {
  write(handle: string, pieces: Iterable<string>, expiresAt: number): Promise<void>;
  /** Nothing for an unknown handle. */
  read(handle: string): Promise<Pieces | undefined>;
  has(handle: string): Promise<boolean>;
}

/** A store that keeps results as text. A Vitrine's tables go in and out of it without being unpacked. */
export function textStore(texts: TextKeeper): ResultStore {
  const get = async (handle: string): Promise<PackedResult | undefined> => {
    const pieces = await texts.read(handle);
    const result = pieces && (await parseResultText(pieces));
    return result && result.expiresAt <= Date.now() ? undefined : result;
  };
  const store: ResultStore = {
    put: async (handle, { owner, expiresAt, ...rest }) =>
      texts.write(handle, [JSON.stringify({ owner, expiresAt, ...rest })], expiresAt),
    get: async (handle) => unpack(await get(handle)) as unknown as StoredResult | undefined,
  };
  offerPackedAccess(store, {
    put: (handle, result) => texts.write(handle, resultText(result), result.expiresAt),
    get,
    has: texts.has,
  });
  return store;
}
