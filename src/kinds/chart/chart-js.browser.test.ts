import { decode } from 'fast-png';
import { RichContent, skillSuccess } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { settled } from '../../../scripts/stage.ts';
import { many, openView, saved } from '../../../test/support/browser.ts';
import { drawnRows, rootOf } from '../../../test/support/content.ts';

const open = (spec, options) => openView(() => RichContent.chart(spec), options);
const chart = (type, labels, datasets, options = {}) => ({ type, data: { labels, datasets }, options });
const stores = many(30, (at) => `Store ${at}`);
const crowded = (type, options) => chart(type, stores, [{ label: 'n', data: many(30, (at) => at + 1) }], options);
const sizeOf = ({ view }) => view.locator('canvas').evaluate((canvas) => [canvas.clientWidth, canvas.clientHeight]);

async function textsOf(opened) {
  return [...String(await saved(opened, 'SVG')).matchAll(/>([^<]+)<\/text>/g)].map(([, text]) => text);
}

async function pressOnChart({ view, press }, ...keys) {
  await view.locator('.chart-frame').focus();
  await press(...keys);
}

/** What a screen reader says of each legend entry and mark. */
async function stopsOf(opened, count) {
  const said = [];
  for (const key of ['Home', ...many(count - 1, () => 'ArrowDown')]) {
    await pressOnChart(opened, key);
    said.push(await opened.view.locator('.chart [role="status"]').innerText());
  }
  return [...new Set(said)];
}

test.each([
  ['simple bars are turned', crowded('bar'), [false, true]],
  ['bars with an indexAxis get wider', crowded('bar', { indexAxis: 'x' }), [true, false]],
  ['a line gets wider', crowded('line'), [true, false]],
])('with 30 names at 375 px, %s', async (_, spec, grown) => {
  const opened = await open(spec, { width: 375 });
  const [width, height] = await sizeOf(opened);
  expect([width > 375, height > 500]).toEqual(grown);
  expect(await textsOf(opened)).toEqual(expect.arrayContaining(stores));
});

test.each([
  ['dates', many(30, (at) => `2024-01-${String(at + 1).padStart(2, '0')}`), {}],
  ['150 names', many(150, (at) => `Store ${at}`), {}],
  ['names that the author lets go', stores, { scales: { x: { ticks: { autoSkip: true } } } }],
])('%s are thinned', async (_, labels, options) => {
  const opened = await open(chart('bar', labels, [{ data: labels.map(() => 1) }], options), { width: 340 });
  const drawn = (await textsOf(opened)).filter((text) => labels.includes(text));
  const [width, height] = await sizeOf(opened);
  expect([drawn.length > 1, drawn.length < labels.length, width <= 340, height < 400]).not.toContain(false);
});

test('a range of bars stays selected when they are turned back and forth', async () => {
  const records = stores.map((x, y) => ({ x, y: y + 1 }));
  const opened = await open(chart('bar', [], [{ label: 'n', data: records }]));
  await pressOnChart(opened, 'ArrowRight', 'Shift+ArrowRight');
  await opened.told('Model context').toMatch(/3 marks.*\n- x: from Store 0 to Store 2/);
  await opened.view.locator('.chart').evaluate((element) => element.style.setProperty('width', '300px'));
  await opened.told('Model context').toMatch(/3 marks[^\n]*\n- {"series":"n","label":"Store 0","value":1}/);
  await opened.view.locator('.chart').evaluate((element) => element.style.removeProperty('width'));
  await expect.poll(async () => (await sizeOf(opened))[0]).toBeGreaterThan(600);
  await opened.told('Model context').toContain('3 marks');
});

test('a chart fills a full screen', async () => {
  const opened = await open(crowded('bar'));
  await opened.button('Fullscreen').click();
  await expect.poll(async () => (await sizeOf(opened))[1]).toBeGreaterThan(800);
});

test.each([
  [
    'series',
    (names) =>
      chart(
        'bar',
        ['x'],
        names.map((label) => ({ label, data: [1] })),
      ),
    'b, x, 1',
  ],
  ['slice', (names) => chart('pie', names, [{ data: names.map(() => 1) }]), 'b, 1'],
])('a hidden %s stays hidden in another theme, in fullscreen and after a refresh', async (_, specOf, mark) => {
  let names = ['a', 'b'];
  const opened = await openView(() => {
    const live = RichContent.chart(specOf(names)).withRefresh({ tool: 'subject', on: 'a://b' });
    return skillSuccess(`Of ${names.join('')}`, { __rich__: live });
  });
  const { page, view, button, vitrine, sees } = opened;
  const marks = async () => (await stopsOf(opened, 4)).filter((said) => !said.startsWith('Legend'));
  await pressOnChart(opened, 'Home', 'Enter');
  await expect.poll(marks).toEqual([mark]);
  await page.getByLabel('Theme').selectOption('dark');
  await settled(page, view);
  expect(await marks()).toEqual([mark]);
  await button('Fullscreen').click();
  await expect.poll(async () => (await sizeOf(opened))[1]).toBeGreaterThan(800);
  expect(await marks()).toEqual([mark]);
  names = ['b', 'a'];
  vitrine.notifyUpdated('a://b');
  await sees('Of ba');
  await expect.poll(() => stopsOf(opened, 4)).toEqual(['Legend: b', 'Legend: a', mark]);
});

