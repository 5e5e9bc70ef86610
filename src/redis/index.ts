// The entry `mcp-vitrine/redis`: a store and a bus for servers that run on several nodes.
export { type RedisBus, type RedisBusOptions, redisBus } from './bus.ts';
export type { RedisClient } from './client.ts';
export { type RedisStoreOptions, redisStore } from './store.ts';
