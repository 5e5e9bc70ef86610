import { setTimeout as sleep } from 'node:timers/promises';
import { redisStore } from 'mcp-vitrine/redis';
import { describe, expect, test } from 'vitest';
import { newHandle, storeSuite } from '../store/store.suite.ts';

const slowClient = { getBuffer: () => sleep(50, null), psetex() {}, publish: async () => 0, duplicate() {} };

test('a slow answer is given up on after timeoutMs', async () => {
  await expect(redisStore(slowClient, { timeoutMs: 5 }).get(newHandle())).rejects.toThrow(
    'The store did not answer within 0.005 seconds.',
  );
});

test('a timeoutMs that is too long for a timer still waits', async () => {
  const store = redisStore(slowClient, { timeoutMs: Number.MAX_SAFE_INTEGER });
  await expect(store.get(newHandle())).resolves.toBeUndefined();
});

describe('with a client that only gives text', () => {
  storeSuite(() => {
    const keys = new Map();
    return redisStore({
      psetex: async (key, ms, value) => keys.set(key, { text: String(value), until: Date.now() + ms }),
      get: async (key) => (keys.get(key)?.until > Date.now() ? keys.get(key).text : null),
    });
  });
});
