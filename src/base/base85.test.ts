import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromBase85, toBase85 } from './base85.ts';

test('any bytes come back, from text that needs no escapes', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 40 }), (bytes) => {
      const text = toBase85(bytes);
      expect(text).not.toMatch(/["'\\<>&$`\s]|undefined/);
      expect([...fromBase85(text)]).toEqual([...bytes]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
