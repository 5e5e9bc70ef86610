import { McpServer as McpServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { Vitrine } from 'mcp-vitrine';
import { redisBus, redisStore } from 'mcp-vitrine/redis';
import { attachV1 } from 'mcp-vitrine/sdk-v1';
import { createClient } from 'redis';

// #region redis
const redis = await createClient({ url: process.env.REDIS_URL }).on('error', console.error).connect();
const vitrine = new Vitrine({ store: redisStore(redis), bus: redisBus(redis) });
// #endregion

// #region http
const makeServer = () => vitrine.attach(new McpServer({ name: 'studio', version: '1.0.0' }));
const handler = createMcpHandler(makeServer, { bus: vitrine.bus });
// #endregion
await handler.close();

// #region v1
const server = attachV1(vitrine, new McpServerV1({ name: 'studio', version: '1.0.0' }));
// #endregion
await server.close();
