import {
  Client,
  ProtocolError,
  StreamableHTTPClientTransport,
  type VersionNegotiationMode,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { messageOf } from '../base/text.ts';
import { APPS, type Forward, type Method } from '../preview/api.ts';
import type { Target } from '../proxy/link.ts';

export interface Upstream {
  name: string;
  /** Starts the server again if it has stopped. */
  forward: Forward;
  close(): Promise<void>;
}

const START_TIMEOUT_MS = 30_000;
/** In effect none: the person can cancel. */
const CALL_TIMEOUT_MS = 24 * 60 * 60 * 1000;
const KEPT_STDERR_LENGTH = 4_000;
const EMPTY_LISTS: Partial<Record<Method, string>> = {
  'tools/list': 'tools',
  'resources/list': 'resources',
  'resources/templates/list': 'resourceTemplates',
};

/** A stdio server's stderr is passed through to ours. */
export async function connectUpstream(target: Target, declaresApps: boolean): Promise<Upstream> {
  let stderr = '';

  async function attempt(mode: VersionNegotiationMode): Promise<Client> {
    const client = new Client(
      { name: 'mcp-vitrine', version: '1' },
      { capabilities: declaresApps ? APPS : {}, versionNegotiation: { mode } },
    );
    const transport =
      'url' in target
        ? new StreamableHTTPClientTransport(target.url, { requestInit: { headers: target.headers } })
        : new StdioClientTransport({ ...target, env: process.env as Record<string, string>, stderr: 'pipe' });
    stderr = '';
    if (transport instanceof StdioClientTransport) {
      transport.stderr?.on('data', (chunk: Buffer) => {
        process.stderr.write(chunk);
        stderr = (stderr + chunk).slice(-KEPT_STDERR_LENGTH);
      });
    }
    await client.connect(transport, { timeout: START_TIMEOUT_MS }).catch(async (error: unknown) => {
      await client.close();
      throw error;
    });
    return client;
  }

  // Probing for the era would start a stdio server twice, so the newer one is tried only if the older is refused.
  const connect = (): Promise<Client> =>
    attempt('url' in target ? 'auto' : 'legacy').catch((error: unknown) =>
      error instanceof ProtocolError && !('url' in target) ? attempt({ pin: '2026-07-28' }) : Promise.reject(error),
    );
  const withStderr = (lead: string): Error => new Error(stderr ? `${lead} Its stderr ends:\n${stderr}` : lead);

  let client = await connect().catch((error: unknown) => {
    throw new Error(startFailure(target, error));
  });
  let restart: Promise<Client> | undefined;

  return {
    name: client.getServerVersion()?.name ?? 'MCP server',
    async forward(method, params, signal) {
      if (!client.transport) {
        restart ??= connect().finally(() => {
          restart = undefined;
        });
        client = await restart.catch((error: unknown) => Promise.reject(withStderr(startFailure(target, error))));
      }
      const asked = client;
      return asked
        .request({ method, params: { ...params } }, { signal, timeout: CALL_TIMEOUT_MS })
        .catch((error: unknown) => {
          const key = EMPTY_LISTS[method];
          if (key && error instanceof ProtocolError && error.code === -32601) return { [key]: [] } as never;
          throw asked.transport ? error : withStderr('The server stopped.');
        });
    },
    close: () => client.close(),
  };
}

function startFailure(target: Target, error: unknown): string {
  const cause = messageOf((error as Error).cause ?? error);
  if ('url' in target) return `Could not connect to ${target.url}: ${cause}`;
  if ((error as NodeJS.ErrnoException).code === 'ENOENT') return `The command "${target.command}" was not found.`;
  return `The server "${[target.command, ...target.args].join(' ')}" did not start: ${cause}.`;
}
