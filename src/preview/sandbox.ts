// The sandbox in which a view runs: a page on a second origin, under the content security policy of MCP Apps.
import type { IncomingMessage, ServerResponse } from 'node:http';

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

/** The origins that a page's `_meta.ui.csp` asks for. */
export type Domains = Partial<
  Record<'connectDomains' | 'resourceDomains' | 'frameDomains' | 'baseUriDomains', string[]>
>;

/** The specification's default policy, widened by what the page declared. */
export function contentSecurityPolicy(domains: Domains, bansDataImages: boolean): string {
  const sources = (key: keyof Domains, fallback = ''): string =>
    [domains[key] ?? []]
      .flat()
      .filter((origin) => /^[a-z]+:\/\/[\w.*:/-]+$/i.test(origin))
      .join(' ') || fallback;
  const resources = sources('resourceDomains');
  return [
    "default-src 'none'",
    `script-src 'self' 'unsafe-inline' ${resources}`,
    `style-src 'self' 'unsafe-inline' ${resources}`,
    `img-src ${bansDataImages ? "'none'" : `'self' data: ${resources}`}`,
    `media-src 'self' data: ${resources}`,
    `font-src ${resources || "'none'"}`,
    `connect-src ${sources('connectDomains', "'none'")}`,
    `frame-src ${sources('frameDomains', "'none'")}`,
    `base-uri ${sources('baseUriDomains', "'self'")}`,
  ].join('; ');
}
