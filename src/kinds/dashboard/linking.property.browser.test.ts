// Random clicks and drags in a linked dashboard, with every mark and metric judged by DuckDB after each of them.
import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { expect, onTestFinished, test } from 'vitest';
import { openView } from '../../../test/support/browser.ts';
import { startDuckdb } from '../../../test/support/engines/duckdb.ts';
import { HEADERS, randomRows } from '../../../test/support/judge.ts';
import { chartsOf } from '../../../test/support/linked-charts.ts';
import { rounds } from '../../../test/support/thorough.ts';

const of = (aggregate) => ({ field: 'amount', aggregate });
const find = (mark, pattern) => mark[Object.keys(mark).find((key) => pattern.test(key))];
/** Where Vega has a mark's figure, whether or not its records were pooled. */
const FIGURE = /^(__count|(sum|mean|max|median)_(amount|\$\d))$/;
const date = (mark, pattern) => new Date(find(mark, pattern));

/** Each has the SQL of its key, a way to read that key from a mark, and the SQL of its figure. */
const CHARTS = [
  {
    spec: { mark: 'bar', encoding: { x: { field: 'amount', bin: { step: 1_000 } }, y: { aggregate: 'count' } } },
    // The last bin also has the value at which it stops.
    key: 'case when amount is not null then least(floor(amount / 1000) * 1000, 8000) end',
    keyOf: (mark) => find(mark, /^bin_.*amount$/),
    figure: 'count(*)',
    drags: 'range',
  },
  {
    spec: { mark: 'bar', encoding: { y: { field: 'name', sort: '-x' }, x: of('sum') } },
    key: 'name',
    keyOf: ({ name }) => name,
    figure: 'sum(amount)',
    hasEmptyGroup: true,
  },
  {
    spec: { mark: 'bar', encoding: { x: { field: 'instant', timeUnit: 'hours' }, y: of('mean') } },
    key: 'hour(local)',
    keyOf: (mark) => date(mark, /^hours_instant$/).getUTCHours(),
    figure: 'avg(amount)',
    drags: 'values',
  },
  {
    spec: {
      mark: 'bar',
      encoding: { x: { field: 'instant', timeUnit: 'yearmonthdate', type: 'ordinal' }, y: of('max') },
      transform: [{ filter: { field: 'instant', gte: '2024-10-01' } }],
    },
    key: "case when local >= '2024-10-01' then strftime(local, '%Y-%m-%d') end",
    keyOf: (mark) =>
      date(mark, /^yearmonthdate_instant$/)
        .toISOString()
        .slice(0, 10),
    figure: 'max(amount)',
    drags: 'range',
  },
  {
    spec: { mark: 'bar', encoding: { x: { field: 'day', timeUnit: 'day' }, y: of('median') } },
    key: 'dayofweek(day)',
    keyOf: (mark) => date(mark, /^day_day$/).getUTCDay(),
    figure: 'median(amount)',
    drags: 'values',
  },
  {
    spec: { mark: 'arc', encoding: { color: { field: 'done' }, theta: { aggregate: 'count' } } },
    key: 'done',
    keyOf: ({ done }) => done,
    figure: 'count(*)',
    hasEmptyGroup: true,
  },
];

const METRICS = [
  ['count(*)', { op: 'count' }],
  ['sum(amount)', { op: 'sum', column: 'amount' }],
  ['sum(amount) / nullif(count(name), 0)', { op: 'sum', column: 'amount', per: { op: 'count', column: 'name' } }],
  ['count(distinct name)', { op: 'distinct', column: 'name' }],
];
const FORMAT = { minimumFractionDigits: 3, maximumFractionDigits: 3, useGrouping: false };

const literal = (value) => (typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value));
const close = (figure) => expect.closeTo(Number(figure), 5);

const gesture = fc.record({
  chart: fc.nat(CHARTS.length - 1),
  how: fc.constantFrom('click', 'clicks', 'drag', 'drag', 'clear'),
  marks: fc.tuple(fc.nat(), fc.nat()),
});

