// A server that knows nothing of this library, for the README's picture. Its one tool gives a million rows as CSV.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { flightsDatabase } from '../bench/flights.ts';

serveStdio(() => {
  const server = new McpServer({ name: 'flights', version: '1.0.0' });
  server.registerTool('export_flights', { description: 'U.S. flights as CSV' }, async () => {
    const rows = await (await flightsDatabase(1_000_000)).runAndReadAll(
      "select concat_ws(',', strftime(date, '%Y-%m-%d %H:%M'), origin, destination, distance, delay) from flights",
    );
    const text = `date,origin,destination,distance,delay\n${rows.getColumns()[0]?.join('\n')}`;
    return { content: [{ type: 'text', text }] };
  });
  return server;
});
