// Categories whose spelling could mislead.
import { describe, expect, test } from 'vitest';
import { specOf } from '../../../test/support/charts.ts';
import { COPIES, COUNT, fitted, repeated } from '../../../test/support/fitted-charts.ts';

describe.each(COPIES)('with %i of each record', (copies) => {
  const draw = (cells, channels) => {
    const records = cells.map((m) => ({ m }));
    return fitted(specOf('bar', repeated(records, copies), { y: COUNT, ...channels }));
  };
  const DECIMALS = ['-0,3', '-0,05', '2,5', '10,5'];

  test.each([
    ['x', { type: 'ordinal' }, DECIMALS],
    ['x', { type: 'ordinal', sort: 'ascending' }, DECIMALS],
    ['x', { type: 'ordinal', sort: 'descending' }, DECIMALS.toReversed()],
    ['x', { sort: 'descending' }, DECIMALS.toReversed()],
    ['color', { type: 'nominal' }, ['$5', '$20', '$1,000']],
    ['x', { type: 'ordinal' }, ['2', '9', '10', '100']],
  ])('spelled numbers on %s with %j go by their values', async (channel, def, cells) => {
    const { domain } = await draw(cells.toSorted(), { [channel]: { field: 'm', ...def } });
    expect(domain(channel)).toEqual(cells);
  });

  test.each(['x', 'color', 'column'])('names on %s that look alike get one note', async (channel) => {
    expect((await draw(['Nord', 'Nord ', 'West'], { [channel]: 'm' })).notes).toEqual([
      'Some groups of "m" differ only in case, accents or spaces ("Nord" and "Nord ").',
    ]);
  });

  test('spelled numbers stay as they come with sort: null', async () => {
    const cells = DECIMALS.toSorted();
    expect((await draw(cells, { x: { field: 'm', type: 'ordinal', sort: null } })).domain('x')).toEqual(cells);
  });
});
