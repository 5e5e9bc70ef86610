// A dashboard whose parts share one table, and so filter one another.
import { attachRichContent, RichContent, skillSuccess, type Vitrine } from 'mcp-vitrine';
import { z } from 'zod';
import { pathOf } from './data.ts';

const FLIGHTS = { aggregate: 'count', title: 'Flights' };
const MEAN_DELAY = { aggregate: 'mean', field: 'delay', title: 'Minutes' };

function chart(title: string, mark: string, x: object, y: object): RichContent {
  return RichContent.chart({ title, height: 120, mark, encoding: { x: { ...x, title: null }, y } });
}

function dashboardOf(flights: RichContent): RichContent {
  const whole = { maximumFractionDigits: 0 };
  const tenths = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  return RichContent.dashboard(
    [
      RichContent.metrics([
        { label: 'Flights', value: { op: 'count' } },
        { label: 'Mean delay', value: { op: 'mean', column: 'delay' }, unit: 'min', format: tenths },
        { label: 'Longest delay', value: { op: 'max', column: 'delay' }, unit: 'min', format: whole },
        { label: 'Mean distance', value: { op: 'mean', column: 'distance' }, unit: 'mi', format: whole },
      ]),
      chart('Flights by distance in miles', 'bar', { field: 'distance', bin: { step: 100 } }, FLIGHTS),
      chart('Mean delay by day', 'line', { field: 'date', timeUnit: 'yearmonthdate' }, MEAN_DELAY),
      chart('Flights by hour', 'bar', { field: 'date', timeUnit: 'hours', type: 'ordinal' }, FLIGHTS),
      chart('Mean delay by weekday', 'bar', { field: 'date', timeUnit: 'day', type: 'ordinal' }, MEAN_DELAY),
      flights,
    ],
    { data: flights, filters: ['origin', 'destination', 'date', 'delay'] },
  );
}

export function addFlightDashboard(vitrine: Vitrine): void {
  vitrine.registerTool(
    'flight_dashboard',
    {
      description: 'U.S. flights of 2001, as figures, charts and a table that filter one another',
      inputSchema: z.object({
        all: z.boolean().default(false).describe('3,000,000 flights in place of 20,000. They take seconds to read.'),
      }),
      annotations: { readOnlyHint: true },
    },
    async ({ all }) => {
      const flights = await RichContent.fromFile(pathOf(all ? 'flights-3m.parquet' : 'flights-20k.json'));
      const result = skillSuccess('U.S. domestic flights', { source: 'U.S. Bureau of Transportation Statistics' });
      return attachRichContent(result, dashboardOf(flights));
    },
  );
}
