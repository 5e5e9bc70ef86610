import { expect, test } from 'vitest';
import { presetsFor } from './presets.ts';

const presets = (...days) =>
  presetsFor(...days.map(Date.parse)).map(({ label, from, to }) => `${label}: ${from} ${to}`);

test('presets for current data count back from today, and none keeps all of it or nothing', () => {
  expect(presets('2024-02-20', '2024-03-14', '2024-03-15')).toEqual([
    'Last 7 days: 2024-03-09 2024-03-15',
    'This month: 2024-03-01 2024-03-31',
    'Last month: 2024-02-01 2024-02-29',
  ]);
});

test('presets for old data count back from its last day', () => {
  const all = presets('1999-01-01', '2001-06-30', '2024-03-15');
  expect(all).toContain('Final 30 days: 2001-06-01 2001-06-30');
  expect(all.slice(-3)).toEqual([
    '2001-Q1: 2001-01-01 2001-03-31',
    '2001: 2001-01-01 2001-12-31',
    '2000: 2000-01-01 2000-12-31',
  ]);
});