test("a bubble's r is in the summary, the data and a selection", async () => {
  const data = [
    { x: 1, y: 2, r: 5 },
    { x: 3, y: 4, r: '12' },
    { x: 5, y: 6 },
  ];
  const spec = chart('bubble', [], [{ label: 'n', data }]);
  expect(await rootOf(RichContent.chart(spec)).summarize(2_000)).toContain(
    'r lowest 5 (at 1, 2), highest 12 (at 3, 4)',
  );
  expect(await drawnRows(RichContent.chart(spec))).toEqual([
    ['n', 1, 2, 5],
    ['n', 3, 4, 12],
    ['n', 5, 6, null],
  ]);
  const opened = await open(spec);
  await pressOnChart(opened, 'Home', 'ArrowDown', 'Enter');
  await opened.told('Model context').toContain('{"series":"n","label":1,"value":2,"r":5}');
});

test('a saved PNG has twice the pixels, and neither picture shows the selection', async () => {
  const spec = chart('bar', ['a', 'b'], [{ label: 'n', data: [1, 2], backgroundColor: 'rgba(200 0 0 / 50%)' }]);
  const plain = await open(spec);
  const picked = await open(spec);
  await pressOnChart(picked, 'End', 'Enter');
  await picked.told('Model context').toContain('1 mark');
  const png = await saved(picked, 'PNG');
  const { width, height } = decode(png);
  expect([width / 2, height / 2]).toEqual(await sizeOf(picked));
  expect(png.equals(await saved(plain, 'PNG'))).toBe(true);
  const [one, other] = [await saved(picked, 'SVG'), await saved(plain, 'SVG')].map((svg) =>
    String(svg).replace(/(id="|#)[a-z]{12}/gi, ''),
  );
  expect(one).toBe(other);
  expect(one).toMatch(/fill="rgb\(200,0,0\)"[^>]*fill-opacity="0.5"/);
});

test.each([
  ['en-US', {}, {}, ['60M', 'Jan', '2024', 'Mar']],
  ['de-DE', {}, {}, ['60\u00a0Mio.', 'Mär']],
  [
    'en-US',
    { ticks: { format: { style: 'currency', currency: 'USD' } } },
    { time: { unit: 'month', displayFormats: { month: 'yy/MM' } } },
    ['$60,000,000', '24/03'],
  ],
  ['en-US', { ticks: { stepSize: 1.2e7 } }, { time: { unit: 'quarter' } }, ['12M', '48M', 'Q2 - 2024']],
])('in %s, axes with %j and %j read %j', async (locale, y, x, texts) => {
  const scales = { x: { type: 'time', ...x }, y };
  const spec = chart('line', ['2024-01-01', '2024-06-01'], [{ data: [0, 6e7] }], { scales });
  expect(await textsOf(await open(spec, { browser: { locale } }))).toEqual(expect.arrayContaining(texts));
});

test.each([
  ['the only point', [5], {}, 1],
  ['a point between gaps', [1, 2, null, 5, null], {}, 1],
  ['no point that the author has hidden', [5], { elements: { point: { radius: 0 } } }, 0],
])('a line has a dot for %s', async (_, data, options, dots) => {
  const svg = String(await saved(await open(chart('line', many(data.length, String), [{ data }], options)), 'SVG'));
  expect(svg.match(/<path[^>]* A /g) ?? []).toHaveLength(dots);
});

test("a saved SVG has a radar's outline", async () => {
  const spec = chart('radar', ['a', 'b', 'c'], [{ data: [1, 2, 3], borderColor: '#123456', pointRadius: 0 }]);
  expect(String(await saved(await open(spec), 'SVG'))).toMatch(/<path[^>]*stroke="#123456"[^>]* L /);
});

test('a title and a legend leave the top right corner to the menu', async () => {
  const title = { display: true, text: 'i '.repeat(90), align: 'end' };
  const datasets = many(12, (at) => ({ label: 'i'.repeat(at + 1), data: [1] }));
  for (const plugins of [{ title }, {}]) {
    const { view } = await open(chart('bar', ['x'], datasets, { plugins }), { width: 340 });
    const shades = await view.locator('canvas').evaluate((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(canvas.width - 31, 0, 31, 32);
      return [...new Set(data)];
    });
    expect(shades).toEqual([255]);
  }
});

test("the author's font, slant, grid and legend win", async () => {
  const x = { ticks: { font: { size: 17 }, minRotation: 30, maxRotation: 30 }, grid: { color: '#abcdef' } };
  const options = {
    scales: { x },
    plugins: { legend: { display: false } },
    elements: { bar: { backgroundColor: '#123456' } },
  };
  const svg = String(await saved(await open(crowded('bar', options), { width: 340 }), 'SVG'));
  expect(svg.match(/font-size="17px"[^>]*matrix\(0\.866[^>]*>Store \d+</g)).toHaveLength(30);
  expect(['#abcdef', '#123456', '>n<'].map((part) => svg.includes(part))).toEqual([true, true, false]);
});

test('slanted names are as they were after a series is hidden and shown again', async () => {
  const labels = many(14, (at) => `Department number ${at}`);
  const opened = await open(
    chart(
      'line',
      labels,
      ['a', 'b'].map((label) => ({ label, data: many(14, Number) })),
    ),
    { width: 480 },
  );
  const picture = () => opened.view.locator('canvas').evaluate((canvas) => canvas.toDataURL());
  const before = await picture();
  await pressOnChart(opened, 'Home', 'Enter');
  await expect.poll(async () => (await picture()) === before).toBe(false);
  await opened.press('Enter');
  await expect.poll(async () => (await picture()) === before).toBe(true);
});
