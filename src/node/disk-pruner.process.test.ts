import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readdir, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { clientOf, PLAIN, proxied } from '../../test/support/proxy.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { newHandle, storedResult } from '../store/store.suite.ts';
import { Pruner } from './disk-pruner.ts';

/** Leaves a file as another process would have, and gives its name. */
async function leave(folder, expiresIn, modifiedIn = expiresIn) {
  const name = `${newHandle()}.vitrine.json`;
  await writeFile(join(folder, name), JSON.stringify(storedResult('secret', { expiresAt: Date.now() + expiresIn })));
  await utimes(join(folder, name), new Date(), new Date(Date.now() + modifiedIn));
  return name;
}

test('the proxy removes expired files when it starts and while it runs, though it writes nothing', async () => {
  const folder = await scratchFolder();
  await leave(folder, -1_000);
  await leave(folder, 3_000);
  const lasting = await leave(folder, 600_000);
  await clientOf(await proxied(PLAIN, '--store', folder));
  await expect.poll(() => readdir(folder), { timeout: 10_000 }).toEqual([lasting]);
});

test('a sweep takes expired results and abandoned drafts, and nothing else, while others sweep too', async () => {
  const folder = await scratchFolder();
  const [draft, odd] = [`${randomUUID()}.vitrine.tmp`, `${'0'.repeat(32)}.vitrine.json`];
  for (const name of [draft, 'notes.vitrine.json']) await writeFile(join(folder, name), '');
  await mkdir(join(folder, odd));
  for (let file = 0; file < 20; file++) await leave(folder, -1_000);
  const copied = await leave(folder, 7_200_000, -1_000);
  const sweep = () => Promise.all([1, 2, 3].map(() => new Pruner(folder, 1).sweep()));
  await sweep();
  expect((await readdir(folder)).sort()).toEqual([draft, odd, copied, 'notes.vitrine.json'].sort());

  vi.setSystemTime(Date.now() + 3_600_000);
  onTestFinished(() => vi.useRealTimers());
  await sweep();
  expect((await readdir(folder)).sort()).toEqual([odd, copied, 'notes.vitrine.json'].sort());
});

test('what another process leaves later goes within a minute, even from a folder that was not there', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const folder = join(await scratchFolder(), 'later');
  await new Pruner(folder, 1).sweep();
  await mkdir(folder);
  await leave(folder, -1_000);
  vi.advanceTimersByTime(60_000);
  vi.useRealTimers();
  await expect.poll(() => readdir(folder)).toEqual([]);
});

test('a store makes no folder until it writes, and does not keep its process alive', async () => {
  const folder = await scratchFolder();
  const source = "(await import('./dist/node.js')).diskStore(process.argv[1])";
  const child = spawn(process.execPath, ['--input-type=module', '--eval', source, join(folder, 'results')]);
  onTestFinished(() => child.kill());
  expect([(await once(child, 'exit'))[0], await readdir(folder)]).toEqual([0, []]);
});
