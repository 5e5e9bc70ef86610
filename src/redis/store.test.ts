import { setTimeout as sleep } from 'node:timers/promises';
import { redisStore } from 'mcp-vitrine/redis';
import { expect, test } from 'vitest';
import { newHandle } from '../store/store.suite.ts';

const slowClient = { get: () => sleep(50, null), psetex() {}, publish: async () => 0, duplicate() {} };

test('a slow answer is given up on after timeoutMs', async () => {
  await expect(redisStore(slowClient, { timeoutMs: 5 }).get(newHandle())).rejects.toThrow(
    'The store did not answer within 0.005 seconds.',
  );
});

test('a timeoutMs that is too long for a timer still waits', async () => {
  const store = redisStore(slowClient, { timeoutMs: Number.MAX_SAFE_INTEGER });
  await expect(store.get(newHandle())).resolves.toBeUndefined();
});
