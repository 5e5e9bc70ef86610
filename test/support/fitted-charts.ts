// Lays a chart out as a person would see it, with no browser.
import { RichContent } from 'mcp-vitrine';
import { PLAIN_LOOK } from '../../src/kinds/chart/look.ts';
import { runFitted } from '../../src/kinds/chart/vega/fit.ts';
import { marksIn, rootOf as sceneOf } from '../../src/kinds/chart/vega/scene.ts';
import { many, rootOf } from './content.ts';

export const COUNT = { aggregate: 'count' };
/** How many times to repeat a few records, so that a chart gets them whole, or pooled. */
export const COPIES = [1, 3_000];

export const repeated = (records, copies) => many(copies, () => records).flat();

export async function fitted(spec) {
  const { spec: prepared, notes = [] } = (await rootOf(RichContent.chart(spec)).view(Infinity)).view;
  const { view } = await runFitted(prepared, { look: PLAIN_LOOK, locale: 'en-US', width: 700 });
  const itemsOf = (wanted) => marksIn(sceneOf(view)).flatMap(({ role, items }) => (role === wanted ? items : []));
  return {
    notes,
    items: itemsOf('mark'),
    domain: (scale) => view.scale(scale).domain(),
    texts: (role) => itemsOf(role).map(({ text }) => [text].flat().join(' ')),
  };
}
