import { randomUUID } from 'node:crypto';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { listen } from '../support/connect.ts';

export const CONFORMANCE = new URL(
  './outside/node_modules/@modelcontextprotocol/conformance/dist/index.js',
  import.meta.url,
).pathname;

export function pythonWithMcp() {
  if (!process.env.MCP_PYTHON)
    throw new Error('Set MCP_PYTHON to the path of a Python that has version 1 of the package mcp.');
  return process.env.MCP_PYTHON;
}

/** The outside tools need Node 22: this one if it will do, else the one that NODE22 names. */
export function node22() {
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath;
  if (!process.env.NODE22)
    throw new Error('These tests need Node 22 or later. Run them with it, or set NODE22 to its path.');
  return process.env.NODE22;
}

/** Serves 2025 clients with a session for each, and gives the address. */
export function serveSessions(makeServer) {
  const sessions = new Map();
  return listen(async (request, response) => {
    let transport = sessions.get(request.headers['mcp-session-id']);
    if (!transport) {
      transport = new NodeStreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => sessions.set(id, transport),
      });
      await makeServer().connect(transport);
    }
    await transport.handleRequest(request, response);
  });
}
