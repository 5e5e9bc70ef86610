import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonLength } from './json-length.ts';

test('is the length of the JSON up to the limit, and Infinity past it', () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
      const { length } = JSON.stringify(value);
      expect(jsonLength(value, length)).toBe(length);
      expect(jsonLength(value, length - 1)).toBe(Infinity);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('leaves out undefined keys, as JSON does', () => {
  expect(jsonLength({ a: undefined, b: [undefined] }, 100)).toBe('{"b":[null]}'.length);
});
