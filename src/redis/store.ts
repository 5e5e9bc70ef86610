// A store that keeps each record in one key of Redis.
import { checkOptions, STRING, wholeNumber } from '../base/options.ts';
import { inTime } from '../base/time-limit.ts';
import { runInSlices, type Work } from '../base/work.ts';
import type { ResultStore } from '../store/store.ts';
import { storeOfStreams } from '../store/streams.ts';
import { bytesGetter, checkClient, hasKey, type RedisClient, setExpiring } from './client.ts';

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
  const set = async (handle: string, value: string | Buffer, expiresAt: number): Promise<void> => {
    await inTime(setExpiring(client, prefix + handle, Math.max(1, expiresAt - Date.now()), value), timeoutMs);
  };
  const getBytes = bytesGetter(client);
  if (!getBytes) {
    const put: ResultStore['put'] = (handle, value) => set(handle, JSON.stringify(value), value.expiresAt);
    return { put, get: async (handle) => JSON.parse(String(await inTime(client.get(prefix + handle), timeoutMs))) };
  }
  return storeOfStreams({
    write: async (handle, pieces, expiresAt) => set(handle, await runInSlices(joined(pieces)), expiresAt),
    async read(handle) {
      const value = await inTime(getBytes(prefix + handle), timeoutMs);
      return value === null ? undefined : [value as Buffer];
    },
    has: (handle) => inTime(hasKey(client, prefix + handle), timeoutMs),
  });
}

/** As `Buffer.concat`, but it can pause. */
function* joined(pieces: Iterable<Uint8Array>): Work<Buffer> {
  const parts: Uint8Array[] = [];
  for (const piece of pieces) {
    parts.push(piece);
    yield;
  }
  const whole = Buffer.allocUnsafe(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
    yield;
  }
  return whole;
}
