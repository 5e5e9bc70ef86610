// Shows our dashboard of the flights in the real preview.
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/server';
import { previewOf, settled, show } from '../../scripts/stage.ts';
import type { RichContent, Vitrine } from '../../src/index.ts';
import type { Forward } from '../../src/preview/api.ts';
import { library } from '../built.ts';
import { type Network, type Side, STEPS } from './side.ts';

const SELECTORS = { charts: '.chart-frame', bars: '.role-mark > path', figures: '.metric-value' };

const ALONG_X = [
  { field: 'distance', bin: { step: STEPS.distance } },
  { field: 'delay', bin: { step: STEPS.delay } },
  { field: 'date', timeUnit: 'yearmonthdate', type: 'temporal' },
  { field: 'date', timeUnit: 'hours', type: 'ordinal' },
];

function dashboardOf(data: RichContent): RichContent {
  const { RichContent } = library;
  const format = { maximumFractionDigits: 3 };
  const metrics = RichContent.metrics([
    { label: 'Flights', value: { op: 'count' }, format },
    { label: 'Mean delay', value: { op: 'mean', column: 'delay' }, format },
    { label: 'Miles', value: { op: 'sum', column: 'distance' }, format },
  ]);
  const charts = ALONG_X.map((x) => RichContent.chart({ mark: 'bar', encoding: { x, y: { aggregate: 'count' } } }));
  return RichContent.dashboard([metrics, ...charts, data], { data });
}

/** `tableIn` gives the table of flights, and may add a source to the server for it. */
export async function ourSide(
  tableIn: (vitrine: Vitrine) => RichContent | Promise<RichContent>,
  network: Network,
): Promise<Side> {
  const vitrine = new library.Vitrine({ timeZone: 'UTC' });
  const table = await tableIn(vitrine);
  vitrine.registerTool('dashboard', {}, () => dashboardOf(table));
  const delaying = (forward: Forward): Forward =>
    (async (method, params, signal) => {
      if (network.delayMs > 0) await sleep(network.delayMs);
      return forward(method, params, signal);
    }) as Forward;
  const preview = await previewOf(vitrine.attach(new McpServer({ name: 'bench', version: '1' })), delaying);
  return {
    selectors: SELECTORS,
    async open(page) {
      const view = await show(page, preview.url, 'dashboard', { width: 1_000 });
      await view.getByRole('gridcell').first().waitFor();
      await settled(page, view);
      return view;
    },
    close: () => preview.close(),
  };
}
