import { McpServer } from '@modelcontextprotocol/server';
import { RichContentKind, Vitrine } from 'mcp-vitrine';
import { duckdbEngine } from 'mcp-vitrine/duckdb';
import { z } from 'zod';
import { examplesOf } from '../../src/kinds/example.ts';
import { addFlightDashboard } from './flight-dashboard.ts';
import { addFlights } from './flights.ts';
import { addJobs } from './jobs.ts';
import { addPenguins } from './penguins.ts';
import { addTasks } from './tasks.ts';
import { addWeather } from './weather.ts';

const vitrine = new Vitrine({ sql: duckdbEngine() });
addWeather(vitrine);
addPenguins(vitrine);
addFlightDashboard(vitrine);
addFlights(vitrine);
addJobs(vitrine);
addTasks(vitrine);

vitrine.registerTool(
  'show_kind',
  {
    description: 'An example of any kind of rich content',
    inputSchema: z.object({
      kind: z.enum(RichContentKind).default('gallery'),
      example: z.string().optional().describe('Such as empty, long, cjk or rtl. Default: the first.'),
    }),
  },
  async ({ kind, example }) => {
    const examples = await examplesOf(kind);
    const found = examples.find(({ name }) => !example || name === example);
    if (!found) throw new Error(`The examples of ${kind} are ${examples.map(({ name }) => name).join(', ')}.`);
    return found.content();
  },
);

export function demoServer(): McpServer {
  return vitrine.attach(new McpServer({ name: 'vitrine-demo', version: '1.0.0' }));
}
