import { Resvg } from '@resvg/resvg-js';
import { decode } from 'fast-png';
import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { many, openView, saved } from '../../../test/support/browser.ts';
import { DAYS, SALES, specOf, sum } from '../../../test/support/charts.ts';
import { legibilityOf } from '../../../test/support/legibility.ts';

const open = (spec, options, data) => openView(() => RichContent.chart(spec, { data }), options);
const textsOf = async ({ view }, role) =>
  (
    await view
      .locator(`.role-${role} text:not([opacity="0"])`)
      .evaluateAll((all) => all.map((text) => [...text.childNodes].map(({ textContent }) => textContent).join(' ')))
  ).flatMap((text) => text.replace(/\s/g, ' ') || []);
const descriptionsOf = ({ view }) =>
  view
    .locator('.role-mark > [aria-label]')
    .evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel.replace(/\s/g, ' ')));

const months = ['2024-01-15', '2024-02-15', '2024-03-15'].map((date, at) => ({ date, net_sales: 2e7 * (at + 1) }));
const monthly = { x: { field: 'date', timeUnit: 'yearmonth' }, y: sum('net_sales') };

describe('what axes and tooltips say', () => {
  test.each([
    ['en-US', ['Jan 2024', 'Feb', 'Mar', '60M'], 'Date: Mar 2024; Net sales: 60,000,000'],
    ['de-DE', ['Jan 2024', 'Feb', 'Mär', '60 Mio.'], 'Date: März 2024; Net sales: 60.000.000'],
  ])('numbers and months are brief in %s, and only a title that says something stays', async (locale, ticks, last) => {
    const opened = await open(specOf('bar', months, monthly), { browser: { locale } });
    expect(await textsOf(opened, 'axis-label')).toEqual(expect.arrayContaining(ticks));
    expect(await textsOf(opened, 'axis-title')).toEqual(['Net sales']);
    expect((await descriptionsOf(opened)).at(-1)).toBe(last);
  });

  test.each([3, 30_000])("a column's label and format hold for %i rows, but not for its count", async (length) => {
    const columns = [{ name: 'v', label: 'Turnover', format: { style: 'currency', currency: 'EUR' } }];
    const table = RichContent.table(
      many(length, () => ({ name: 'a', v: 6e7 / length })),
      { columns },
    );
    const total = await open({ mark: 'bar', encoding: { x: { field: 'name' }, y: sum('v') } }, {}, table);
    expect(await textsOf(total, 'axis-label')).toContain('€60M');
    expect(await textsOf(total, 'axis-title')).toEqual(['Turnover']);
    expect(await descriptionsOf(total)).toEqual(['Name: a; Turnover: €60,000,000.00']);
    const counted = await open({ mark: 'bar', encoding: { y: { field: 'v', aggregate: 'distinct' } } }, {}, table);
    expect(await textsOf(counted, 'axis-label')).toEqual(['0', '1']);
    expect(await textsOf(counted, 'axis-title')).toEqual(['Distinct Turnover']);
  });

  test('the unit that cells are written with is on the axis', async () => {
    const values = many(2, (at) => ({ cost: `$${at + 1}0,000`, rate: `${at + 1}0%` }));
    const opened = await open(specOf('point', values, { x: 'cost', y: 'rate' }));
    expect(await textsOf(opened, 'axis-label')).toEqual(expect.arrayContaining(['$20K', '20%']));
  });

  test("an axis of two units has neither, and labels and the data table have their column's", async () => {
    const columns = [{ name: 'm', label: 'Margin', format: { style: 'percent' } }];
    const table = RichContent.table([{ name: 'a', m: 0.25, n: 1 }], { columns });
    const layer = [
      { mark: 'bar', encoding: { y: { field: 'm' } } },
      { mark: 'text', encoding: { y: { field: 'm' }, text: { field: 'm' } } },
      { mark: 'line', encoding: { y: { field: 'n' } } },
    ];
    const opened = await open({ encoding: { x: { field: 'name' } }, layer }, {}, table);
    expect([(await textsOf(opened, 'axis-label')).at(-1), ...(await textsOf(opened, 'mark'))]).toEqual(['1', '25%']);
    expect(await opened.view.locator('.role-dot path').getAttribute('fill')).toBe('#e69f00');
    await opened.fromMenu('Show data');
    await expect.poll(() => opened.view.getByRole('grid').innerText()).toMatch(/Margin.*25%/s);
  });

  test('two channels of one field keep apart in a tooltip', async () => {
    const opened = await open(specOf('bar', SALES.slice(0, 1), { x: { field: 'sales', bin: true }, y: sum('sales') }));
    expect((await descriptionsOf(opened))[0]).toMatch(/^Range of sales: .*; Sum of sales: 40$/);
  });

  test('weeks have ticks on their own days, and bars of their own width', async () => {
    const mondays = DAYS.filter((_, at) => at % 7 === 0).slice(0, 4);
    const opened = await open(specOf('area', mondays, { x: 'day', y: 'n' }));
    expect((await textsOf(opened, 'axis-label')).slice(0, 4)).toEqual(['Jan 1 2024', 'Jan 8', 'Jan 15', 'Jan 22']);
    await opened.fromMenu('Bars');
    expect((await opened.view.locator('.mark-rect.role-mark path').first().boundingBox()).width).toBeGreaterThan(80);
  });

  test('names of periods follow the locale, an empty name is named, and money has whole cents', async () => {
    const names = ['2024-Q1', '2024-03', 'Week of 2024-02-26', '2024-10-27 14:00', '2024-13', null];
    const values = names.flatMap((name) => ['$1', '$2'].map((cost) => ({ name, cost })));
    const channels = { y: { field: 'name', type: 'nominal', sort: null }, x: { field: 'cost', aggregate: 'mean' } };
    const opened = await open(specOf('bar', values, channels), { browser: { locale: 'de-DE' } });
    expect((await textsOf(opened, 'axis-label')).slice(-6)).toEqual([
      ...['Q1 2024', 'März 2024', 'Week of 26. Feb. 2024', '27. Okt. 2024, 14:00', '2024-13', '(empty)'],
    ]);
    expect((await descriptionsOf(opened)).at(-1)).toMatch(/Average cost: 1,50 \$; Name: \(empty\)/);
  });

  test('days and whole numbers have no ticks between them', async () => {
    const opened = await open(specOf('line', DAYS.slice(0, 3), { x: 'day', y: 'rank' }));
    expect(await textsOf(opened, 'axis-label')).toEqual(['Jan 1 2024', 'Jan 2', 'Jan 3', '0', '1', '2']);
  });

  test.each([
    ['in the channel', { title: 'date', axis: { format: '%y/%m', labelAngle: -30 } }, { axis: { format: ',d' } }, {}],
    [
      'in the configuration',
      { title: 'date' },
      {},
      { axisX: { format: '%y/%m', labelAngle: -30 }, numberFormat: ',d' },
    ],
  ])('what the author sets %s wins', async (_, x, y, config) => {
    const encoding = { x: { ...monthly.x, ...x }, y: { ...monthly.y, ...y, title: 'net_sales' } };
    const opened = await open(specOf('line', months, encoding, { config }));
    expect(await textsOf(opened, 'axis-label')).toEqual(expect.arrayContaining(['24/02', '60,000,000']));
    expect(await textsOf(opened, 'axis-title')).toEqual(['date', 'net_sales']);
    expect(await opened.view.getByText('24/02').getAttribute('transform')).toMatch(/rotate\((330|-30)\)/);
  });

  test("an author's place for a legend and limit for names win", async () => {
    const x = { field: 'name', axis: { labelLimit: 40, labelAngle: 0 } };
    const color = { field: 'region', legend: { orient: 'right', symbolLimit: 2 } };
    const values = SALES.map((each) => ({ ...each, name: `The quarter ${each.quarter}` }));
    const opened = await open(specOf('bar', values, { x, y: 'sales', color }));
    const [legend, bar] = await Promise.all(
      ['.role-legend', '.role-mark'].map((name) => opened.view.locator(name).boundingBox()),
    );
    expect(legend.x).toBeGreaterThan(bar.x + bar.width);
    expect(await textsOf(opened, 'legend-label')).toEqual(['East', '…2 entries']);
    expect((await textsOf(opened, 'axis-label'))[0]).toMatch(/^The.?.?…$/);
  });
});

