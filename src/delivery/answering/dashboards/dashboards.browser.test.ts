// Each chart that the model may put in a dashboard filters the other parts by exactly the rows of its mark.
import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { many } from '../../../../test/support/content.ts';
import { chartsOf } from '../../../../test/support/linked-charts.ts';
import { openModelChart } from '../../../../test/support/model-charts.ts';

const orderAt = (index) => ({
  placed: new Date(Date.UTC(2023, 0, 1 + (index % 400))).toISOString().slice(0, 10),
  region: ['North', 'South', 'East'][index % 3],
  customer: `Customer ${index % 50}`,
  stars: 1 + (index % 5),
  total: index === 7 ? 1e6 : 10 + (index % 190),
});

describe.each([300, 12_000])('of %i rows', (length) => {
  test.each([
    { mark: 'bar', x: 'region' },
    { mark: 'bar', x: 'customer' },
    { mark: 'bar', x: 'stars' },
    { mark: 'bar', x: 'placed' },
    { mark: 'line', x: 'placed' },
    { mark: 'histogram', x: 'total' },
    { mark: 'arc', x: 'region' },
    { mark: 'rect', x: 'placed', y: 'region', unit: 'weekday' },
  ])('%j', async (chart) => {
    const { page, view, drawnRows } = await openModelChart({
      table: () => RichContent.table(many(length, orderAt)),
      request: { dashboard: { metrics: [{ op: 'count' }], charts: [chart] } },
    });
    await chartsOf({ page, view }).click(0, 1);
    const shown = async () => Number((await view.locator('.metric-value').innerText()).replace(',', ''));
    await expect.poll(shown).toBeLessThan(length);
    expect((await drawnRows('1')).map((row) => row.at(chart.mark === 'arc' ? 0 : -1))).toContain(await shown());
  });
});

test('narrow tiles show all of the two days that they compare', async () => {
  const readings = many(96, (hour) => ({ at: new Date(Date.UTC(2025, 0, 1, hour)), total: 1 }));
  const { page, view } = await openModelChart({
    table: () => RichContent.table(readings),
    request: { dashboard: { metrics: [{ op: 'count' }, { op: 'sum', column: 'total' }] } },
  });
  await page.setViewportSize({ width: 400, height: 900 });
  const isWhole = (label) =>
    label.clientHeight > 18 &&
    label.scrollHeight <= label.clientHeight &&
    label.parentElement.scrollHeight <= label.parentElement.clientHeight;
  await expect.poll(() => view.locator('.metric-delta .two-lines').first().evaluate(isWhole)).toBe(true);
});
