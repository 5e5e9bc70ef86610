import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView } from '../../../test/support/browser.ts';
import { chartsOf } from '../../../test/support/linked-charts.ts';

const NAMES = ['a.b', "it's", 'a[0]'];

test.each([300, 6_000])('a click on a bar filters %i rows by a column whose name reads as a path', async (length) => {
  const record = (id) => Object.fromEntries(NAMES.map((name, at) => [name, 'pqrst'[id % [2, 3, 5][at]]]));
  const bars = (field) => RichContent.chart({ mark: 'bar', encoding: { x: { field }, y: { aggregate: 'count' } } });
  const opened = await openView(() =>
    RichContent.dashboard([RichContent.metrics([{ label: 'Rows', value: { op: 'count' } }]), ...NAMES.map(bars)], {
      data: RichContent.table(many(length, record)),
    }),
  );
  const { untilReady, click, rested } = chartsOf(opened);
  const rowsLeft = async () => Number((await opened.view.locator('.metric-value').innerText()).replace(/\D/g, ''));
  for (const [index, share] of [2, 6, 30].entries()) {
    await untilReady(index);
    await click(index, 0);
    await expect.poll(rowsLeft).toBe(length / share);
    await rested();
  }
});
