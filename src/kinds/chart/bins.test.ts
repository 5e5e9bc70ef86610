import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { specOf } from '../../../test/support/charts.ts';
import { many, rootOf } from '../../../test/support/content.ts';
import { COPIES, COUNT, fitted, repeated } from '../../../test/support/fitted-charts.ts';
import { prepare } from './server/prepare/prepare.ts';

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

  const CUT = { field: 'x', bin: { extent: [200, 1_000], step: 200 } };
  const AMOUNTS = [5, 10, 199, 200, 450, 1_000, 1_001];
  const leftOut = (records) => `The bins leave out ${records} whose "x" is outside 200 to 1,000.`;
  const times = (records) => `${(records * copies).toLocaleString('en-US')} records`;

  test.each([
    ['bar', 'quantitative'],
    ['bar', 'ordinal'],
    ['line', 'quantitative'],
  ])('a %s chart of %s bins leaves out what is outside their extent, and counts it', async (mark, type) => {
    const { items, notes, domain } = await fitted(specOf(mark, recordsOf(AMOUNTS), { x: { ...CUT, type }, y: COUNT }));
    expect([items.length, domain('y'), notes]).toEqual([3, [0, copies], [leftOut(times(4))]]);
  });

  test.each([
    ['datum.x > 10', [leftOut(times(2))]],
    ['datum.x >= 200 && datum.x <= 1000', []],
    ['datum.x % 2 == 0', [leftOut('any record')]],
  ])('the count is of what the filter %s leaves', async (filter, expected) => {
    const spec = specOf('bar', recordsOf(AMOUNTS), { x: CUT, y: COUNT }, { transform: [{ filter }] });
    expect((await fitted(spec)).notes).toEqual(expected);
  });

  test('the extent of a bin transform is counted too', async () => {
    const channels = { x: { field: 'b', bin: 'binned' }, x2: 'b_end', y: COUNT };
    const spec = specOf('bar', recordsOf(AMOUNTS), channels, { transform: [{ ...CUT, as: 'b' }] });
    expect((await fitted(spec)).notes).toEqual([leftOut(times(4))]);
  });
});

test('a linked chart counts what its bins leave out before filtering, and keeps its cube', async () => {
  const table = await rootOf(RichContent.table(many(6_000, (x) => ({ x })))).table();
  const encoding = { x: { field: 'x', bin: { extent: [200, 1_000], step: 200 } }, y: COUNT };
  const { linkable } = await prepare({ mark: 'bar', encoding }, { timeZone: 'UTC' }, { table, isPooledAlways: true });
  expect(linkable).toMatchObject({
    hasCube: true,
    notes: ['Before filtering: the bins leave out 5,199 records whose "x" is outside 200 to 1,000.'],
  });
});
