// Connects the official client to a `Vitrine` inside one process, for an author's tests.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { type AuthInfo, createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { ANY, BOOLEAN, checkOptions, OBJECT, type OptionTypes, STRING, STRINGS } from '../base/options.ts';
import { APPS } from '../protocol/apps.ts';
import { coreOf } from '../server/core.ts';
import type { Vitrine } from '../server/vitrine.ts';

const INFO = { name: 'mcp-vitrine-testing', version: '1' };

export interface TestOptions {
  /** Who asks, as your token verifier would say. By default nobody is signed in. */
  auth?: Partial<AuthInfo> | undefined;
  /** With false, the client draws no MCP Apps. */
  apps?: boolean | undefined;
}

const AUTH: OptionTypes<AuthInfo> = {
  token: STRING,
  clientId: STRING,
  scopes: STRINGS,
  expiresAt: ANY,
  resource: ANY,
  resourceMetadataUrl: ANY,
  extra: OBJECT,
};

/**
 * Gives `use` the official client. Its requests are handed straight to the SDK's HTTP handler: no port is opened, and
 * yet every message goes through JSON, and scopes are checked.
 */
export async function withClient<Value>(
  vitrine: Vitrine,
  options: TestOptions,
  use: (client: Client) => Promise<Value>,
): Promise<Value> {
  checkOptions('options of a test call', options, { auth: OBJECT, apps: BOOLEAN });
  const { auth, apps = true } = options;
  // A verifier may give more than the SDK names.
  checkOptions('auth of a test call', auth, AUTH, { open: true });
  const { bus } = coreOf(vitrine).changes;
  const handler = createMcpHandler(() => vitrine.attach(new McpServer(INFO)), { bus });
  const { clientId = INFO.name } = auth ?? {};
  // With no subject a user is known by the token, and two clients never have the same one.
  const asker = auth && { authInfo: { token: clientId, clientId, scopes: [], ...auth } };
  const fetch = (url: string | URL, init?: RequestInit): Promise<Response> =>
    handler.fetch(new Request(url, init), asker);
  const client = new Client(INFO, { capabilities: apps ? APPS : {}, versionNegotiation: { mode: 'auto' } });
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL('http://localhost/mcp'), { fetch }));
    return await use(client);
  } finally {
    await Promise.all([client.close(), handler.close()]);
  }
}
