// A figure that takes different currencies for one says so wherever it is given.
import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { openView } from '../../../test/support/browser.ts';
import { specOf, sum } from '../../../test/support/charts.ts';
import { APPS, call, connect, handleOf, textOf } from '../../../test/support/connect.ts';
import { many, summarize } from '../../../test/support/content.ts';

const DOUBT = 'add or compare different currencies as if they were one.';
const CAPTION = 'Treats different currencies as if they were one';
const PRICES = ['$5.00', '7 EUR', '-7 EUR', '£3'].map((price, index) => ({ shop: 'ab'[index % 2], price }));
const bars = (values, more) => specOf('bar', values, { x: 'shop', y: sum('price') }, more);
const chartJs = (...series) => ({
  type: 'bar',
  data: { labels: ['a', 'b'], datasets: series.map((data) => ({ data })) },
});
const TOTAL = (column) => ({ aggregate: [{ op: 'sum', column, as: 'all' }] });

async function hold(content) {
  const vitrine = new Vitrine();
  vitrine.registerTool('a', {}, () => content);
  const client = await connect(vitrine, { capabilities: APPS });
  const ask = (tool) => (result, question) => call(client, tool, { handle: handleOf(result), ...question });
  return { first: await call(client, 'a'), read: ask('vitrine_read_result'), show: ask('vitrine_show_result') };
}

test.each([
  ['a field', bars(PRICES), 'shop', 'sum of price'],
  ['a large chart', bars(many(6_000, (index) => PRICES[index % 4])), 'shop', 'sum of price'],
  [
    'folded fields',
    bars([{ shop: 'a', us: '$5', eu: '7 EUR' }], { transform: [{ fold: ['us', 'eu'], as: ['key', 'price'] }] }),
    'shop',
    'sum of price',
  ],
  [
    'a transform',
    bars(PRICES, { transform: [{ aggregate: [{ op: 'sum', field: 'price', as: 'price' }], groupby: ['shop'] }] }),
    'shop',
    'sum of price',
  ],
  ['a Chart.js series', chartJs(['$5', '7 EUR']), 'label', 'value'],
  ['two Chart.js series', chartJs(['$5', '$6'], ['7 EUR', '8 EUR']), 'label', 'value'],
])(
  'mixed currencies in %s are told of in the summary, in answers and in what is drawn from those',
  async (_, spec, x, y) => {
    const { first, read, show } = await hold(RichContent.chart(spec));
    const shown = await show(first, { drawn: true, groupBy: [x], ...TOTAL(y), chart: { mark: 'bar', x, y: 'all' } });
    const results = [
      first,
      await read(first, { drawn: true }),
      await read(first, { drawn: true, ...TOTAL(y) }),
      await show(first, { drawn: true }),
      shown,
      await read(shown, { limit: 5 }),
      await read(shown, { drawn: true }),
    ];
    for (const result of results) expect(textOf(result).split(DOUBT), textOf(result)).toHaveLength(2);
    expect(JSON.stringify(shown._meta)).toContain(CAPTION);
  },
);

test.each([
  ['sums', { groupBy: ['shop'], ...TOTAL('price') }, 'all'],
  ['rows', {}, 'price'],
])("the model's chart of a table's %s keeps the doubt of a declared column", async (_, question, y) => {
  const rows = PRICES.with(0, { shop: 'a', price: '5,50 $' });
  const { first, read, show } = await hold(RichContent.table(rows, { columns: [{ name: 'price', type: 'number' }] }));
  const shown = await show(first, { ...question, chart: { mark: 'bar', x: 'shop', y } });
  expect(textOf(await read(shown, { drawn: true }))).toContain(DOUBT);
  expect(JSON.stringify(shown._meta)).toContain(CAPTION);
});

test('one currency in two spellings, or two on axes of their own, is in no doubt', async () => {
  const apart = chartJs(['$5', '$6'], ['7 EUR', '8 EUR']);
  apart.data.datasets[1].yAxisID = 'y2';
  for (const spec of [chartJs(['€5', '€6'], ['7 EUR', '8 EUR']), apart, bars(PRICES.slice(1, 3))])
    expect(await summarize(RichContent.chart(spec), 2_000)).not.toContain('mixes');
});

test('a summary with no room for the doubt gives no figures', async () => {
  expect(await summarize(RichContent.chart(bars(PRICES)), 100)).not.toMatch(/lowest|highest|\|/);
});

test.each([undefined, { text: 'Sales', subtitle: 'By shop' }])(
  'the picture and a selection tell of it, with the title %j',
  async (title) => {
    const { view, press, sees, told } = await openView(() => RichContent.chart(bars(PRICES, { title })));
    await sees(DOUBT);
    await expect
      .poll(() => view.locator('svg .role-title-subtitle').textContent())
      .toBe((title?.subtitle ?? '') + CAPTION);
    await view.locator('.chart-frame').press('End');
    await press('Enter');
    await told('Model context').toContain(DOUBT);
  },
);
