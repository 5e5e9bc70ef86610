// Examples for the shared test suite and the demo. The first is the picture in the manual.
import { RichContent } from 'mcp-vitrine';
import { examples as charts } from '../chart/examples.ts';
import { type Example, textExamples } from '../example.ts';
import { examples as figures } from '../metrics/examples.ts';
import { examples as trees } from '../tree/examples.ts';

async function overview(): Promise<RichContent> {
  const first = ([example]: Example[]): RichContent | Promise<RichContent> => (example as Example).content();
  const [metrics, chart, tree] = [await first(figures), await first(charts), await first(trees)];
  // #region docs
  return RichContent.dashboard([metrics, chart.withSpan(2), tree], { title: 'Kitchen, take 3', columns: 3 });
  // #endregion
}

export const examples: Example[] = [
  {
    name: 'overview',
    content: overview,
    says: ['3 parts', 'Part 1: Chart "Render time by layer"'],
    shows: ['1,284', 'Smoke', 'Teapot'],
  },
  { name: 'empty', content: () => RichContent.dashboard([]), says: ['0 parts'], shows: ['no parts'] },
  ...textExamples((title) =>
    RichContent.dashboard(
      [RichContent.markdown('One'), RichContent.dashboard([RichContent.markdown('Two')], { title })],
      { title },
    ),
  ),
];
