import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normalized } from './uris.ts';

test('normalising always agrees with URL, which the SDK uses', () => {
  const rest = fc.string({ unit: fc.constantFrom(...'aA1_-.//é:'), maxLength: 10 });
  const agrees = (scheme, text) => {
    const uri = `${scheme}://${text}`;
    expect(normalized(uri)).toBe(URL.parse(uri)?.href);
  };
  fc.assert(fc.property(fc.constantFrom('x', 'X', 'http', 'file', 'ws'), rest, agrees), { seed: 8, numRuns: 5000 });
});
