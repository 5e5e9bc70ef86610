import { positiveInteger } from '../base/positive-integer.ts';
import { inTime } from '../store/in-time.ts';
import { presenceChecks, type ResultStore } from '../store/store.ts';
import { checkClient, hasKey, type RedisClient, setExpiring } from './client.ts';

export interface RedisStoreOptions {
  /** Goes before each handle in its key. Default `vitrine:result:`. */
  prefix?: string;
  /** How long to wait for Redis. Both clients queue commands through an outage. Default 5,000. */
  timeoutMs?: number;
}

/** Holds results in Redis, each as one key that expires with it. Bound the total with Redis's `maxmemory`. */
export function redisStore(
  client: RedisClient,
  { prefix = 'vitrine:result:', timeoutMs = 5_000 }: RedisStoreOptions = {},
): ResultStore {
  checkClient(client);
  positiveInteger('timeoutMs', timeoutMs);
  const store: ResultStore = {
    async put(handle, result) {
      const ms = Math.max(1, result.expiresAt - Date.now());
      await inTime(setExpiring(client, prefix + handle, ms, JSON.stringify(result)), timeoutMs);
    },
    async get(handle) {
      const json = await inTime(client.get(prefix + handle), timeoutMs);
      return json === null ? undefined : JSON.parse(String(json));
    },
  };
  presenceChecks.set(store, (handle) => inTime(hasKey(client, prefix + handle), timeoutMs));
  return store;
}
