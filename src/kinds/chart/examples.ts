// Charts for the manual, the demo and the tests that every kind goes through.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';

function renderTimes(): RichContent {
  // #region docs
  return RichContent.chart({
    title: 'Render time by layer',
    data: {
      values: [
        { layer: 'Characters', seconds: 41 },
        { layer: 'Set', seconds: 27 },
        { layer: 'Smoke', seconds: 63 },
        { layer: 'Sky', seconds: 4 },
      ],
    },
    mark: 'bar',
    encoding: {
      y: { field: 'layer', type: 'nominal', sort: '-x', title: null },
      x: { field: 'seconds', type: 'quantitative' },
    },
  });
  // #endregion
}

const inlineCsv = {
  data: {
    values:
      '\ufeffday,farm,frames\r\n2026-01-05,North,12\r\n2026-01-06,North,30\r\n2026-01-07,North,22\r\n2026-01-05,South,18\r\n2026-01-06,South,9\r\n2026-01-07,South,14\r\n\r\n',
    format: { type: 'csv' },
  },
  mark: { type: 'line', point: true },
  encoding: {
    x: { field: 'day', type: 'temporal', scale: { type: 'utc' }, axis: { tickCount: 3 } },
    y: { field: 'frames', type: 'quantitative' },
    color: { field: 'farm', type: 'nominal' },
  },
};

const timeScale = {
  type: 'line',
  data: {
    datasets: [
      { label: 'North', data: [12, 30, 22].map((y, day) => ({ x: `2026-01-0${day + 5}`, y })) },
      { label: 'South', data: [18, 9, 14].map((y, day) => ({ x: `2026-01-0${day + 5}`, y })) },
    ],
  },
  options: {
    scales: { x: { type: 'time', time: { unit: 'day' } } },
    plugins: { title: { display: true, text: 'Frames a day' } },
  },
};

const bars = (text: string, values: object[]): object => ({
  title: text,
  description: text,
  data: { values },
  params: [
    {
      name: 'level',
      value: 1,
      bind: { input: 'range', min: 0, max: 1, name: text, onfocus: "console.error('ran')", autofocus: true },
    },
  ],
  mark: { type: 'bar', opacity: { expr: 'level' }, href: "javascript:console.error('ran')" },
  encoding: {
    y: { field: 'name', type: 'nominal', title: null },
    x: { aggregate: 'sum', field: 'amount', title: text },
    color: { field: 'name' },
  },
});

export const examples: Example[] = [
  {
    name: 'render-times',
    content: renderTimes,
    says: ['bar marks', 'lowest 4 (Sky), highest 63 (Smoke)'],
    shows: ['Render time by layer', 'Smoke'],
  },
  {
    name: 'csv',
    content: () => RichContent.chart(inlineCsv),
    says: ['2026-01-05 to 2026-01-07', 'highest 30 (2026-01-06, North)'],
    shows: ['South'],
  },
  {
    name: 'chart-js',
    content: () => RichContent.chart(timeScale),
    says: ['Chart "Frames a day": line, 2 series', 'lowest 9 (2026-01-06)'],
    shows: [],
  },
  {
    name: 'empty',
    content: () => RichContent.chart(bars('Nothing yet', [])),
    says: ['0 bar marks'],
    shows: ['Nothing yet', 'This chart has no data.'],
  },
  ...textExamples((text) =>
    RichContent.chart(
      bars(text, [
        { name: text, amount: 2 },
        { name: 'Plain', amount: 3 },
      ]),
    ),
  ),
];
