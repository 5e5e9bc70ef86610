// An MCP server that needs OAuth, its authorization server, and a person at a browser, all on loopback.
import { createHash, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { expect } from 'vitest';
import { listen } from './connect.ts';
import { scratchFolder } from './scratch.ts';

/** Every token, code and secret starts with this. */
export const SECRET = 'hush';
const newSecret = () => `${SECRET}-${randomUUID()}`;

function reply(response, status, body, headers) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/**
 * It is strict: a redirect URI must match to the port, and a refresh token that is used twice ends every sign-in.
 * A test may set `metadata`, `redirect` (parameters for the callback), `withheld` (a scope), and `onToken`, which
 * answers in the token endpoint's place.
 */
export async function authorizationServer() {
  const [codes, access, refresh, spent] = [new Map(), new Map(), new Map(), new Set()];
  const issuer = {
    clients: new Map(),
    /** What was asked, in order: 'register', 'authorize', 'authorization_code' or 'refresh_token'. */
    asked: [],
    /** The headers and body of every request. */
    heard: '',
    grantOf: (token) => access.get(token),
    expire: () => access.clear(),
    revoke: () => [access, refresh].map((tokens) => tokens.clear()),
  };

  function authorize(query, response) {
    issuer.asked.push('authorize');
    const { client_id, redirect_uri, state, scope = '' } = query;
    if (!issuer.clients.get(client_id)?.redirect_uris.includes(redirect_uri)) return reply(response, 400, 'No client');
    const code = newSecret();
    codes.set(code, { ...query, scopes: scope.split(' ').filter((each) => each !== issuer.withheld) });
    const back = { ...(!issuer.redirect?.error && { code }), state, iss: issuer.url, ...issuer.redirect };
    reply(response, 302, '', { location: `${redirect_uri}?${new URLSearchParams(back)}` });
  }

  function token(form, { authorization }, response) {
    issuer.asked.push(form.grant_type);
    if (issuer.onToken) return issuer.onToken(response, form);
    const [id, secret] = authorization ? atob(authorization.slice(6)).split(':') : [form.client_id];
    const client = issuer.clients.get(id);
    if (!client || client.client_secret !== secret) return reply(response, 401, { error: 'invalid_client' });
    const given = form.code ?? form.refresh_token;
    if (spent.has(given)) issuer.revoke();
    spent.add(given);
    const grant = (form.code ? codes : refresh).get(given);
    const challenge = form.code && createHash('sha256').update(form.code_verifier).digest('base64url');
    const isProven = !form.code || (challenge === grant?.code_challenge && form.redirect_uri === grant.redirect_uri);
    if (grant?.client_id !== id || grant.resource !== form.resource || !isProven) {
      return reply(response, 400, { error: 'invalid_grant', error_description: `${given} is no good` });
    }
    const tokens = { access_token: newSecret(), refresh_token: newSecret() };
    access.set(tokens.access_token, grant);
    refresh.set(tokens.refresh_token, grant);
    // The delay gives a second refresh the time to collide with this one.
    const scope = grant.scopes.join(' ');
    setTimeout(reply, form.code ? 0 : 100, response, 200, { ...tokens, token_type: 'Bearer', scope });
  }

  const address = await listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer.url);
    const body = await text(request);
    issuer.heard += JSON.stringify(request.headers) + body;
    if (pathname === '/authorize') return authorize(Object.fromEntries(searchParams), response);
    if (pathname === '/token') return token(Object.fromEntries(new URLSearchParams(body)), request.headers, response);
    if (pathname === '/register') {
      issuer.asked.push('register');
      const client = { ...JSON.parse(body), client_id: randomUUID() };
      issuer.clients.set(client.client_id, client);
      return reply(response, 201, client);
    }
    reply(response, 200, {
      issuer: issuer.url,
      authorization_endpoint: `${issuer.url}/authorize`,
      token_endpoint: `${issuer.url}/token`,
      registration_endpoint: `${issuer.url}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      authorization_response_iss_parameter_supported: true,
      ...issuer.metadata,
    });
  });
  issuer.url = new URL(address).origin;
  return issuer;
}

/** Serves both eras. Each of its tools, `read` and `write`, needs the scope of its name. `ran` lists the calls. */
export async function protectedServer() {
  const server = { issuer: await authorizationServer(), ran: [] };
  const handle = toNodeHandler(
    createMcpHandler(() => {
      const mcp = new McpServer({ name: 'guarded', version: '1' });
      for (const name of ['read', 'write']) {
        mcp.registerTool(name, {}, () => {
          server.ran.push(name);
          return { content: [{ type: 'text', text: `${name} ran` }] };
        });
      }
      return mcp;
    }),
  );
  server.url = await listen(async (request, response) => {
    if (request.url === '/about') {
      return reply(response, 200, { resource: server.url, authorization_servers: [server.issuer.url] });
    }
    const body = JSON.parse((await text(request)) || 'null') ?? undefined;
    const { authorization } = request.headers;
    const grant = server.issuer.grantOf(authorization?.slice('Bearer '.length));
    const scope = body?.params?.name === 'write' ? 'write' : 'read';
    const refuse = (status, error) =>
      reply(response, status, `Refused ${authorization}`, {
        'www-authenticate': `Bearer error="${error}", scope="${scope}", resource_metadata="${new URL('/about', server.url)}"`,
      });
    if (grant?.resource !== server.url || server.refusesAll) return refuse(401, 'invalid_token');
    if (!grant.scopes.includes(scope)) return refuse(403, 'insufficient_scope');
    return handle(request, response, body);
  });
  return server;
}

/** A home folder, and a `BROWSER` that only notes its links. `visit` follows the next one, and gives the last page. */
export async function person() {
  const home = await scratchFolder();
  const [browser, log] = [join(home, 'my browser'), join(home, 'links')];
  await writeFile(log, '');
  await writeFile(browser, `#!/bin/sh\nprintf '%s\\n' "$@" >> '${log}'\n`, { mode: 0o755 });
  const tabs = () => readFileSync(log, 'utf8').split('\n').slice(0, -1);
  let seen = 0;
  async function nextTab() {
    await expect.poll(() => tabs().length, { interval: 10 }).toBeGreaterThan(seen);
    return new URL(tabs()[seen++]);
  }
  const env = { HOME: home, XDG_DATA_HOME: home, BROWSER: browser };
  return { home, env, tabs, nextTab, visit: async () => (await fetch(await nextTab())).text() };
}
