export { type RedisBus, type RedisBusOptions, redisBus } from './bus.ts';
export type { RedisClient } from './client.ts';
export { type RedisStoreOptions, redisStore } from './store.ts';
