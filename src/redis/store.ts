import { checkOptions, STRING, wholeNumber } from '../base/options.ts';
import { inTime } from '../base/time-limit.ts';
import { runInSlices, type Work } from '../base/work.ts';
import type { ResultStore } from '../store/store.ts';
import { textStore } from '../store/text-store.ts';
import { checkClient, hasKey, type RedisClient, setExpiring } from './client.ts';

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
      const text = await runInSlices(joined(pieces));
      await inTime(setExpiring(client, prefix + handle, Math.max(1, expiresAt - Date.now()), text), timeoutMs);
    },
    async read(handle) {
      const text = await inTime(client.get(prefix + handle), timeoutMs);
      return text === null ? undefined : [String(text)];
    },
    has: (handle) => inTime(hasKey(client, prefix + handle), timeoutMs),
  });
}

function* joined(pieces: Iterable<string>): Work<string> {
  let text = '';
  for (const piece of pieces) {
    text += piece;
    yield;
  }
  return text;
}
