import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RichContent } from './rich-content.ts';

const asCell = (value) => RichContent.table(['a'], [[value]]).toDict().rows[0][0];

describe('values that JSON cannot hold', () => {
  test.each([
    ['a date becomes its ISO text', new Date(Date.UTC(2024, 1, 29, 12)), '2024-02-29T12:00:00.000Z'],
    ['a safe bigint becomes a number', 42n, 42],
    ['a larger bigint keeps every digit, as text', 2n ** 63n + 1n, '9223372036854775809'],
    ['NaN becomes its name', Number.NaN, 'NaN'],
    ['an infinity becomes its name', -Infinity, '-Infinity'],
    ['undefined becomes null', undefined, null],
    ['an undefined key is left out', { a: 1, b: undefined }, { a: 1 }],
    ['a hole becomes null', new Array(2), [null, null]],
    ['a typed array becomes its numbers', Float32Array.of(0.5, 2), [0.5, 2]],
    ['toJSON is honoured', new URL('https://example.com/a'), 'https://example.com/a'],
    [
      'an instance gives its own keys',
      new (class {
        x = 1;
      })(),
      { x: 1 },
    ],
  ])('%s', (_, given, expected) => {
    expect(asCell(given)).toStrictEqual(expected);
  });

  test.each([
    [new Date(Number.NaN), 'the date is invalid (at rows[0][0])'],
    [() => 1, 'a function cannot be sent as JSON (at rows[0][0])'],
    [Symbol('s'), 'a symbol cannot be sent as JSON (at rows[0][0])'],
    [{ deep: [new Map()] }, 'a Map cannot be sent as JSON (at rows[0][0].deep[0])'],
    [Promise.resolve(1), 'is an await missing?'],
  ])('%s is refused with its place', (given, message) => {
    expect(() => asCell(given)).toThrow(message);
  });

  test('a cycle is refused with its place, and a shared value is not', () => {
    const loop = { next: {} };
    loop.next.back = loop;
    expect(() => asCell(loop)).toThrow('it contains itself (a cycle) (at rows[0][0].next.back)');
    const shared = { a: 1 };
    expect(asCell([shared, shared])).toEqual([{ a: 1 }, { a: 1 }]);
  });
});

describe('limits', () => {
  test('nesting past the limit is refused, not a stack overflow', () => {
    let nested = [];
    for (let level = 0; level < 100_000; level++) nested = [nested];
    expect(() => asCell(nested)).toThrow('nests deeper than the limit of 512 levels');
  });

  test('a value that doubles itself through shared references stops at the size limit', () => {
    let doubled = 'x'.repeat(1_000_000);
    for (let level = 0; level < 60; level++) doubled = [doubled, doubled];
    expect(() => asCell(doubled)).toThrow('larger than the limit of 400 MiB');
  });
});

test('any JSON is copied exactly, with __proto__ as an ordinary key', () => {
  const hostile = JSON.parse('{"__proto__":{"polluted":true},"constructor":1,"toJSON":"text"}');
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(JSON.stringify(asCell(value))).toBe(JSON.stringify(value));
    }),
    { seed: 1, examples: [[hostile]] },
  );
  expect({}.polluted).toBeUndefined();
});

test('a Set is refused even after Vega-Lite has given every Set a toJSON', async () => {
  await import('vega-lite');
  expect(() => RichContent.json({ seen: new Set([1]) })).toThrow('a Set cannot be sent as JSON');
  const tags = Object.assign(new Set([1]), { toJSON: () => [1] });
  expect(RichContent.json({ tags }).toDict().value).toEqual({ tags: [1] });
});
