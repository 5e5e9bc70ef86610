import { expect, test } from 'vitest';
import { distinct, HASHED_LENGTH, TextMap } from './text-map.ts';

const start = 'x'.repeat(HASHED_LENGTH);
const TEXTS = [`${start}b`, 'b', `${start}a`, start, '', start + start, `${start + start}a`, `a${start}`];

test('a TextMap answers as a Map does, for texts that end before, at and after the end of a piece', () => {
  const [ours, plain] = [new TextMap(), new Map()];
  for (const [index, text] of [...TEXTS, ...TEXTS.toReversed()].entries()) {
    expect([ours.has(text), ours.get(text), ours.size]).toEqual([plain.has(text), plain.get(text), plain.size]);
    ours.set(text, index);
    plain.set(text, index);
  }
  expect([...ours.values()]).toEqual([...plain.values()]);
});

test('distinct keeps the first of each, of any type', () => {
  const items = [...TEXTS, 1, '1', null, NaN];
  expect(distinct([...items, ...items.toReversed()])).toEqual(items);
});