test.each(['line', 'area'])('each point of a %s that has no neighbour is a dot', async (mark) => {
  const values = [
    { at: 1, n: 5, team: 'alone' },
    ...[1, null, 2, null, 3, 4].map((n, at) => ({ at, n, team: 'gaps' })).reverse(),
  ];
  const { view } = await open(specOf(mark, values, { x: 'at', y: { field: 'n', stack: null }, color: 'team' }));
  const widths = await view.locator('.role-dot path').evaluateAll((dots) => dots.map((dot) => dot.getBBox().width > 5));
  expect(widths).toEqual([true, true, true]);
});

test.each([
  ['dark', 'white'],
  ['light', 'rgb(10 20 40)'],
  ['light', 'navy'],
  ['dark', 'rgba(255, 255, 255, 0.9)'],
  ['dark', 'transparent'],
])('text in the %s theme can be read on a background of %s', async (theme, background) => {
  const spec = specOf('bar', SALES, { x: 'quarter', y: 'sales', color: 'region' }, { title: 'Sales', background });
  const { texts, faults } = await legibilityOf((await open(spec, { theme })).view.locator('.chart-frame svg'));
  expect([texts.includes('Sales'), faults]).toEqual([true, []]);
});

test.each([
  [[-100, 0, 100], {}, ['163, 71, 0', '241, 241, 243', '10, 74, 122']],
  [[-5, 100], {}, ['220, 236, 247', '10, 74, 122']],
  [[-100, 100], { range: ['red', 'blue'] }, ['255, 0, 0', '0, 0, 255']],
])('a heat map of %j with the scale %j has the colours %j', async (figures, scale, colors) => {
  const color = { field: 'n', ...(scale.range && { scale }) };
  const values = figures.map((n, at) => ({ name: `c${at}`, n }));
  const { view } = await open(specOf('rect', values, { x: 'name', color }));
  const fills = await view
    .locator('.role-mark > path')
    .evaluateAll((all) => all.map((each) => each.getAttribute('fill')));
  expect(fills).toEqual(colors.map((levels) => `rgb(${levels})`));
});

