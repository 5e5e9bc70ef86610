import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { diskStore } from 'mcp-vitrine/node';
import { callTool } from 'mcp-vitrine/testing';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test/support/scratch.ts';
import { encrypted } from './encrypted-store.ts';

test('an encrypted result is unreadable on disk, and opens after a restart', async () => {
  const [folder, key] = [await scratchFolder(), randomBytes(32)];
  const start = () => {
    const vitrine = new Vitrine({ store: encrypted(diskStore(folder), key) });
    vitrine.registerTool('pay', {}, () => RichContent.table([{ role: 'Lighting lead', pay: 5 }]));
    return vitrine;
  };
  const { handle } = await callTool(start(), 'pay');
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name)).includes('Lighting'))).toEqual([false]);
  expect((await callTool(start(), 'vitrine_read_result', { handle })).text).toContain('Lighting lead | 5');
});

test('a wrapper that hides the expiry is told so', async () => {
  const store = diskStore(await scratchFolder());
  await expect(store.put('0'.repeat(32), { sealed: 'abc' })).rejects.toThrow('needs its expiresAt');
});
