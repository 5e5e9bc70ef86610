import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, onTestFinished, test, vi } from 'vitest';
import { call, connect, handleOf, textOf } from '../../test/support/connect.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { newHandle, storedResult, storeSuite } from '../store/store.suite.ts';
import { diskStore } from './disk-store.ts';

const posix = process.platform !== 'win32';
const writer = fileURLToPath(new URL('../../test/fixtures/disk-writer.ts', import.meta.url));
const drafts = async (folder) => (await readdir(folder)).filter((name) => name.endsWith('.tmp'));

async function folderWithResult() {
  const folder = await scratchFolder();
  const [handle, result] = [newHandle(), storedResult('earlier')];
  await diskStore(folder).put(handle, result);
  return { folder, handle, result };
}

storeSuite(async () => diskStore(join(await scratchFolder(), 'not', 'yet', 'made')));

test.runIf(posix)('only its user can read the folder and the files', async () => {
  const folder = join(await scratchFolder(), 'results');
  await diskStore(folder).put(newHandle(), storedResult());
  const [name] = await readdir(folder);
  expect((await stat(folder)).mode & 0o777).toBe(0o700);
  expect((await stat(join(folder, name))).mode & 0o777).toBe(0o600);
});

test('stays within its size across restarts, dropping the oldest and no file but its own', async () => {
  const folder = await scratchFolder();
  await writeFile(join(folder, 'notes.json'), 'x'.repeat(100_000));
  const handles = Array.from({ length: 6 }, newHandle);
  for (const [index, handle] of handles.entries()) {
    const result = storedResult('x'.repeat(7000), { expiresAt: Date.now() + 600_000 + index * 5000 });
    await diskStore(folder, { maxBytes: 25_000 }).put(handle, result);
  }
  expect((await readdir(folder)).sort()).toEqual(
    [...handles.slice(3).map((handle) => `${handle}.vitrine`), 'notes.json'].sort(),
  );
});

test('refuses a result larger than itself, and keeps the others', async () => {
  const { folder, handle, result } = await folderWithResult();
  const store = diskStore(folder, { maxBytes: 10_000 });
  await expect(store.put(newHandle(), storedResult('x'.repeat(20_000)))).rejects.toThrow('the store holds 10,000');
  expect(await store.get(handle)).toEqual(result);
});

test('a handle cannot name a path', async () => {
  await expect(diskStore(await scratchFolder()).get('../secret')).rejects.toThrow('32 hexadecimal digits');
});

test('a process killed while writing loses nothing earlier, and its draft is later removed', async () => {
  const { folder, handle, result } = await folderWithResult();
  const unfinished = newHandle();
  const child = spawn(process.execPath, ['--import', 'tsx', writer, folder, unfinished, 'die'], { stdio: 'inherit' });
  await once(child, 'exit');
  expect(await drafts(folder)).toHaveLength(1);

  const store = diskStore(folder);
  expect(await store.get(handle)).toEqual(result);
  expect(await store.get(unfinished)).toBeUndefined();

  vi.setSystemTime(Date.now() + 3_600_000);
  onTestFinished(() => vi.useRealTimers());
  await store.put(newHandle(), storedResult());
  expect(await drafts(folder)).toEqual([]);
});

test.runIf(posix)('a write that runs out of space fails cleanly, and earlier results still open', async () => {
  const { folder, handle, result } = await folderWithResult();
  const limited = [
    '-c',
    'ulimit -f 2048; exec "$@"',
    'sh',
    process.execPath,
    '--import',
    'tsx',
    writer,
    folder,
    newHandle(),
  ];
  const child = spawn('sh', limited, { stdio: ['ignore', 'pipe', 'inherit'] });
  expect((await child.stdout.toArray()).join('')).toBe('EFBIG');
  expect(await readdir(folder)).toEqual([`${handle}.vitrine`]);
  expect(await diskStore(folder).get(handle)).toEqual(result);
});

test('a result that was just put is not read back, and is gone once its file is', async () => {
  const folder = await scratchFolder();
  const store = diskStore(folder);
  const vitrine = new Vitrine({ store });
  vitrine.registerTool('a', {}, () => RichContent.table([{ name: 'Teapot' }]));
  const client = await connect(vitrine);
  const [kept, lost] = [handleOf(await call(client, 'a')), handleOf(await call(client, 'a'))];
  await writeFile(join(folder, `${kept}.vitrine`), 'not JSON');
  await rm(join(folder, `${lost}.vitrine`));
  const read = async (handle) => textOf(await call(client, 'vitrine_read_result', { handle }));
  expect([await read(kept), await read(lost)]).toEqual([
    expect.stringContaining('Teapot'),
    expect.stringContaining('not available'),
  ]);
});
