// The order of categories, and the gaps between them. The judge is Vega's own scales and marks.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { specOf, sum } from '../../../test/support/charts.ts';
import { many, rootOf } from '../../../test/support/content.ts';
import { inCalendarOrder } from './calendar-order.ts';
import { PLAIN_LOOK } from './look.ts';
import { marksIn, rootOf as sceneOf } from './vega/scene.ts';
import { runChart } from './vega/view.ts';

async function drawn(spec) {
  const { view } = await runChart((await rootOf(RichContent.chart(spec)).view(Infinity)).view.spec, PLAIN_LOOK);
  const marks = marksIn(sceneOf(view));
  return {
    domain: (scale) => view.scale(scale).domain(),
    items: marks.flatMap(({ role, items }) => (role === 'mark' ? items : [])),
    panels: marks.find(({ name }) => name === 'cell')?.items,
  };
}

const recordsOf = (labels, name = 'k') => labels.map((label, index) => ({ [name]: label, n: index + 1, all: 'all' }));
const SHUFFLED = ['Wed', 'Sun', 'Mon', 'Fri'];
const IN_ORDER = ['Mon', 'Wed', 'Fri', 'Sun'];

test.each([
  'Monday|Tuesday|Saturday|Sunday',
  'MON|tues|Thurs.|Sun',
  'Mo|Di|Mi|So',
  'lun|mar|mié|dom',
  'ene|mar|abr|dic',
  'janv.|février|août|décembre',
  'январь|май|август',
  '1月|2月|10月',
  '月|火|日',
  'Jan|Feb|Sept|Dec|Unknown',
  'Q1|Q2|Q4',
  'Q4 2023|Q1 2024|Q2 2024',
  'FY23 Q4|FY24 Q1',
  '4Q23|1Q24',
  'Dez 2023|Mai 2024|Okt 2024',
  "Nov '23|Jan '24|Mar '31",
  'Nov-23|Dec-23|Jan-24',
  'Jan 2|Jan 15|Feb 1',
  'Mar 31|Jun 30|Dec 31',
])('%s is the order of the calendar', (text) => {
  const labels = text.split('|');
  expect([inCalendarOrder(labels.toReversed()), inCalendarOrder(labels.toSorted())]).toEqual([labels, labels]);
});

test.each(['April|June|Maria', 'North|South', 'Jan|Monday', '1|2|3', 'Jan|Feb 2024'])('%s is not', (text) => {
  expect(inCalendarOrder(text.split('|'))).toBeUndefined();
});

test('months that run into the next year stay so', () => {
  expect(inCalendarOrder(['Nov', 'Dec', 'Jan', 'Feb'])).toEqual(['Nov', 'Dec', 'Jan', 'Feb']);
});

test.each([4, 6_000])(
  'weekdays are in order on axes, lines, legends, stacks and panels of %d records',
  async (length) => {
    const values = recordsOf(many(length, (index) => SHUFFLED[index % 4]));
    const y = sum('n');
    const line = await drawn(specOf('line', values, { x: 'k', y }));
    expect([line.domain('x'), line.items.map(({ datum }) => datum.k)]).toEqual([IN_ORDER, IN_ORDER]);
    const stack = await drawn(specOf('bar', values, { y: 'all', x: y, color: 'k' }));
    const fromLeft = (items) => items.toSorted((one, other) => one.x - other.x).map(({ datum }) => datum.k);
    expect([stack.domain('color'), fromLeft(stack.items)]).toEqual([IN_ORDER, IN_ORDER]);
    expect(fromLeft((await drawn(specOf('bar', values, { y, column: 'k' }))).panels)).toEqual(IN_ORDER);
  },
);

test.each([
  [{ sort: null }, SHUFFLED],
  [{ sort: 'ascending' }, SHUFFLED.toSorted()],
  [{ sort: '-y' }, SHUFFLED.toReversed()],
  [{ scale: { domain: ['Sun', 'Mon'] } }, ['Sun', 'Mon']],
  [{ type: 'ordinal' }, IN_ORDER],
])("the author's %j holds", async (x, domain) => {
  const chart = await drawn(specOf('bar', recordsOf(SHUFFLED), { x: { field: 'k', ...x }, y: 'n' }));
  expect(chart.domain('x')).toEqual(domain);
});

test.each([
  ['stars', [5, 1, 2], [1, 2, 3, 4, 5]],
  ['age', [0, 15, 60], [0, 15, 30, 45, 60]],
  ['year', [2019, 2020, 2023, null], [2019, 2020, 2021, 2022, 2023, null]],
  ['year', [2000, 2010, 2020], [2000, 2010, 2020]],
  ['year', [2019, 2024], [2019, 2024]],
  ['status', [200, 404, 500], [200, 404, 500]],
  ['store_id', [1, 2, 5], [1, 2, 5]],
  ['k', ['2024-11', '2024-12', '2025-02'], ['2024-11', '2024-12', '2025-01', '2025-02']],
  ['k', ['Jan 2024', 'Apr 2024', 'Feb 2024'], ['Jan 2024', 'Feb 2024', 'Mar 2024', 'Apr 2024']],
  ['k', ['2024-01-31', '2024-03-31', '2024-04-30'], ['2024-01-31', '2024-02-29', '2024-03-31', '2024-04-30']],
  ['k', ['2024-03-04', '2024-03-11', '2024-03-25'], ['2024-03-04', '2024-03-11', '2024-03-18', '2024-03-25']],
  ['k', ['2024-03-01', '2024-03-02', '2024-03-04'], ['2024-03-01', '2024-03-02', '2024-03-03', '2024-03-04']],
])('bars of %s at %j have the bands %j', async (x, labels, bands) => {
  const chart = await drawn(specOf('bar', recordsOf(labels, x), { x, y: 'n' }));
  expect([chart.domain('x'), chart.items.length]).toEqual([bands, labels.length]);
});

test('no gaps are left on an axis that has a type, or for records that a filter takes out', async () => {
  const values = recordsOf([2019, 2020, 2023], 'year');
  const typed = await drawn(specOf('bar', values, { x: { field: 'year', type: 'ordinal' }, y: 'n' }));
  const filtered = await drawn(
    specOf('bar', values, { x: 'year', y: 'n' }, { transform: [{ filter: 'datum.n < 3' }] }),
  );
  expect([typed.domain('x').length, filtered.domain('x').length]).toEqual([3, 2]);
});
