// A host page on @mcp-ui/client, with the v1 SDK client that it takes.
import { AppRenderer } from '@mcp-ui/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';

const asked = new URLSearchParams(location.search);
const toolName = asked.get('tool');
const client = new Client({ name: 'mcp-ui', version: '1' });
await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', location.href)));
const toolResult = await client.callTool({ name: toolName, arguments: {} });
const sandbox = { url: new URL(asked.get('sandbox')) };
createRoot(document.querySelector('div')).render(
  createElement(AppRenderer, { client, toolName, toolInput: {}, toolResult, sandbox }),
);
