// Serves a `Vitrine` on a server of the second SDK.
import {
  type McpServer,
  PerRequestHTTPServerTransport,
  type RegisteredTool,
  type ServerContext,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import { APPS } from '../protocol/apps.ts';
import { catchAll } from './catch-all.ts';
import { Connection } from './connection.ts';
import type { Core } from './core.ts';
import { type TakesMiddleware, useResources } from './middleware.ts';
import { withoutMarkArgument } from './rich-tool.ts';
import type { Tool } from './tool.ts';

/** A strict host draws views only if the server declares MCP Apps too. */
export const CAPABILITIES: { resources: Record<string, boolean>; completions: Record<string, never> } & typeof APPS = {
  resources: { subscribe: true, listChanged: true },
  completions: {},
  ...APPS,
};

/** Gives a function that serves `core` on a server of SDK v2. */
export function attacher(core: Core): (server: McpServer) => void {
  const registerCatchAll = catchAll(core.resources);
  return (server) => {
    if (typeof server?.server?.use !== 'function') {
      throw new TypeError(
        'attach needs an McpServer of @modelcontextprotocol/server 2.5 or later. ' +
          'For @modelcontextprotocol/sdk 1.x, use attachV1 from mcp-vitrine/sdk-v1.',
      );
    }
    if (server.isConnected()) throw new Error('attach must come before the server connects.');
    core.changes.serving = true;
    const theirsFirst = server.server.getCapabilities().resources !== undefined;
    registerCatchAll(server);
    server.server.registerCapabilities(CAPABILITIES);
    const connection = new Connection(server.server, core.changes.bus, core.resources.catalog, isLasting);
    // Installed last, it runs innermost, so the author's own middleware sees every request and all of our answers.
    connection.onFirstConnect = () => {
      useResources(server.server, core.resources, connection, { theirsFirst, hasCatchAll: true });
      (server.server as TakesMiddleware).use('tools/call', withoutMarkArgument);
    };
    connection.onToolsChanged = toolMirror(core, server);
    connection.onToolsChanged();
  };
}

/** Whether a transport is known to outlive a request. Over HTTP that shows only at `initialize`, by a session. */
export function isLasting(transport: object): boolean {
  return !('handleRequest' in transport || transport instanceof PerRequestHTTPServerTransport);
}

/** Gives a function that brings the server's tools in line with the core's. */
function toolMirror(core: Core, server: McpServer): () => void {
  const mirrored = new Map<Tool['config'], [name: string, RegisteredTool]>();
  return () => {
    for (const [config, [name, registered]] of mirrored) {
      if (core.tools.get(name)?.config !== config && mirrored.delete(config)) registered.remove();
    }
    for (const tool of core.tools.values())
      if (!mirrored.has(tool.config)) mirrored.set(tool.config, [tool.name, register(tool, server)]);
  };
}

function register(tool: Tool, server: McpServer): RegisteredTool {
  const call = (args: unknown, ctx: ServerContext): unknown =>
    tool.call(args, ctx, { capabilities: server.server.getClientCapabilities(), outputSchema });
  const callback = tool.config.inputSchema ? call : (ctx: ServerContext) => call(undefined, ctx);
  const registered = server.registerTool(tool.name, tool.config as never, callback as never);
  const { outputSchema } = registered;
  // The tool sends what the schema gives back, and a schema that converts values would refuse its own output.
  if (outputSchema) registered.outputSchema = describingOnly(outputSchema);
  return registered;
}

function describingOnly(schema: StandardSchemaWithJSON): StandardSchemaWithJSON {
  const standard = Object.create(schema['~standard'], { validate: { value: (value: unknown) => ({ value }) } });
  return Object.create(schema, { '~standard': { value: standard } });
}
