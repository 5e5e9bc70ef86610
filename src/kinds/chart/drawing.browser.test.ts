import { decode } from 'fast-png';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView, saved } from '../../../test/support/browser.ts';
import { DAYS, SALES, specOf, sum } from '../../../test/support/charts.ts';

const open = (spec, options) => openView(() => RichContent.chart(spec), options);
const labelsOf = (view) =>
  view
    .locator('.role-mark > [aria-label]')
    .evaluateAll((marks) => marks.map((mark) => mark.getAttribute('aria-label')));
const names = many(8, (index) => `Department number ${index}`);
const chartJs = {
  type: 'bar',
  data: { labels: names, datasets: [{ label: 'n', data: many(8, (index) => index + 1) }] },
};

test('bars with no types stand on the axis, with level names', async () => {
  const { view } = await open(
    specOf(
      'bar',
      [
        { name: 'a', seconds: 10 },
        { name: 'b', seconds: 40 },
      ],
      { x: 'name', y: 'seconds' },
    ),
  );
  const [short, tall] = await view
    .locator('.mark-rect path')
    .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().toJSON()));
  expect([short.bottom, short.height * 4]).toEqual([expect.closeTo(tall.bottom), expect.closeTo(tall.height)]);
  expect(await view.getByText('a', { exact: true }).getAttribute('transform')).not.toContain('rotate');
});

test.each([
  ['America/Los_Angeles', 'en-US'],
  ['Pacific/Auckland', 'en-NZ'],
])('a person in %s sees the same days and totals', async (timezoneId, locale) => {
  const monthly = (field) =>
    specOf('bar', DAYS, { x: { field, timeUnit: 'yearmonth', title: 'x' }, y: { ...sum('n'), title: 'y' } });
  const first = specOf('point', DAYS.slice(0, 1), { x: 'day' });
  const timeScale = {
    type: 'line',
    data: { labels: ['2024-01-01', '2024-01-03'], datasets: [{ data: [1, 2] }] },
    options: { scales: { x: { type: 'time', time: { unit: 'day' } } } },
  };
  const opened = await openView(
    () => RichContent.dashboard([first, monthly('day'), monthly('at')].map((spec) => RichContent.chart(spec))),
    { browser: { timezoneId, locale }, vitrine: { timeZone: 'America/New_York' } },
  );
  expect(await labelsOf(opened.view)).toEqual([
    locale === 'en-US' ? 'Day: Jan 1, 2024' : 'Day: 1 Jan 2024',
    ...['Jan 2024; y: 31', 'Feb 2024; y: 29', 'Mar 2024; y: 31'].map((text) => `x: ${text}`),
    ...['Dec 2023; y: 1', 'Jan 2024; y: 31', 'Feb 2024; y: 29', 'Mar 2024; y: 30'].map((text) => `x: ${text}`),
  ]);
  await opened.sees('Times are in America/New_York.');
  const svg = await saved(await open(timeScale, { browser: { timezoneId, locale } }), 'SVG');
  const days = [1, 2, 3].map((day) => (locale === 'en-US' ? `Jan ${day}` : `${day} Jan`));
  expect(String(svg).match(/(?<=>)[^<]*(Jan|De[cz])[^<]*/g)).toEqual(days);
});

test('labelled bars draw a field with a dot, name an empty group, and follow the locale', async () => {
  const values = [
    { kind: 'a', 'a.b': 1200.5 },
    { kind: '', 'a.b': 7 },
  ];
  const { mark, ...shared } = specOf('bar', values, { y: 'kind', x: sum('a.b') });
  const layer = [{ mark }, { mark: 'text', encoding: { text: sum('a.b') } }];
  const { text } = await open({ ...shared, layer }, { browser: { locale: 'de-DE' } });
  expect((await text()).split('\n')).toEqual(expect.arrayContaining(['1.000', '(empty)', '1200,5']));
});

test('a misspelt field is named under the chart', async () => {
  const { view } = await open(specOf('bar', SALES, { x: 'quater', y: 'sales' }));
  expect(await view.getByRole('alert').innerText()).toContain(
    'no field "quater". It has "quarter", "region", "sales".',
  );
});

test.each([360, 720])('panels and legends fit a frame of %i px', async (width) => {
  const teams = DAYS.map((record, index) => ({ ...record, team: `A team with a long name, number ${index % 3}` }));
  const line = (channels) => specOf('line', teams, { x: 'day', y: 'rank', color: 'team', ...channels });
  const specs = [
    line(),
    specOf(
      'bar',
      many(5, (n) => ({ n, name: `Posters ${n}`, kind: 'a' })),
      { x: 'name', y: 'n', color: 'kind' },
    ),
    line({ column: 'team' }),
    { hconcat: [line(), line()] },
    { ...line(), width: 900 },
    specOf('arc', teams, { theta: 'n', color: 'team' }),
  ];
  const { view } = await openView(
    () =>
      RichContent.dashboard(
        specs.map((spec) => RichContent.chart(spec)),
        { columns: 2 },
      ),
    { width },
  );
  const overhangs = await view.locator('.chart-frame').evaluateAll((frames) =>
    frames.map((frame) => {
      const { right, bottom } = frame.getBoundingClientRect();
      const boxes = [...frame.querySelectorAll('svg, .role-legend')].map((each) => each.getBoundingClientRect());
      return Math.max(...boxes.flatMap((box) => [box.right - right, box.bottom - bottom]));
    }),
  );
  expect(overhangs.map((overhang) => overhang <= 1)).toEqual(specs.map(() => true));
});

test.each([360, 720])('Chart.js names every category at %i px', async (width) => {
  const svg = String(await saved(await open(chartJs, { width }), 'SVG'));
  // A name may take several lines.
  expect(svg.replace(/(<[^>]*>)+/g, ' ').match(/Department number \d/g)).toEqual(names);
});

test('ten slices have ten colours in both engines, even with only a border colour set', async () => {
  const values = many(10, (index) => ({ name: `s${index}`, n: 1 }));
  const { view } = await open(specOf('arc', values, { theta: 'n', color: 'name' }));
  const fills = await view.locator('.mark-arc path').evaluateAll((arcs) => arcs.map((arc) => arc.getAttribute('fill')));
  expect(new Set(fills).size).toBe(10);
  const pie = { type: 'pie', data: { datasets: [{ data: values.map(({ n }) => n), borderColor: '#333' }] } };
  const svg = String(await saved(await open(pie), 'SVG'));
  for (const fill of fills) expect(svg).toContain(fill);
});

test.each([
  ['Vega-Lite', specOf('bar', SALES, { x: 'quarter', y: 'sales' }), /Q1\s+135\s+Q2\s+80\s+Q3\s+60/, 'Q2'],
  ['Chart.js', chartJs, /n\s+Department number 0\s+1/, 'number 1'],
])('a %s chart shows its data, and is saved as PNG and SVG', async (_, spec, rows, label) => {
  const opened = await open(spec);
  await opened.fromMenu('Show data');
  await expect.poll(opened.text).toMatch(rows);
  const { width, data } = decode(await saved(opened, 'PNG'));
  expect([width > 600, data[3], new Set(data).size > 20]).toEqual([true, 255, true]);
  expect(String(await saved(opened, 'SVG'))).toMatch(new RegExp(`^<svg[^]*>${label}<`));
});
