import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { settled } from '../../../scripts/stage.ts';
import { many, openView } from '../../../test/support/browser.ts';
import { gridOf } from '../../../test/support/content.ts';
import { SAMPLES } from '../example.ts';

const values = many(11, (x) => ({ x, y: x * x, side: x % 2 ? 'odd' : 'even' }));
const encoding = { x: { field: 'x', type: 'quantitative' }, y: { field: 'y', type: 'quantitative' } };
const points = { data: { values }, mark: 'circle', encoding };
const chartJs = { type: 'bar', data: { labels: ['a', 'b', 'c', 'd'], datasets: [{ label: 'n', data: [1, 2, 3, 4] }] } };
const remote = { url: 'https://example.org/a.csv' };

test.each([
  { ...points, data: remote },
  { layer: [points, { ...points, data: { url: 'file:///etc/passwd' } }] },
  { facet: {}, spec: { vconcat: [{ ...points, transform: [{ lookup: 'x', from: { data: remote } }] }] } },
  { data: { values: [remote] }, mark: 'image', encoding: { url: { field: 'url' } } },
])('a spec that needs the network is refused: %#', (spec) => {
  expect(() => RichContent.chart(spec)).toThrow(/has no network: inline the/);
});

test('a field named url is only data', async () => {
  expect(
    (await gridOf(RichContent.chart({ ...points, data: { values: [{ ...remote, data: remote }] } }))).headers,
  ).toEqual(['url', 'data']);
});

test.each(['v5', 'v6'])('Vega-Lite %s has tooltips, and its selection reaches the model', async (version) => {
  const spec = {
    $schema: `https://vega.github.io/schema/vega-lite/${version}.json`,
    ...points,
    params: [{ name: 'pick', select: 'point' }],
  };
  const { view, told } = await openView(() => RichContent.chart(spec));
  await view.locator('.mark-symbol path').nth(5).click();
  await expect.poll(() => view.locator('#vg-tooltip-element').innerText()).toMatch(/y\s+25/);
  await told('Model context').toContain('From 1 record:\n- {"x":5,"y":25,"side":"odd"}');
});

test.each([
  ['Vega-Lite', points, /x: from [2-4]\S* to [6-8]/, 'x: from 0.5 to 1.5'],
  ['Chart.js', chartJs, /x: from [ab] to [cd]/, 'x: from a to a'],
])('in %s a range is selected by dragging or by keyboard', async (_, spec, dragged, stepped) => {
  const { page, view, told, press } = await openView(() => RichContent.chart(spec));
  const frame = view.getByRole('group', { name: 'Chart' });
  const { x, y, width } = await frame.boundingBox();
  await page.mouse.move(x + width * 0.3, y + 60);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.7, y + 60, { steps: 4 });
  await page.mouse.up();
  await told('Model context').toMatch(dragged);
  await frame.focus();
  await press('Escape', 'ArrowRight', 'ArrowRight', 'Shift+ArrowRight');
  await told('Model context').toContain(stepped);
  await press('Escape');
  await told('Model context').toBe('Nothing is selected.');
});

test.each([
  ['as SVG', points, {}],
  ['as a canvas', { ...points, data: { values: [...values, ...many(3_000, () => values[10])] } }, {}],
  ['with the nearest mark', points, { nearest: true }],
])('%s, the keyboard shows tooltips and selects marks', async (_, spec, more) => {
  const params = [{ name: 'pick', select: { type: 'point', fields: ['x'], ...more } }];
  const { view, told, press } = await openView(() => RichContent.chart({ ...spec, params }));
  const tooltip = view.locator('#vg-tooltip-element.visible');
  await view.getByRole('group', { name: 'Chart' }).focus();
  await press('ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter', 'ArrowRight', 'Shift+Enter');
  await told('Model context').toContain('x: [2,3]');
  expect(await tooltip.innerText()).toMatch(/y\s+9/);
  expect(await view.getByRole('status').innerText()).toBe('x: 3; y: 9');
  await press('Escape');
  await told('Model context').toBe('Nothing is selected.');
  expect(await tooltip.count()).toBe(0);
});

test('the keyboard works the legend in both engines', async () => {
  const params = [{ name: 'pick', select: { type: 'point', fields: ['side'] }, bind: 'legend' }];
  const vega = { ...points, params, encoding: { ...encoding, color: { field: 'side' } } };
  const { view, told, press } = await openView(() =>
    RichContent.dashboard([vega, chartJs].map((spec) => RichContent.chart(spec))),
  );
  await view.getByRole('group', { name: 'Chart' }).first().focus();
  await press('ArrowDown', 'ArrowDown', 'Enter');
  await told('Model context').toContain('side: ["odd"]');
  const said = () => view.getByRole('status').last().innerText();
  await view.getByRole('group', { name: 'Chart' }).last().press('End');
  expect(await said()).toBe('n, d, 4');
  // With its one series hidden, the legend's entry is the last stop.
  await press('Home', 'Enter');
  await expect.poll(() => press('End').then(said)).toBe('Legend: n');
});

