import { type CallToolResult, Client } from '@modelcontextprotocol/client';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/client/stdio';
import { InMemoryTransport, McpServer } from '@modelcontextprotocol/server';
import type { RichContent, Vitrine } from '../src/index.ts';
import { modelText } from '../src/preview/api.ts';
import { library } from './built.ts';
import { check } from './measure.ts';

/** Calls a tool through the official client, and gives what the model gets. */
export type Call = (name: string, args?: Record<string, unknown>, signal?: AbortSignal) => Promise<string>;

export async function caller(vitrine: Vitrine): Promise<Call> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'bench', version: '1' });
  await Promise.all([
    vitrine.attach(new McpServer({ name: 'bench', version: '1' })).connect(far),
    client.connect(near),
  ]);
  return callsOf(client);
}

export function callsOf(client: Client): Call {
  return async (name, args, signal) => {
    const result = await client.callTool({ name, arguments: args }, { signal });
    check(!result.isError, modelText(result));
    return modelText(result);
  };
}

/** The text of a result's `content`, without any `structuredContent`. */
export function textOf({ content }: CallToolResult): string {
  return modelText({ content });
}

/** Starts Node with these arguments, as a stdio server. */
export async function clientOf(args: string[], options?: Partial<StdioServerParameters>): Promise<Client> {
  const client = new Client({ name: 'bench', version: '1' }, { versionNegotiation: { mode: 'legacy' } });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, ...options }));
  await client.listTools();
  return client;
}

/** A server whose tool `table` holds its table anew each time, with no answer kept from before. */
export function serveTable(make: () => RichContent | Promise<RichContent>, timeZone: string): Promise<Call> {
  const vitrine = new library.Vitrine({ timeZone, store: library.memoryStore({ maxBytes: 150 * 2 ** 20 }) });
  vitrine.registerTool('table', {}, make);
  return caller(vitrine);
}