test.each([
  ['the page', 250, 'Australia/Lord_Howe'],
  ['the server', 6_000, 'America/Los_Angeles'],
  ['a database', 6_000, 'Europe/Berlin'],
])('rows in %s give the figures that DuckDB gives', { timeout: 240_000 }, async (home, length, timeZone) => {
  const rows = randomRows(length, length);
  const engine = await startDuckdb();
  onTestFinished(engine.stop);
  await engine.exec(`create table t (id int, amount double, name varchar, day date, clock timestamp, instant timestamptz, done boolean);
    insert into t values ${rows.map((row) => `(${row.map(literal)})`)};
    create view judged as select *, timezone('${timeZone}', instant) as local from t`);
  let shop: { table(statement: object): RichContent };
  const make = () => {
    const data = home === 'a database' ? shop.table({ sql: 'select * from t' }) : RichContent.table(HEADERS, rows);
    const metrics = RichContent.metrics(METRICS.map(([label, value]) => ({ label, value, format: FORMAT })));
    return RichContent.dashboard([metrics, ...CHARTS.map(({ spec }) => RichContent.chart(spec))], { data });
  };
  const opened = await openView(make, {
    host: home === 'the page' ? 'no-proxy' : 'standard',
    width: 900,
    vitrine: { timeZone },
    browser: { viewport: { width: 1500, height: 1800 }, timezoneId: 'Asia/Kathmandu' },
    prepare: (vitrine) => (shop = vitrine.source('shop', sqlSource({ dialect: 'duckdb', run: engine.run }))),
  });
  const charts = chartsOf(opened);
  const conditions = CHARTS.map(() => 'true');
  const besides = (own) =>
    conditions.map((condition, index) => (index === own ? 'true' : `(${condition})`)).join(' and ');

  async function judge() {
    await charts.rested();
    for (const [index, { key, keyOf, figure, hasEmptyGroup }] of CHARTS.entries()) {
      const expected = await engine.plainRun(
        `select ${key} as key, ${figure} as figure, bool_or(${conditions[index]}) as picked from judged
         where ${besides(index)} group by 1 having figure is not null ${hasEmptyGroup ? '' : 'and key is not null'}`,
      );
      const byKey = (entries) => Object.fromEntries(entries);
      const drawn = async () =>
        byKey((await charts.marks(index)).map((mark) => [keyOf(mark), [find(mark, FIGURE), !mark.isFaded]]));
      await expect
        .poll(drawn, { timeout: 8_000, message: `chart ${index} where ${conditions.join(' and ')}` })
        .toEqual(byKey(expected.map((row) => [row.key, [close(row.figure), row.picked === true]])));
    }
    const [figures] = await engine.plainRun(`select ${METRICS.map(([sql]) => sql)} from judged where ${besides()}`);
    const texts = await opened.view.locator('.metric-value').allInnerTexts();
    expect(texts.map((text) => (/\d/.test(text) ? Number(text.replace('−', '-')) : null))).toEqual(
      Object.values(figures).map((figure) => (figure === null ? null : expect.closeTo(Number(figure), 2))),
    );
  }

  await judge();
  let picks = 0;
  for (const { chart, how, marks: places } of fc.sample(gesture, { seed: length + home.length, numRuns: rounds(50) })) {
    const { key, keyOf, drags } = CHARTS[chart];
    await charts.frame(chart).press('Escape');
    conditions[chart] = 'true';
    const marks = await charts.marks(chart);
    const [first, second] = places.map((place) => place % marks.length);
    if (how !== 'clear' && marks.length > 0) {
      const keys = [first, second].map((at) => keyOf(marks[at]));
      const among = (values) => values.map((value) => `${key} is not distinct from ${literal(value)}`).join(' or ');
      const [least, most] = keys.toSorted((one, other) => (one < other ? -1 : 1)).map(literal);
      const between = `${key} between ${least} and ${most}`;
      picks++;
      if (how === 'drag' && drags) {
        await charts.untilReady(chart);
        await charts.dragOver(chart, first, second);
        conditions[chart] = between;
        await judge();
        await opened.page.mouse.up();
      } else {
        await charts.click(chart, first);
        const adds = how === 'clicks' && first !== second;
        if (adds) await charts.click(chart, second, true);
        conditions[chart] = adds && drags === 'range' ? between : among(adds ? keys : [keys[0]]);
      }
    }
    await judge();
  }
  expect(picks).toBeGreaterThan(3);
});
