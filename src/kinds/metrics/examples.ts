// Examples for the shared test suite and the demo. The first is the picture in the manual.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';

function farm(): RichContent {
  // #region docs
  return RichContent.metrics([
    { label: 'Frames done', value: 1284, max: 2000, delta: 96, format: { useGrouping: true } },
    { label: 'Time a frame', value: 42.5, unit: 's', delta: -3.1 },
    { label: 'Peak memory', value: 11.2, unit: 'GB' },
    { label: 'Queue', value: 'Idle' },
  ]);
  // #endregion
}

export const examples: Example[] = [
  {
    name: 'farm',
    content: farm,
    says: ['- Frames done: 1284 of 2000 (64%)', '- Time a frame: 42.5 s (change: -3.1)'],
    shows: ['1,284', '+96'],
  },
  { name: 'empty', content: () => RichContent.metrics([]), says: ['0 items'], shows: ['no metrics'] },
  ...textExamples((text) =>
    RichContent.metrics([
      { label: text, value: 1234567890.5, unit: 'B', delta: 0 },
      { label: 'Plain', value: text, unit: text, delta: text },
    ]),
  ),
];
