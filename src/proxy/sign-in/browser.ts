// The person's side of a sign-in: opening their browser, and the page on this machine to which it comes back.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** The link must be http or https, since these commands would also open a file or a program. */
export function openBrowser(link: URL): void {
  const { MCP_VITRINE_CLIENT_SECRET: _secret, ...env } = process.env;
  const [command = 'xdg-open', ...args] = env.BROWSER ? [env.BROWSER] : (OPENERS[process.platform] ?? []);
  spawn(command, [...args, link.href], { env, stdio: 'ignore', detached: true })
    .on('error', () => console.error(`mcp-vitrine: Could not run ${command}. Open that link yourself.`))
    .unref();
}

export interface Callback {
  port: number;
  url: string;
  state: string;
  /** The query with which the browser came back. Its page stays blank until `close`. */
  answer: Promise<URLSearchParams>;
  /** Stops listening, and tells the browser how the sign-in ended. */
  close(heading: string, text: string): void;
}

/** Port 0 is any free one. Rejects if the port is taken. */
export async function listenForCallback(wanted: number): Promise<Callback> {
  const server = createServer().listen(wanted, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const state = randomUUID();
  const tabs: ServerResponse[] = [];
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on('request', (request, response) => {
      const query = new URLSearchParams(/^\/callback\?(.*)/.exec(request.url ?? '')?.[1]);
      if (query.get('state') !== state) {
        return sendPage(response, 400, 'Not signed in', 'This is not the sign-in that is waiting. Use the newest tab.');
      }
      tabs.push(response);
      resolve(query);
    });
  });
  return {
    port,
    url: `http://127.0.0.1:${port}/callback`,
    state,
    answer,
    close(heading, text) {
      for (const tab of tabs) sendPage(tab, 200, heading, text);
      server.close();
      // A browser opens spare connections, which would keep the process alive.
      setImmediate(() => server.closeAllConnections());
    },
  };
}

function sendPage(response: ServerResponse, status: number, heading: string, text: string): void {
  response.writeHead(status, {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'",
    'cache-control': 'no-store',
    connection: 'close',
  });
  response.end(`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>${heading} · mcp-vitrine</title>
<main style="font: 1rem/1.5 system-ui, sans-serif; max-width: 32rem; margin: 20vh auto 0; padding: 0 1rem">
<h1>${heading}</h1>
<p>${text.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`)}</p>
</main>`);
}
