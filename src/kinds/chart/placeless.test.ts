// Records that a chart has no place for.
import { describe, expect, test } from 'vitest';
import { specOf } from '../../../test/support/charts.ts';
import { COPIES, COUNT, fitted, repeated } from '../../../test/support/fitted-charts.ts';

const DATES = ['2024-01-05', '2024-01-05', '2024-02-07', '2024-03-09', '', null, '', 'TBD', 'TBD'];
const MONTHS = { field: 'day', timeUnit: 'yearmonth', type: 'ordinal' };

describe.each(COPIES)('with %i of each record', (copies) => {
  const records = repeated(
    DATES.map((day, at) => ({ day, order: { day }, n: at < 4 ? Math.max(1, at) : null })),
    copies,
  );

  test.each([
    ['an axis', specOf('bar', records, { x: MONTHS, y: COUNT })],
    ['colours', specOf('bar', records, { color: MONTHS, y: COUNT })],
    ['panels', specOf('bar', records, { column: MONTHS, y: COUNT })],
    ['a facet', { data: { values: records }, facet: MONTHS, spec: { mark: 'bar', encoding: { y: COUNT } } }],
    ['a nested field', specOf('bar', records, { x: { ...MONTHS, field: 'order.day' }, y: COUNT })],
  ])('those with no date get no bar among the months of %s', async (_, spec) => {
    const { items, texts, notes } = await fitted(spec);
    expect(items).toHaveLength(3);
    expect(['axis-label', 'legend-label', 'title-text'].flatMap(texts)).not.toContain('(empty)');
    expect(notes.join()).toContain('cannot be placed in time');
  });

  test.each([
    ['line', 'day'],
    ['area', 'day'],
    ['line', 'n'],
  ])('the axis of a %s of counts by %s fits the points that are drawn', async (mark, x) => {
    const { domain } = await fitted(specOf(mark, records, { x, y: COUNT }));
    expect(domain('y')).toEqual([0, 2 * copies]);
  });

  test('a date that is only in a tooltip costs no record its mark', async () => {
    const tooltip = { field: 'day', timeUnit: 'year' };
    expect((await fitted(specOf('bar', records, { y: COUNT, tooltip }))).items).toHaveLength(2);
  });
});
