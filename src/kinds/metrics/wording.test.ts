import { expect, test } from 'vitest';
import { changeText, verdictOf } from './wording.ts';

const percent = { style: 'percent' };
const format = { style: 'currency', currency: 'USD' };

test.each([
  [{ delta: 0.082, deltaFormat: percent, format }, '+8.2%'],
  [{ delta: -0.5, deltaFormat: percent }, '-50%'],
  [{ delta: 0.0004, deltaFormat: percent }, '+0.04%'],
  [{ delta: 0, deltaFormat: percent }, '0%'],
  [{ delta: 0.082, deltaFormat: { ...percent, maximumFractionDigits: 0 } }, '+8%'],
  [{ delta: 0.082, deltaFormat: { ...percent, minimumFractionDigits: 2 } }, '+8.20%'],
  [{ delta: 0.082, deltaFormat: { ...percent, signDisplay: 'never' } }, '8.2%'],
  [{ delta: 12, format }, '+$12.00'],
  [{ delta: 12, deltaFormat: {}, format }, '+12'],
  [{ delta: 'steady', deltaFormat: percent }, 'steady'],
])('the change of %j reads %s', (metric, text) => {
  expect(changeText(metric, 'en-US')).toBe(text);
});

test.each([
  ['good', [2, '+3 pts', '+$5', '5%', '+0,4 %']],
  ['bad', [-2, '-3', '−1.5%', '-$5', '$-5', '– 4']],
  [undefined, [0, undefined, '+0.0% in 2024', '3 fewer', '2024-01', '-', 'n/a', '']],
])('where up is good, these changes are %s: %j', (verdict, deltas) => {
  expect(deltas.map((delta) => verdictOf({ delta, good: 'up' }))).toEqual(deltas.map(() => verdict));
});

test('a fall is good where down is, and nothing is judged without `good`', () => {
  expect([verdictOf({ delta: -1, good: 'down' }), verdictOf({ delta: -1 })]).toEqual(['good', undefined]);
});