test('a long tooltip stays inside a narrow frame', async () => {
  const tooltip = [{ field: 'note', title: SAMPLES.long }];
  const data = { values: [{ x: 1, y: 1, note: SAMPLES.long }] };
  const spec = { data, mark: 'circle', encoding: { ...encoding, tooltip }, height: 120 };
  const { view } = await openView(() => RichContent.chart(spec), { width: 360 });
  await view.locator('.mark-symbol path').hover();
  const margins = await view.locator('#vg-tooltip-element.visible').evaluate((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return [left, top, innerWidth - right, innerHeight - bottom];
  });
  expect(Math.min(...margins)).toBeGreaterThan(-1);
});

test('a time axis takes timestamps as its domain', async () => {
  const x = { field: 'at', type: 'temporal', scale: { domain: [1.5e12, 1.7e12] } };
  const spec = { data: { values: [{ at: 1.6e12 }] }, mark: 'circle', width: 200, encoding: { x } };
  const { view } = await openView(() => RichContent.chart(spec));
  expect(await view.locator('.mark-symbol path').getAttribute('transform')).toMatch(/^translate\(100,/);
});

test('a broken chart shows its error, and the rest of the dashboard draws', async () => {
  const broken = [
    { mark: 'nonsense' },
    {},
    { ...points, transform: [{ calculate: 'datum.a.b.c', as: 'z' }] },
    { type: 'nonsense', data: chartJs.data },
  ];
  const { view } = await openView(() =>
    RichContent.dashboard([...broken, points].map((spec) => RichContent.chart(spec))),
  );
  expect(await view.getByRole('alert').allInnerTexts()).toEqual(
    Array(4).fill(expect.stringContaining('This chart could not be drawn')),
  );
  expect(await view.locator('.mark-symbol path').count()).toBe(11);
});

test('both engines share a palette, and follow the theme as it changes', async () => {
  const { page, view } = await openView(() =>
    RichContent.dashboard([RichContent.chart(points), RichContent.chart(chartJs)]),
  );
  const colors = async () => [
    await view.locator('.mark-symbol path').first().getAttribute('fill'),
    await view.locator('canvas').evaluate((canvas) => {
      const pixel = canvas.getContext('2d').getImageData(canvas.width * 0.88, canvas.height / 2, 1, 1).data;
      return `#${[...pixel.slice(0, 3)].map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
    }),
  ];
  expect(await colors()).toEqual(['#0072b2', '#0072b2']);
  await page.getByLabel('Theme').selectOption('dark');
  await settled(page, view);
  await expect.poll(colors).toEqual(['#56b4e9', '#56b4e9']);
});

test('a table loads no chart engine, and a chart only its own', async () => {
  const engines = async (content) =>
    (await openView(() => content)).view
      .locator('main')
      .evaluate(() => Object.keys(window).filter((key) => key.startsWith('vitrine_')));
  expect([await engines(RichContent.table(values)), await engines(RichContent.chart(points))]).toEqual([
    [],
    ['vitrine_vega'],
  ]);
});

test("a mark's link opens through the host", async () => {
  const { view, told } = await openView(() =>
    RichContent.chart({ ...points, mark: { type: 'circle', href: 'https://example.org/' }, params: [] }),
  );
  await view.locator('.mark-symbol path').nth(5).click();
  await told('Link').toBe('https://example.org/');
});

test('markup stays text in tooltips, whatever the field is called, and in Chart.js', async () => {
  const { markup } = SAMPLES;
  const tooltip = ['image', 'title'].map((field) => ({ field, title: field }));
  const vega = {
    data: { values: [{ x: 1, y: 1, image: markup, title: markup }] },
    mark: 'circle',
    encoding: { ...encoding, tooltip },
  };
  const other = {
    type: 'bar',
    data: { labels: [markup], datasets: [{ label: markup, data: [1] }] },
    options: { onClick: markup, plugins: { title: { display: true, text: markup } } },
  };
  const { view } = await openView(() => RichContent.dashboard([RichContent.chart(vega), RichContent.chart(other)]));
  await view.locator('canvas').click();
  await view.locator('.mark-symbol path').hover();
  await expect
    .poll(() => view.locator('#vg-tooltip-element td').allInnerTexts())
    .toEqual(['image', markup, 'title', markup]);
  expect(await view.locator('img').count()).toBe(0);
});
