import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import {
  createMcpHandler,
  InMemoryTransport,
  McpServer,
  ResourceTemplate,
  UriTemplate,
} from '@modelcontextprotocol/server';
import { library, peers, type Served } from './built.ts';
import { check, duration, interleaved, printTable, ratio, timed } from './measure.ts';

const info = { name: 'bench', version: '1.0.0' };

function onSdk(make: () => McpServer): Served {
  const handler = createMcpHandler(make);
  return { connect: (transport) => make().connect(transport as never), fetch: (request) => handler.fetch(request) };
}

/** Does no work, which leaves the cost of the SDK's own dispatch to a template. */
class IdleTemplate extends UriTemplate {
  override match(): { id: string } {
    return { id: '42' };
  }
}

const SERVERS: Record<string, (templates: string[]) => Served> = {
  bare: () =>
    onSdk(() => {
      const server = new McpServer(info);
      server.server.registerCapabilities({ resources: {} });
      server.server.setRequestHandler('resources/read', ({ params: { uri } }) => ({
        contents: [{ uri, mimeType: 'text/plain', text: '42' }],
      }));
      return server;
    }),
  'mcp-vitrine'(templates) {
    const vitrine = new library.Vitrine();
    for (const template of templates)
      vitrine.template(template, template, '', ({ vars }) => library.text(vars.get('id'))).add();
    return onSdk(() => vitrine.attach(new McpServer(info)));
  },
  'Dispatch alone'() {
    const template = new ResourceTemplate(new IdleTemplate('x://{id}'), { list: undefined });
    return onSdk(() => {
      const server = new McpServer(info);
      server.registerResource('idle', template, {}, (uri) => ({ contents: [{ uri: uri.href, text: '42' }] }));
      return server;
    });
  },
  registerResource(templates) {
    const parsed = templates.map((template) => new ResourceTemplate(template, { list: undefined }));
    return onSdk(() => {
      const server = new McpServer(info);
      for (const [index, template] of parsed.entries()) {
        server.registerResource(`t${index}`, template, {}, (uri, { id }) => ({
          contents: [{ uri: uri.href, text: String(id) }],
        }));
      }
      return server;
    });
  },
  fastmcp: peers.fastmcp,
  tmcp: peers.tmcp,
};

async function clientOf({ connect, fetch }: Served, perRequest: boolean): Promise<Client | undefined> {
  const client = new Client(info, { versionNegotiation: { mode: perRequest ? 'auto' : 'legacy' } });
  if (!perRequest) {
    const [near, far] = InMemoryTransport.createLinkedPair();
    await Promise.all([connect(far), client.connect(near)]);
    return client;
  }
  if (!fetch) return undefined;
  const direct = (url: string | URL, init?: RequestInit): Promise<Response> =>
    fetch(new Request(url, init)) as Promise<Response>;
  await client.connect(new StreamableHTTPClientTransport(new URL('http://localhost/mcp'), { fetch: direct }));
  return client;
}

export async function reads(): Promise<void> {
  const rows: string[][] = [];
  for (const perRequest of [false, true]) {
    for (const size of [1, 100, 10_000]) {
      const templates = Array.from({ length: size }, (_, index) => `x://{tenant}/kind${index}/{id}`);
      const request = { method: 'resources/read', params: { uri: `x://acme/kind${size - 1}/42` } } as const;
      const samplers: Record<string, () => Promise<number>> = {};
      const clients: Client[] = [];
      for (const [name, serve] of Object.entries(SERVERS)) {
        const client = await clientOf(serve(templates), perRequest);
        if (!client) continue;
        check(JSON.stringify(await client.request(request)).includes('"text":"42"'), name);
        clients.push(client);
        samplers[name] = timed(() => client.request(request), 40);
        await timed(() => client.request(request), 500)();
      }
      const { bare = NaN, ...others } = await interleaved(samplers, 41);
      const cell = (name: string): string => {
        const ms = others[name];
        return ms === undefined ? 'no fetch handler' : ratio(ms, bare, name === 'mcp-vitrine' ? 1.2 : Infinity);
      };
      rows.push([
        perRequest ? 'Per request' : 'Long-lived',
        size.toLocaleString('en'),
        duration(bare),
        ...Object.keys(SERVERS).slice(1).map(cell),
      ]);
      await Promise.all(clients.map((client) => client.close()));
    }
  }
  printTable('Reads', ['Connection', 'Templates', ...Object.keys(SERVERS)], rows);
}
