import { expect, test } from 'vitest';
import { TextIndex } from './text-index.ts';
import { TextList } from './text-list.ts';

test.each([
  ['short', (number) => `${number}`],
  ['alike but for their ends', (number) => `${'x'.repeat(40)}${number}`],
  ['alike in every sampled character', (number) => `x${String(number).padStart(5, '0')}${'y'.repeat(90)}`],
])('texts that are %s each get one index, also while the table grows', (_, textOf) => {
  const texts = new TextList();
  texts.add('');
  const index = new TextIndex(texts);
  const wrong = [];
  for (let number = 0; number < 20_000; number++) {
    for (const each of [number, number >> 1, (number * 7) >> 3]) {
      if (index.indexOf(textOf(each)) !== each + 1) wrong.push(each);
    }
  }
  expect([wrong, texts.length]).toEqual([[], 20_001]);
});
