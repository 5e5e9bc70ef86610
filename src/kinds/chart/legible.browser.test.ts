import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView } from '../../../test/support/browser.ts';
import { everydayCharts } from '../../../test/support/everyday-charts.ts';
import { legibilityOf } from '../../../test/support/legibility.ts';
import { MODEL_CHARTS, openModelChart } from '../../../test/support/model-charts.ts';
import { isThorough, rounds } from '../../../test/support/thorough.ts';

const LOCALES = ['en-US', 'de-DE', 'fr-FR', 'ja-JP', 'en-IN'];
const cases = many(rounds(Number(process.env.LEGIBLE_ROUNDS ?? 5)), (round) =>
  [340, 720, 1_100].map((width, at) => ({
    seed: round + 1,
    width,
    theme: (round + at) % 2 ? 'dark' : 'light',
    locale: LOCALES[(round + at) % LOCALES.length],
  })),
).flat();

const letters = (text) => text.replace(/\s/g, '');

test.each(cases)(
  'everyday charts can be read at $width px: $theme, $locale, seed $seed',
  async (each) => {
    const { seed, width, theme, locale } = each;
    const charts = everydayCharts(seed);
    const parts = charts.map(({ spec }) => RichContent.chart(spec));
    const { view } = await openView(() => RichContent.dashboard(parts, { columns: 1 }), {
      width,
      theme,
      browser: { locale },
    });
    const found = [];
    for (const [index, { name, names }] of charts.entries()) {
      const frame = view.locator('.chart-frame').nth(index);
      const { texts, faults } = await legibilityOf(frame.locator('svg'));
      const drawn = letters(texts.join(''));
      // A name that is longer than two lines keeps its start.
      const missing = names.filter((each) => !drawn.includes(letters(each).slice(0, 8)));
      const scrolls = await frame.evaluate(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth + 1);
      const mayScroll = name === 'a heat map of names' && width === 340;
      const all = [
        ...faults,
        ...missing.map((each) => `"${each}" is missing`),
        ...(scrolls && !mayScroll ? ['it is too wide'] : []),
      ];
      found.push(...all.slice(0, 4).map((fault) => `${name}: ${fault}`));
    }
    expect(found).toEqual([]);
  },
  60_000,
);

const ofModel = MODEL_CHARTS.flatMap((chart, index) =>
  [340, 720, 1_100].flatMap((width, at) => {
    const theme = (index + at) % 2 ? 'dark' : 'light';
    return isThorough || width === 340 ? { name: chart.name, chart, width, theme } : [];
  }),
);

test.each(ofModel)("the model's $name can be read at $width px, $theme", async ({ chart, width, theme }) => {
  const { view } = await openModelChart(chart, { width, theme });
  const { faults, width: drawn } = await legibilityOf(view.locator('.chart-frame svg'));
  const room = await view.locator('.chart-frame').evaluate(({ clientWidth }) => clientWidth);
  expect(faults).toEqual([]);
  expect(drawn / room).toSatisfy((share) => share > 0.85 && share < 1.005);
});
