// The other libraries, each set up as its own docs show.
import { HttpTransport } from '@tmcp/transport-http';
import { tableFromArrays, tableToIPC } from '@uwdata/flechette';
import { desc, from, op } from 'arquero';
import { FastMCP } from 'fastmcp';
import { McpServer } from 'tmcp';
import { inferSchema, initParser } from 'udsv';
import parseTemplate from 'uri-templates';

const ignore = () => {};

export function fastmcp(templates) {
  const logger = { debug: ignore, error: console.error, info: ignore, log: ignore, warn: ignore };
  const server = new FastMCP({ name: 'bench', version: '1.0.0', logger, ping: { enabled: false } });
  const names = [{ name: 'tenant' }, { name: 'id' }];
  server.addResourceTemplates(
    templates.map((uriTemplate) => ({
      uriTemplate,
      name: uriTemplate,
      arguments: names,
      load: async ({ id }) => ({ text: id }),
    })),
  );
  return { connect: (transport) => server.connect(transport) };
}

export function tmcp(templates) {
  const server = new McpServer(
    { name: 'bench', version: '1.0.0', description: '' },
    { capabilities: { resources: {} } },
  );
  for (const uri of templates)
    server.template({ name: uri, description: '', uri }, (uri, { id }) => ({ contents: [{ uri, text: id }] }));
  const http = new HttpTransport(server, { path: '/mcp' });
  return {
    fetch: (request) => http.respond(request),
    async connect(transport) {
      transport.onmessage = async (message) => {
        const reply = await server.receive(message);
        if (reply) await transport.send(reply);
      };
      await transport.start();
    },
  };
}

export function udsv(text) {
  const schema = inferSchema(text);
  const columns = initParser(schema).typedCols(text);
  return Object.fromEntries(schema.cols.map(({ name }, index) => [name, columns[index]]));
}

export function arrow(columns) {
  return tableToIPC(tableFromArrays(columns), { format: 'stream' });
}

export function uriTemplates(template) {
  const parsed = parseTemplate(template);
  return (uri) => parsed.fromUri(uri);
}

export function arquero(flights) {
  const table = from(flights.map((flight) => ({ ...flight, date: Date.parse(flight.date) })));
  const page = (answer, limit = 20) => [answer.numRows(), answer.objects({ limit })];
  const late = { late: op.mean('delay'), flights: op.count() };
  return {
    'Top ten': () => page(table.orderby(desc('delay')), 10),
    Filter: () => page(table.filter((row) => row.origin === 'SFO' && row.delay > 60)),
    'Filter by number': () => page(table.filter((row) => row.delay > 60)),
    Group: () => page(table.groupby('origin').rollup(late).orderby(desc('late'))),
    'Group by month': () =>
      page(table.groupby({ month: (row) => op.utcyear(row.date) * 12 + op.utcmonth(row.date) }).rollup(late)),
    'Median by group': () =>
      page(
        table
          .groupby('origin')
          .rollup({ late: op.median('delay') })
          .orderby('origin'),
      ),
  };
}
