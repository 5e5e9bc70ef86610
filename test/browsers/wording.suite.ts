// `Intl` and `Date.parse` differ between engines, and the same data must read the same in each.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { openView as openInChromium } from '../support/browser.ts';
import { specOf } from '../support/charts.ts';
import { openView } from './view.ts';

const VITRINE = { timeZone: 'America/New_York' };

const ORDERS = [
  {
    total: 1234567.891,
    share: 0.125,
    plain: 1234.5,
    day: '2024-02-29',
    at: '2024-03-10T07:30:00Z',
    clock: '2024-03-10 02:30',
  },
  { total: -0.5, share: 1, plain: 1e-7, day: '1899-12-31', at: '2024-11-03T05:30:00Z', clock: '2024-12-31 23:59' },
];
const COLUMNS = [
  { name: 'total', format: { style: 'currency', currency: 'EUR' } },
  { name: 'share', format: { style: 'percent', maximumFractionDigits: 1 } },
  { name: 'day', format: { dateStyle: 'medium' } },
  { name: 'at', format: { dateStyle: 'short', timeStyle: 'short' } },
  { name: 'clock', format: { dateStyle: 'short', timeStyle: 'short' } },
];
const SPELLINGS = [
  [
    '2024-03-04',
    '2024-3-5',
    '2024/03/06',
    '03/07/2024',
    'Mar 8, 2024',
    '9 March 2024',
    '2024-03-10 02:30',
    '2024-03-11T12:00:00Z',
  ],
  [
    'Mon Mar 04 2024',
    'Tue Mar 05 10:00:00 2024',
    '2024/Mar/06 08:15',
    '2024 Mar 7',
    '2024-Mar-08',
    '2024-Apr',
    '2024-3',
    '3/11/24 10:00',
  ],
];

const CHANNELS = { x: { field: 'day', type: 'temporal' }, y: 'n' };

/** The server reads a column of dates, but those in an expression are left to the page. */
function timeChart(days) {
  const transform = [{ calculate: `toDate(${JSON.stringify(days)}[datum.at])`, as: 'day' }];
  return () =>
    RichContent.chart(
      specOf(
        'point',
        days.map((_, at) => ({ at, n: 1500.5 * at })),
        CHANNELS,
        { transform },
      ),
    );
}
const labelsOfMarks = () =>
  [...document.querySelectorAll('.mark-symbol.role-mark > path')].map(
    (mark) => `${new Date(mark.__data__.datum.day).toJSON()} ${mark.getAttribute('aria-label')}`,
  );
const cells = () => [...document.querySelectorAll('.table-body [role="gridcell"]')].map((cell) => cell.textContent);

const CASES = [
  { name: 'formatted columns', make: () => RichContent.table(ORDERS, { columns: COLUMNS }), read: cells, count: 12 },
  { name: 'plain columns', make: () => RichContent.table(ORDERS), read: cells, count: 12 },
  {
    name: 'metrics',
    make: () =>
      RichContent.metrics([
        { label: 'Sales', value: 1234567.5, format: { notation: 'compact' } },
        { label: 'Frames', value: 1040.5, max: 2500 },
      ]),
    read: () => [...document.querySelectorAll('.metric')].map((metric) => metric.textContent),
    count: 2,
  },
  ...SPELLINGS.map((days) => ({
    name: `a chart of days such as ${days[1]}`,
    make: timeChart(days),
    read: labelsOfMarks,
    count: days.length,
  })),
];

export function testWording(browser) {
  test.each(CASES)('$name: the same as in Chromium', async ({ make, read, count }) => {
    const chromium = await openInChromium(make, {
      vitrine: VITRINE,
      width: 1000,
      browser: { locale: browser.locale, timezoneId: browser.timeZone },
    });
    const expected = await chromium.view.locator('main').evaluate(read);
    expect(expected).toHaveLength(count);
    const view = await openView(browser, make, { vitrine: VITRINE, width: 1000 });
    expect(await view.run(read)).toEqual(expected);
  });
}
