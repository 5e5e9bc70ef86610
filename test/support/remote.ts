// A remote server whose every reply a test can choose.
import { json } from 'node:stream/consumers';
import { listen } from './connect.ts';

/**
 * `replies` has a function for a method, or for `GET`, `DELETE` or `answer`, and may be changed later. Unless they say
 * otherwise, it is a server of 2025 with sessions and no stream. `forget` ends its sessions.
 */
export async function fakeRemote(replies = {}) {
  const seen = [];
  const sessions = new Set();
  let greetings = 0;
  const usual = {
    initialize({ response, result, params }) {
      const session = `s${++greetings}`;
      sessions.add(session);
      response.setHeader('mcp-session-id', session);
      const capabilities = { tools: {}, resources: { subscribe: true } };
      result({ protocolVersion: params.protocolVersion, capabilities, serverInfo: { name: 'fake', version: '1' } });
    },
    'server/discover': ({ status }) => status(400),
    'tools/call': ({ result }) => result({ content: [] }),
    GET: ({ status }) => status(405),
  };
  const url = await listen(async (request, response) => {
    const { headers } = request;
    const message = request.method === 'POST' ? await json(request).catch(() => ({})) : {};
    const method = request.method === 'POST' ? (message.method ?? 'answer') : request.method;
    const written = (fields) => JSON.stringify({ jsonrpc: '2.0', id: message.id, ...fields });
    const send = (type, body, status = 200) => response.writeHead(status, { 'content-type': type }).end(body);
    const exchange = {
      ...message,
      message,
      method,
      headers,
      response,
      send,
      at: Date.now(),
      status: (status, more = {}) => response.writeHead(status, more).end(),
      result: (result) => send('application/json', written({ result })),
      error: (code, text, status) => send('application/json', written({ error: { code, message: text } }), status),
      /** Writes an event, or any text, to a stream that stays open. */
      event(fields, before = '') {
        if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
        response.write(`${before}data: ${fields ? written(fields) : ''}\n\n`);
      },
    };
    seen.push(exchange);
    if (headers['mcp-session-id'] && !sessions.has(headers['mcp-session-id'])) return exchange.status(404);
    const reply = replies[method] ?? usual[method];
    if (reply) reply(exchange);
    else if (message.method && 'id' in message) exchange.result({});
    else exchange.status(202);
  });
  const forget = () => sessions.clear();
  return { url, replies, seen, forget, all: (method) => seen.filter((each) => each.method === method) };
}

/** Its tools `json` and `stream`, and its stream of notifications, are silent for so long. */
export function slowRemote(ms) {
  const late = { content: [{ type: 'text', text: 'At last' }] };
  return fakeRemote({
    'tools/list': ({ result }) =>
      result({ tools: ['json', 'stream'].map((name) => ({ name, inputSchema: { type: 'object' } })) }),
    'tools/call'({ params, result, event }) {
      if (params.name === 'stream') event();
      setTimeout(() => (params.name === 'stream' ? event({ result: late }) : result(late)), ms);
    },
    GET({ event }) {
      event();
      setTimeout(() => event({ method: 'notifications/resources/list_changed' }), ms);
    },
  });
}
