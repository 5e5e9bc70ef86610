// Five popular servers, unchanged and with their default settings. Each is given only the workspace.
import { join } from 'node:path';
import type { Client } from '@modelcontextprotocol/client';
import { clientOf } from '../serve.ts';
import { PACKAGES, type Workspace } from './workspace.ts';

export type ServerName = 'files' | 'memory' | 'git' | 'postgres' | 'excel';
export type Clients = Record<ServerName, Client>;

const CLI = new URL('../../dist/cli.js', import.meta.url).pathname;

/** With a store, each server is behind a proxy of its own, and the proxies share that store. */
export async function startServers({ folder, postgres }: Workspace, store?: string): Promise<Clients> {
  const proxy = store ? [CLI, 'proxy', '--store', store, '--', process.execPath] : [];
  const start = (script: string, args: string[] = [], env: Record<string, string> = {}): Promise<Client> =>
    clientOf([...proxy, join(PACKAGES, script), ...args], {
      cwd: folder,
      env: { HOME: folder, TZ: 'UTC', ...env },
      stderr: 'ignore',
    });
  return {
    files: await start('@modelcontextprotocol/server-filesystem/dist/index.js', [folder]),
    memory: await start('@modelcontextprotocol/server-memory/dist/index.js', [], {
      MEMORY_FILE_PATH: join(folder, 'memory.jsonl'),
    }),
    git: await start('@cyanheads/git-mcp-server/dist/index.js', [], {
      MCP_TRANSPORT_TYPE: 'stdio',
      GIT_BASE_DIR: folder,
      LOGS_DIR: join(folder, 'git-logs'),
      OTEL_ENABLED: 'false',
    }),
    postgres: await start('@modelcontextprotocol/server-postgres/dist/index.js', [postgres.url]),
    excel: await start('@negokaz/excel-mcp-server/dist/launcher.js'),
  };
}
