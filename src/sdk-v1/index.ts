// Serves a `Vitrine` on a server of the first SDK.
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { CAPABILITIES, isLasting } from '../server/attach.ts';
import { Connection } from '../server/connection.ts';
import { coreOf } from '../server/core.ts';
import { useResources } from '../server/middleware.ts';
import type { Vitrine } from '../server/vitrine.ts';
import { useTools } from './tools.ts';
import { withMiddleware } from './use.ts';

/** As `vitrine.attach`, for an `McpServer` of @modelcontextprotocol/sdk 1.x. Returns the server. */
export function attachV1<Server extends McpServer>(vitrine: Vitrine, server: Server): Server {
  const core = coreOf(vitrine);
  const { server: peer } = server;
  if (!peer || 'use' in peer) throw new TypeError('attachV1 needs an McpServer of @modelcontextprotocol/sdk 1.x.');
  if (server.isConnected()) throw new Error('attachV1 must come before the server connects.');
  core.changes.serving = true;
  const shim = withMiddleware(peer);
  const connection = new Connection(peer, core.changes.bus, core.resources.catalog, isLasting);
  peer.registerCapabilities(CAPABILITIES);
  useResources(shim, core.resources, connection, { theirsFirst: true, hasCatchAll: false });
  useTools(shim, core.tools, () => peer.getClientCapabilities());
  connection.onToolsChanged = () => {
    if (server.isConnected()) peer.sendToolListChanged().catch(core.report);
    else if (core.tools.size > 0) peer.registerCapabilities({ tools: { listChanged: true } });
  };
  return server;
}
