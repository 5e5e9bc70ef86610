import { describe, expect, test } from 'vitest';
import { specOf } from '../../../test/support/charts.ts';
import { many } from '../../../test/support/content.ts';
import { COPIES, COUNT, fitted, repeated } from '../../../test/support/fitted-charts.ts';

describe.each(COPIES)('with %i of each record', (copies) => {
  const recordsOf = (cells) =>
    repeated(
      cells.map((x) => ({ x })),
      copies,
    );
  const BINS = { field: 'x', bin: { step: 0.2 } };
  const TENTHS = [0.1, 0.3, 0.5, 0.7, null];

  test.each([
    ['bar', 4],
    ['bar', 12],
    ['rect', 12],
  ])('a %s chart has a colour for each of %i bins, and no null in its legend', async (mark, bins) => {
    const cells = [...many(bins, (at) => 0.1 + at / 5), null];
    const { items, texts } = await fitted(specOf(mark, recordsOf(cells), { y: COUNT, color: BINS }));
    expect(new Set(items.flatMap(({ fill }) => fill ?? [])).size).toBe(bins);
    expect(texts('legend-label').join()).not.toMatch(/null|undefined/);
  });

  test.each([
    ['x', 'axis-label', 'ordinal'],
    ['color', 'legend-label', 'ordinal'],
    ['column', 'title-text', 'quantitative'],
  ])('the bin of empty cells on %s is called (empty)', async (channel, role, type) => {
    const { items, texts } = await fitted(specOf('bar', recordsOf(TENTHS), { y: COUNT, [channel]: { ...BINS, type } }));
    expect(texts(role)).toContain('(empty)');
    expect([...texts(role), ...items.map(({ description }) => description)].join()).not.toContain('null');
  });
});
