import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { asAscii } from './bundle.ts';

test.each([
  ['/^[−≤]$/', '≤'],
  ['/^\\é$/', 'é'],
  ['/^\\\\é$/', '\\é'],
  ['/^[😀]$/u', '😀'],
])('%s still matches once it is ASCII', (source, text) => {
  expect(asAscii(source)).toMatch(/^[ -~]+$/);
  expect(runInNewContext(asAscii(source)).test(text)).toBe(true);
});
