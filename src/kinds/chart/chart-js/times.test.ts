// Chart.js takes its data in several shapes, and each gives the same typed values as the others.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { drawnRows, rootOf } from '../../../../test/support/content.ts';

const BERLIN = { timeZone: 'Europe/Berlin' };
const said = (spec) => rootOf(RichContent.chart(spec), BERLIN).summarize(2_000);
const drawn = (spec) => drawnRows(RichContent.chart(spec), BERLIN);
const inTime = (type, { labels, data }, options) => ({
  type,
  data: { ...(labels && { labels }), datasets: [{ label: 'n', data }] },
  options: { scales: { x: { type: 'time' } }, ...options },
});

const LINES = {
  'labels and values': (one, other) => inTime('line', { labels: [one, other], data: [1, 2] }),
  points: (...times) => inTime('line', { data: times.map((x, at) => ({ x, y: at + 1 })) }),
  'values by their times': (one, other) => inTime('line', { data: { [one]: 1, [other]: 2 } }),
};
const SPANS = {
  'bars that are pairs': (...ends) => inTime('bar', { labels: ['job'], data: [ends] }, { indexAxis: 'y' }),
  'bars that are points': (...ends) => inTime('bar', { data: [{ x: ends, y: 'job' }] }, { indexAxis: 'y' }),
  'bars by their names': (...ends) => inTime('bar', { data: { job: ends } }, { indexAxis: 'y' }),
};
const INSTANTS = ['2024-07-01T10:00:00Z', '2024-07-01T22:30:00Z'];
const [FROM, TO] = ['2024-07-01T12:00:00+02:00', '2024-07-02T00:30:00+02:00'];

test.each(Object.keys(LINES))("a line of %s is in the result's zone", async (shape) => {
  expect(await drawn(LINES[shape](...INSTANTS))).toEqual([
    ['n', FROM, 1],
    ['n', TO, 2],
  ]);
});

test.each(Object.keys(SPANS))("%s start and end at times of the result's zone", async (shape) => {
  const spec = SPANS[shape](...INSTANTS);
  expect(await drawn(spec)).toEqual([['n', 'job', [FROM, TO]]]);
  expect(await said(spec)).toContain(`lowest ${FROM} (job), highest ${TO} (job)`);
  expect(await said(SPANS[shape]('2024-01-01', '2024-02-15'))).toContain('lowest 2024-01-01 (job), highest 2024-02-15');
});

test.each(Object.entries({ ...LINES, ...SPANS }))(
  '%s say when they are in the hour that comes twice',
  async (_, of) => {
    expect(await said(of('2024-10-26T23:30:00Z', '2024-10-27T01:30:00Z'))).toContain('went back on 2024-10-27');
    expect(await said(of('2024-10-26T23:30:00Z', '2024-10-27T02:30:00Z'))).not.toContain('went back');
    expect(await said(of('2024-10-27T01:30:00', '2024-10-27T02:30:00'))).not.toContain('went back');
  },
);

test.each([[[['$1,000', '$2,500']]], [[{ x: 'a', y: ['$1,000', '$2,500'] }]], [{ a: ['$1,000', '$2,500'] }]])(
  'the ends of a bar in %j are read as amounts',
  async (data) => {
    const spec = { type: 'bar', data: { labels: ['a'], datasets: [{ label: 'n', data }] } };
    expect(await drawn(spec)).toEqual([['n', 'a', [1000, 2500]]]);
  },
);

test.each([
  ['2020', '2021', ['2020-01-01', '2021-01-01']],
  ['2024-03', '2024-04', ['2024-03-01', '2024-04-01']],
  ['25/03/2024', '01/04/2024', ['2024-03-25', '2024-04-01']],
])('%s and %s are the same days in every shape', async (one, other, days) => {
  for (const of of Object.values(LINES)) expect((await drawn(of(one, other))).map(([, day]) => day)).toEqual(days);
});