test.each([
  ['Mon', 'Tue', 'Fri'],
  ['b', 'a', 'c'],
])('the labels of a stack of %s, %s and %s are on their bars', async (...names) => {
  const values = [50, 10, 25].map((n, at) => ({ k: names[at], n }));
  const layer = [
    { mark: 'bar', encoding: { color: { field: 'k' } } },
    {
      mark: { type: 'text', dx: -20 },
      encoding: { text: { field: 'n', type: 'quantitative' }, detail: { field: 'k' } },
    },
  ];
  const { view } = await open(specOf(undefined, values, { x: { field: 'n', stack: 'zero' } }, { layer }));
  const under = await view.locator('.role-mark text').evaluateAll((labels) =>
    labels.map((label) => {
      const { x, y, height } = label.getBoundingClientRect();
      return document.elementsFromPoint(x, y + height / 2).find((each) => each.matches('.mark-rect > path'))?.ariaLabel;
    }),
  );
  expect(under).toEqual([50, 10, 25].map((n) => expect.stringContaining(`n: ${n};`)));
});

test.each([
  [
    'Vega-Lite',
    (cells) =>
      specOf(
        'bar',
        cells.map((n, at) => ({ at: `c${at}`, n })),
        { x: 'at', y: 'n' },
      ),
  ],
  ['Chart.js', (data) => ({ type: 'bar', data: { labels: ['a', 'b', 'c'], datasets: [{ data }] } })],
])('the pictures of a %s chart have its unit and its notes', async (_, chartOf) => {
  const [noted, plain] = [await open(chartOf(['$5', '<TBD>', '$9'])), await open(chartOf(['$5', null, '$9']))];
  const svg = String(await saved(noted, 'SVG'));
  expect(svg).toMatch(/>\$8<.*>Left out for not being a number: 1 cell .*&lt;TBD&gt;/s);
  const [withNote, without] = [decode(await saved(noted, 'PNG')), decode(await saved(plain, 'PNG'))];
  expect([withNote.height - without.height, new Resvg(svg).height * 2]).toEqual([50, withNote.height]);
});

