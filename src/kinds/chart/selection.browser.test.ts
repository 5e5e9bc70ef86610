import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView } from '../../../test/support/browser.ts';
import { DAYS, SALES, specOf, sum } from '../../../test/support/charts.ts';

const ACTIONS = [{ label: 'Use', tool: 'use' }];
const bars = specOf('bar', SALES, { x: 'quarter', y: sum('sales') });
const line = specOf('line', DAYS, { x: 'day', y: 'rank' });
const chartJs = { type: 'bar', data: { labels: ['a', 'b', 'c', 'd'], datasets: [{ label: 'n', data: [1, 2, 3, 4] }] } };
const selecting = (spec, select, more) => ({ ...spec, params: [{ name: 'pick', select, ...more }] });

/** Adds `given()`, which presses the action's button and gives the selection that its tool got. */
async function open(spec, { around = (chart) => chart, ...options } = {}) {
  const calls = [];
  const use = ({ selection }) => {
    calls.push(selection);
    return 'Used.';
  };
  const opened = await openView(() => around(RichContent.chart(spec)).withActions(ACTIONS), {
    tools: { use },
    ...options,
  });
  const given = async () => {
    calls.length = 0;
    await opened.button('Use').click();
    await expect.poll(() => calls.length).toBe(1);
    return calls[0];
  };
  const frame = opened.view.getByRole('group', { name: 'Chart' });
  return { ...opened, given, frame, marks: opened.view.locator('.role-mark[class*=marks] > path') };
}

async function drag({ page, frame }, from, to) {
  const { x, y, width } = await frame.boundingBox();
  await page.mouse.move(x + width * from, y + 60);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + 60, { steps: 4 });
  await page.mouse.up();
}

test("a click picks a mark of a plain chart, and a dashboard's action gets it with its records", async () => {
  const { marks, told, given } = await open(bars, { around: (chart) => RichContent.dashboard([chart]) });
  await marks.nth(1).click();
  await told('Model context').toContain('selected 1 mark in the chart:\n- {"quarter":"Q2","sum of sales":80}');
  expect(await given()).toEqual([
    { $readable: {}, $marks: [{ quarter: 'Q2', 'sum of sales': 80 }], $records: SALES.slice(3, 6) },
  ]);
});

test.each([
  ['Vega-Lite', bars, { quarter: 'Q3', 'sum of sales': 60 }],
  ['Chart.js', chartJs, { series: 'n', label: 'd', value: 4 }],
])('Enter picks a mark in %s, and a button still takes the next click', async (_, spec, mark) => {
  const { frame, press, told, given, sees } = await open(spec);
  await frame.focus();
  await press('End', 'Enter');
  await sees('Enter chooses');
  await told('Model context').toContain('1 mark');
  expect((await given())[0].$marks).toEqual([mark]);
});

test('a picked bar of a Chart.js Gantt chart has its ends as times, and its record as it was given', async () => {
  const data = [
    { y: 'Plan', x: ['2024-01-08', '2024-01-20'] },
    { y: 'Build', x: ['2024-01-15', '2024-03-01'] },
  ];
  const options = { indexAxis: 'y', scales: { x: { type: 'time' } } };
  const { frame, press, told, given } = await open({
    type: 'bar',
    data: { datasets: [{ label: 'n', data }] },
    options,
  });
  await frame.focus();
  await press('End', 'Enter');
  await told('Model context').toContain('"value":["2024-01-15","2024-03-01"]');
  expect(await given()).toMatchObject([{ $marks: [{ label: 'Build', value: data[1].x }], $records: [data[1]] }]);
});

test('a dragged range of days has readable ends, and the records between them', async () => {
  const opened = await open(line, { browser: { timezoneId: 'America/Los_Angeles' } });
  await drag(opened, 0.3, 0.6);
  await opened.told('Model context').toMatch(/day: from 2024-01-\d\d to 2024-02-\d\d\n/);
  const [{ day, $readable, $records }] = await opened.given();
  expect($records).toEqual(DAYS.filter((each) => Date.parse(each.day) >= day.from && Date.parse(each.day) <= day.to));
  expect($readable.day).toEqual({ from: $records[0].day, to: $records.at(-1).day });
});

test('a drag that ends on a bar selects the months that it covers', async () => {
  const opened = await open(specOf('bar', DAYS, { x: { field: 'day', timeUnit: 'yearmonth' }, y: sum('n') }));
  await drag(opened, 0.3, 0.9);
  await opened.told('Model context').toContain('2 marks in the chart:\n- yearmonth_day: from 2024-02 to 2024-03');
  expect((await opened.given())[0].$records).toHaveLength(60);
});

