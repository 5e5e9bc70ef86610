import type { IncomingMessage, ServerResponse } from 'node:http';
import { contentSecurityPolicy } from './csp.ts';

/** The specification's sandbox proxy: it frames the view, which inherits its policy, and relays messages both ways. */
const proxyPage = (hostOrigin: string): string => `<!doctype html>
<html lang="en"><title>Sandbox</title>
<style>html,body,iframe{display:block;width:100%;height:100%;margin:0;border:0}</style>
<body><script>
const host = ${JSON.stringify(hostOrigin)};
const view = document.createElement('iframe');
view.title = 'View';
view.sandbox = 'allow-scripts';
addEventListener('message', ({ source, origin, data }) => {
  if (source === view.contentWindow) parent.postMessage(data, host);
  if (source !== parent || origin !== host) return;
  if (data?.method !== 'ui/notifications/sandbox-resource-ready') return view.contentWindow?.postMessage(data, '*');
  view.srcdoc = data.params.html;
  document.body.append(view);
});
parent.postMessage({ jsonrpc: '2.0', method: 'ui/notifications/sandbox-proxy-ready', params: {} }, host);
</script>`;

export function serveSandbox(request: IncomingMessage, response: ServerResponse, hostOrigin: string): void {
  const query = new URL(request.url ?? '', hostOrigin).searchParams;
  const policy = contentSecurityPolicy(JSON.parse(query.get('csp') ?? '{}'), query.has('bansDataImages'));
  response.writeHead(200, {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': `${policy}; frame-ancestors ${hostOrigin}`,
  });
  response.end(proxyPage(hostOrigin));
}