test('the judge of legibility finds each kind of fault', async () => {
  const values = many(40, (at) => ({ name: `Name ${at}`, n: 1 }));
  const axis = { labelAngle: 0, labelOverlap: false, labelColor: '#eee', labelLimit: 200 };
  const { view } = await open(specOf('bar', values, { x: { field: 'name', axis }, y: 'n' }));
  await view.locator('.chart-frame svg').evaluate((svg) => svg.setAttribute('viewBox', '30 0 600 250'));
  const faults = String((await legibilityOf(view.locator('.chart-frame svg'))).faults);
  for (const fault of ['overlaps', 'is clipped', 'has a contrast of 1.2']) expect(faults).toContain(fault);
});

test.each(['light', 'dark'])(
  'another program draws the grid of an SVG that is saved in the %s theme',
  async (theme) => {
    const values = many(12, (at) => ({ name: `s${at}`, n: 1 }));
    const svg = String(await saved(await open(specOf('point', values, { y: 'n', color: 'name' }), { theme }), 'SVG'));
    const paints = [...svg.matchAll(/ (?:fill|stroke)="(.*?)"/g)].map(([, paint]) => paint);
    expect(paints.filter((paint) => !/^(#[\da-f]{6}|none|transparent)$/.test(paint))).toEqual([]);
    const drawn = (text) => Buffer.from(new Resvg(text, { font: { loadSystemFonts: false } }).render().pixels);
    expect(drawn(svg).equals(drawn(svg.replace(/<line .*?\/>/g, '')))).toBe(false);
  },
);

test('a saved picture does not show what is picked or brushed, and the view goes on showing it', async () => {
  const opened = await open(specOf('point', DAYS.slice(0, 9), { x: 'day', y: 'rank' }));
  const plain = await saved(opened, 'PNG');
  const faded = opened.view.locator('.role-mark [fill-opacity="0.3"]');
  await opened.view.locator('.mark-symbol.role-mark path').nth(4).click();
  await expect.poll(() => faded.count()).toBe(8);
  expect((await saved(opened, 'PNG')).equals(plain)).toBe(true);
  await expect.poll(() => faded.count()).toBe(8);
  await opened.view.locator('.chart-frame').press('ArrowRight');
  await opened.told('Model context').toContain('day: from');
  expect((await saved(opened, 'PNG')).equals(plain)).toBe(true);
});

test('a chart fills the height of a full screen, and gives it back', async () => {
  const { view } = await open(specOf('line', DAYS, { x: 'day', y: 'rank' }));
  const share = () => view.locator('.chart-frame').evaluate((frame) => frame.clientHeight);
  const before = await share();
  await view.locator('.fullscreen-toggle').click();
  await expect.poll(share).toBeGreaterThan(before * 1.5);
  expect(await view.locator('body').evaluate((body) => body.scrollHeight <= innerHeight)).toBe(true);
  await view.locator('.fullscreen-toggle').click();
  await expect.poll(share).toBe(before);
});