test('a month with no year is given as the month that the records are in', async () => {
  const months = specOf('bar', DAYS, { x: { field: 'day', timeUnit: 'month' }, y: sum('n') });
  const { marks, told, given } = await open(selecting(months, { type: 'point', encodings: ['x'] }));
  await marks.nth(1).click();
  await told('Model context').toContain('February');
  const [{ month_day, $records }] = await given();
  expect([month_day.map((time) => new Date(time).toISOString()), $records.length]).toEqual([
    ['2024-02-01T00:00:00.000Z'],
    29,
  ]);
});

test('two marks read as two, with all their digits', async () => {
  const values = [
    { a: 1234567.89, b: 'x' },
    { a: 2, b: 'y' },
    { a: 2, b: 'x' },
  ];
  const spec = selecting(specOf('circle', values, { x: 'a', y: 'b' }), { type: 'point', fields: ['a', 'b'] });
  const { marks, told, given } = await open(spec);
  await marks.nth(0).click();
  await marks.nth(1).click({ modifiers: ['Shift'] });
  await told('Model context').toBe(
    'The person selected 2 marks in the chart:\n- {"a":1234567.89,"b":"x"}\n- {"a":2,"b":"y"}',
  );
  expect(await given()).toMatchObject([{ a: [1234567.89, 2], b: ['x', 'y'], $records: values.slice(0, 2) }]);
});

test('records come as the author wrote them', async () => {
  const values = [{ name: 'a', 'price.usd': '$1,200.50', at: '2024-01-01T02:00:00Z' }];
  const { marks, told, given } = await open(specOf('circle', values, { x: 'at', y: 'price.usd' }), {
    vitrine: { timeZone: 'Asia/Tokyo' },
  });
  await marks.first().click();
  await told('Model context').toContain('{"at":"2024-01-01T11:00:00+09:00","price.usd":1200.5}');
  expect((await given())[0].$records).toEqual(values);
});

test("the keyboard moves an author's brush along both axes", async () => {
  const values = many(21, (x) => ({ x, y: x }));
  const { frame, press, told } = await open(selecting(specOf('point', values, { x: 'x', y: 'y' }), 'interval'));
  await frame.focus();
  await press('ArrowRight', 'Shift+ArrowRight');
  await told('Model context').toContain('x: from 0 to 2\n- y: from 0 to 20');
  await press('PageDown');
  await told('Model context').toContain('y: from 19 to 20');
});

test.each([
  [
    'Vega-Lite',
    specOf(
      'line',
      many(11, (x) => ({ x, y: x })),
      { x: 'x', y: 'y' },
    ),
    /from [12]\S* to [78]/,
  ],
  ['Chart.js', chartJs, /from b to c/],
])('a finger drags a whole range in %s', async (_, spec, range) => {
  const { page, frame, told } = await open(spec, { browser: { hasTouch: true } });
  const { x, y, width } = await frame.boundingBox();
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...fractions) =>
    session.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: fractions.map((at) => ({ x: x + width * at, y: y + 60 })),
    });
  await touch('touchStart', 0.2);
  for (const step of many(12, (index) => 0.25 + index * 0.05)) await touch('touchMove', step);
  await touch('touchEnd');
  await told('Model context').toMatch(range);
});

test.each([
  ['a picked mark', bars, ['End', 'Enter']],
  ["an author's selection", selecting(bars, 'point'), ['End', 'Enter']],
  ['a selection by field', selecting(bars, { type: 'point', fields: ['quarter'] }), ['End', 'Enter']],
  ['a range', line, ['ArrowRight', 'ArrowRight']],
  ['a Chart.js mark', chartJs, ['End', 'Enter']],
  ['a Chart.js range', chartJs, ['ArrowRight']],
])('%s outlasts a change of theme and fullscreen', async (_, spec, keys) => {
  const { page, frame, press, told, given, button } = await open(spec);
  await frame.focus();
  await press(...keys);
  await told('Model context').toContain('The person selected');
  const before = await given();
  await page.getByLabel('Theme').selectOption('dark');
  await button('Fullscreen').click();
  await expect.poll(() => frame.locator('svg, canvas').evaluate((drawn) => drawn.clientWidth)).toBeGreaterThan(800);
  expect([before[0].$marks.length > 0, await given()]).toEqual([true, before]);
});

test('an initial selection is reported', async () => {
  const { told, given } = await open(
    selecting(bars, { type: 'point', fields: ['quarter'] }, { value: [{ quarter: 'Q3' }] }),
  );
  await told('Model context').toContain('quarter: ["Q3"]');
  expect((await given())[0].$records).toEqual(SALES.slice(6));
});

test('a mark that stands for records which the view does not have says so', async () => {
  const values = many(6_000, (index) => SALES[index % 9]);
  const { marks, told, given } = await open({ ...bars, data: { values } });
  await marks.first().click();
  await told('Model context').toContain('"sum of sales":90045');
  expect(await given()).toMatchObject([
    { $records: [], $incomplete: expect.stringContaining('does not have the records') },
  ]);
});
