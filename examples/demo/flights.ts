import { skillSuccessWithTable, type Vitrine } from 'mcp-vitrine';
import { readFlights } from './data.ts';

function clock(hours: number): string {
  return new Date(Math.round(hours * 60) * 60_000).toISOString().slice(11, 16);
}

export function addFlights(vitrine: Vitrine): void {
  vitrine.registerTool('flights', { description: '200,000 U.S. flights and their delays' }, () =>
    skillSuccessWithTable(
      'U.S. domestic flights',
      ['Departs', 'Distance (mi)', 'Delay (min)'],
      readFlights().map(({ time, distance, delay }) => [clock(time), distance, delay]),
      { source: 'U.S. Bureau of Transportation Statistics' },
    ),
  );
}
