import { expect, test } from 'vitest';
import { run } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch.ts';

test('on a full disk a write fails cleanly, and earlier results still open', async ({ skip }) => {
  const folder = await scratchFolder();
  // A disk of 1 MiB, in a mount namespace that ends with the process.
  const script = 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"';
  const onSmallDisk = (...command) =>
    run('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, folder, ...command]);
  skip((await onSmallDisk('true')).code !== 0, 'This machine allows no mount namespace.');
  const { stdout } = await onSmallDisk(process.execPath, '--import', 'tsx', 'test/fixtures/disk-filler.ts', folder);
  expect(JSON.parse(stdout)).toEqual({
    outcomes: [...Array(3).fill('put'), ...Array(7).fill('ENOSPC')],
    whole: [...Array(3).fill(true), ...Array(7).fill(false)],
    files: 3,
  });
});
