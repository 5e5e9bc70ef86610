import { checkOptions, STRING, wholeNumber } from '../base/options.ts';
import { inTime } from '../base/time-limit.ts';
import { runInSlices, type Work } from '../base/work.ts';
import type { ResultStore } from '../store/store.ts';
import { PIECE_LENGTH } from '../store/text-records.ts';
import { textStore } from '../store/text-store.ts';
import { checkClient, getValue, hasKey, type RedisClient, setExpiring } from './client.ts';

export interface RedisStoreOptions {
  /** Goes before each handle in its key. Default `vitrine:result:`. */
  prefix?: string;
  /** How long to wait for Redis. Both clients queue commands through an outage. Default 5,000. */
  timeoutMs?: number;
}

/** Holds results in Redis, each as one key that expires with it. Bound the total with Redis's `maxmemory`. */
export function redisStore(client: RedisClient, options: RedisStoreOptions = {}): ResultStore {
  checkClient(client);
  checkOptions('options of redisStore', options, { prefix: STRING, timeoutMs: wholeNumber(1) });
  const { prefix = 'vitrine:result:', timeoutMs = 5_000 } = options;
  return textStore({
    async write(handle, pieces, expiresAt) {
      const value = await runInSlices(joined(pieces));
      await inTime(setExpiring(client, prefix + handle, Math.max(1, expiresAt - Date.now()), value), timeoutMs);
    },
    async read(handle) {
      const value = await inTime(getValue(client, prefix + handle), timeoutMs);
      if (value === null) return undefined;
      return value instanceof Uint8Array ? decoded(value) : [String(value)];
    },
    has: (handle) => inTime(hasKey(client, prefix + handle), timeoutMs),
  });
}

/** Several pieces become bytes, since a client would encode one long string all at once. */
function* joined(pieces: Iterable<string>): Work<string | Buffer> {
  const parts: Buffer[] = [];
  let last = '';
  for (last of pieces) {
    parts.push(Buffer.from(last));
    yield;
  }
  if (parts.length === 1) return last;
  const value = Buffer.allocUnsafe(parts.reduce((sum, { length }) => sum + length, 0));
  let length = 0;
  for (const part of parts) {
    length += part.copy(value, length);
    yield;
  }
  return value;
}

function* decoded(bytes: Uint8Array): Generator<string> {
  const decoder = new TextDecoder();
  for (let from = 0; from < bytes.length; from += PIECE_LENGTH) {
    yield decoder.decode(bytes.subarray(from, from + PIECE_LENGTH), { stream: true });
  }
}
