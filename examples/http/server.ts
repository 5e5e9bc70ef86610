// A Streamable HTTP server with bearer tokens, in which each result belongs to the user who made it.
// TOKENS holds `token=user` pairs, separated by commas. With REDIS_URL, any number of these can share the work.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  type AuthInfo,
  createMcpHandler,
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  McpServer,
  OAuthError,
  OAuthErrorCode,
  requireBearerAuth,
} from '@modelcontextprotocol/server';
import { RichContent, skillSuccess, text, Vitrine } from 'mcp-vitrine';
import { redisBus, redisStore } from 'mcp-vitrine/redis';
import { createClient } from 'redis';
import { z } from 'zod';

const { TOKENS = '', REDIS_URL, PORT = '3000' } = process.env;
const users = new Map(TOKENS.split(',').map((pair) => pair.split('=') as [string, string]));

/** Stands in for checking a token with your identity provider. */
async function verifyAccessToken(token: string): Promise<AuthInfo> {
  const user = users.get(token);
  if (!user) throw new OAuthError(OAuthErrorCode.InvalidToken, 'Unknown token');
  return { token, clientId: 'example', scopes: [], expiresAt: Date.now() / 1000 + 60, extra: { user } };
}

const redis = REDIS_URL ? await createClient({ url: REDIS_URL }).on('error', console.error).connect() : undefined;
const bus = redis && redisBus(redis);
await bus?.ready;

const vitrine = new Vitrine({
  // #region principal
  principal: (ctx) => ctx.http?.authInfo?.extra?.user as string,
  // #endregion
  store: redis && redisStore(redis),
  bus,
});

vitrine.resource('clock://now', 'clock', 'The time', () => text(new Date().toISOString())).add();

vitrine.registerTool('tick', { description: 'Tells subscribers that the clock has changed' }, () => {
  vitrine.notifyUpdated('clock://now');
  return skillSuccess('Ticked.');
});

vitrine.registerTool(
  'squares',
  { description: 'A table of squares', inputSchema: z.object({ count: z.int().min(1).max(100_000) }) },
  ({ count }) =>
    RichContent.table(
      ['Number', 'Square'],
      Array.from({ length: count }, (_, number) => [number, number * number]),
    ),
);

const authenticate = requireBearerAuth({ verifier: { verifyAccessToken } });
const mcp = createMcpHandler(() => vitrine.attach(new McpServer({ name: 'squares', version: '1.0.0' })), {
  bus: vitrine.bus,
});

async function fetch(request: Request): Promise<Response> {
  const authInfo = hostHeaderValidationResponse(request, localhostAllowedHostnames()) ?? (await authenticate(request));
  return authInfo instanceof Response ? authInfo : mcp.fetch(request, { authInfo });
}

const server = createServer(toNodeHandler({ fetch })).listen(Number(PORT), '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`);
});
