// Columns whose names Vega would read as paths.
import { describe, expect, test } from 'vitest';
import { specOf, sum } from '../../../test/support/charts.ts';
import { COPIES, COUNT, fitted, repeated } from '../../../test/support/fitted-charts.ts';

describe.each(COPIES)('with %i of each record', (copies) => {
  describe.each(['a.b', "it's", 'a[0]', 'a "b".c'])('a column called %s', (field) => {
    const draw = (mark, cells, channels) => {
      const records = cells.map((cell) => ({ [field]: cell, n: 2 }));
      return fitted(specOf(mark, repeated(records, copies), channels));
    };

    test.each([
      ['x', 'axis-label', { y: COUNT }],
      ['y', 'axis-label', { x: sum('n') }],
      ['color', 'legend-label', { y: COUNT }],
      ['column', 'title-text', { y: COUNT }],
    ])('names the bars on %s', async (channel, role, others) => {
      const { items, texts } = await draw('bar', ['p', 'q'], { [channel]: field, ...others });
      expect(items).toHaveLength(2);
      expect(texts(role)).toEqual(expect.arrayContaining(['p', 'q']));
    });

    test.each([
      ['bins', 'bar', [1, 15], { bin: { step: 10 } }],
      ['months', 'bar', ['2024-01-05', '2024-02-05'], { timeUnit: 'yearmonth' }],
      ['days', 'line', ['2024-01-05', '2024-02-05'], {}],
    ])('is drawn in %s', async (_, mark, cells, def) => {
      const { items } = await draw(mark, cells, { x: { field, ...def }, y: COUNT });
      expect(items.filter(({ x }) => Number.isFinite(x))).toHaveLength(2);
    });
  });
});
