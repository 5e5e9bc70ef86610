import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callThrough, project, SLOW, succeed, useEveryEntry } from './support/project.ts';
import { scratchFolder } from './support/scratch.ts';

test('from a git URL, it builds itself, and the command and each entry work', SLOW, async () => {
  const repository = await scratchFolder();
  const files = (await succeed('.', 'git', 'ls-files', '--cached', '--others', '--exclude-standard'))
    .trim()
    .split('\n');
  for (const path of files) await cp(path, join(repository, path)).catch(() => {});
  for (const args of [
    ['init'],
    ['add', '.'],
    ['-c', 'user.name=test', '-c', 'user.email=test@example.org', 'commit', '-m', 'All'],
  ]) {
    await succeed(repository, 'git', ...args);
  }
  const folder = await project(`git+file://${repository}`);
  expect(await callThrough(folder)).toContain('Teapot | 6320');
  await useEveryEntry(folder);
});
