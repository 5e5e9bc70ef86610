// Metrics and the line of chips while a chart beside them is brushed.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { violationsIn } from '../../../../test/support/axe.ts';
import { many, openView } from '../../../../test/support/browser.ts';
import { chartsOf } from '../../../../test/support/linked-charts.ts';
import { gate } from '../../../../test/support/tables.ts';

const revenue = { op: 'sum', column: 'total' };
const data = RichContent.table(
  many(4_000, (n) => ({
    total: n,
    placed: new Date(Date.UTC(2019, 0, 1 + Math.floor(n / 20))).toISOString().slice(0, 10),
  })),
);
const board = RichContent.dashboard(
  [
    RichContent.metrics([
      {
        label: 'Revenue',
        value: revenue,
        format: { style: 'currency', currency: 'USD' },
        trend: { column: 'placed', unit: 'month' },
        good: 'up',
      },
      { label: 'Orders', value: { op: 'count' }, max: 4_000, delta: 5 },
      { label: 'Median', value: { op: 'median', column: 'total' } },
      { label: 'Latest', value: { op: 'max', column: 'placed' }, format: { dateStyle: 'medium' } },
    ]),
    RichContent.chart({
      mark: 'bar',
      encoding: { x: { field: 'total', bin: { step: 400 } }, y: { aggregate: 'count' } },
    }),
  ],
  { data },
);

test.each([720, 360])('at %i px, a brush needs no server but for a median, and moves nothing', async (width) => {
  const server = gate();
  const opened = await openView(() => board, { intercept: server.intercept, width });
  const { page, view, sees, told } = opened;
  const charts = chartsOf(opened);
  const values = () => expect.poll(() => view.locator('.metric-value').allInnerTexts());
  await sees('Click or drag in a chart to filter.');
  await charts.untilReady(0);
  const place = await charts.frame(0).boundingBox();
  server.hold();

  await charts.dragOver(0, 0, 1);
  await values().toEqual(['$319,600.00', '800', '1,999.5', 'Jul 19, 2019']);
  await sees('800 of 4,000 rows');
  await sees('Change not filtered');
  expect(await view.locator('.metric[data-waiting][aria-busy="true"] dt').allInnerTexts()).toEqual([
    'Median',
    'Latest',
  ]);
  expect(await charts.frame(0).boundingBox()).toEqual(place);

  server.release();
  await page.mouse.up();
  await values().toEqual(['$319,600.00', '800', '399.5', 'Feb 9, 2019']);
  await told('Model context').toContain('- Median: 399.5');
  expect(await charts.frame(0).boundingBox()).toEqual(place);
  expect(await violationsIn(view.locator('main'), 'main')).toEqual([]);
});
