import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { RichContentKind } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test/support/scratch.ts';
import { isThorough } from '../../test/support/thorough.ts';

async function probe(heapMegabytes, ...args) {
  // Compiled code would otherwise come and go between two measurements, and garbage be swept after one.
  const flags = [
    '--expose-gc',
    '--no-flush-bytecode',
    '--single-threaded',
    `--max-old-space-size=${heapMegabytes}`,
    '--import',
    'tsx',
  ];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, 'test/fixtures/memory-probe.ts', ...args]);
  return JSON.parse(stdout);
}

test('for every kind, the estimate is within 1.5× of the measured memory', { timeout: 600_000 }, async () => {
  const ratios = await probe(1_024, isThorough ? 'estimates' : 'kinds');
  expect(Object.keys(ratios)).toEqual(
    expect.arrayContaining(Object.values(RichContentKind).map((kind) => `${kind}: open`)),
  );
  expect(Object.entries(ratios).filter(([, ratio]) => !(ratio >= 1 / 1.5 && ratio <= 1.5))).toEqual([]);
});

test('with default options, two stores and a cache together stay near a quarter of a small heap', async () => {
  const { answered, share } = await probe(128, 'loop', await scratchFolder());
  expect(answered).toBe(120);
  expect(share).toBeGreaterThan(0.25 / 1.5);
  expect(share).toBeLessThan(0.25 * 1.5);
});
