// Hosts one view: its frame, and the host's side of MCP Apps on the official AppBridge, with the faults of a profile.
import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import {
  AppBridge,
  type McpUiHostCapabilities,
  type McpUiHostContext,
  PostMessageTransport,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import { toUint8Array } from 'js-base64';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isOpenable } from '../../base/text.ts';
import { type Forward, modelText } from '../api.ts';
import type { Profile } from '../profiles.ts';
import { contentSecurityPolicy } from '../sandbox.ts';

export type Theme = 'light' | 'dark';

/** How a call ended. `cancelled` is the reason that it gave no result. */
export type Ending = { result: CallToolResult } | { cancelled: string };

/** Where a host that keeps state puts what the view of one call last gave it. */
export interface SavedView {
  state: Record<string, unknown> | null;
}

interface FrameProps {
  page: { html: string; csp: object };
  /** Without one, the view is framed directly, as an offline page must. */
  sandboxUrl?: string;
  /** For the view's `toolInfo`, which a host may leave out. */
  tool?: Tool;
  args: Record<string, unknown>;
  ending: Ending | undefined;
  saved?: SavedView;
  forward: Forward;
  profile: Profile;
  theme: Theme;
  onEvent(event: ViewEvent): void;
}

/** One call's view. Only `ending` and `theme` may change while it is shown. */
export function Frame(props: FrameProps): VNode {
  const { page, sandboxUrl, tool, args, ending, saved = { state: null }, forward, profile, theme, onEvent } = props;
  const frame = useRef<HTMLIFrameElement>(null);
  const [ready, setReady] = useState<AppBridge>();
  const [height, setHeight] = useState(120);
  const [displayMode, onDisplayMode] = useState<'inline' | 'fullscreen'>('inline');
  const context: McpUiHostContext = {
    toolInfo: tool && { tool: { ...tool, name: (profile.prefix ?? '') + tool.name } },
    safeAreaInsets: profile.safeAreaInsets,
    theme,
    displayMode,
    availableDisplayModes: profile.bare ? ['inline'] : ['inline', 'fullscreen'],
    locale: navigator.language,
    platform: 'web',
    styles: { variables: { '--font-sans': 'Inter, system-ui, sans-serif' } as never },
  };

  const [source] = useState(() => {
    const query = new URLSearchParams({
      csp: JSON.stringify(page.csp),
      ...(profile.bansDataImages && { bansDataImages: '' }),
    });
    if (sandboxUrl) return { src: `${sandboxUrl}/?${query}`, sandbox: 'allow-scripts allow-same-origin' };
    const policy = `<meta http-equiv="content-security-policy" content="${contentSecurityPolicy({}, false)}">`;
    return { srcdoc: `<!doctype html>${policy}${page.html}`, sandbox: 'allow-scripts' };
  });

  useLayoutEffect(() => {
    const target = frame.current?.contentWindow as Window;
    const bridge = makeBridge({ forward, profile, context, saved, onEvent, onDisplayMode });
    bridge.addEventListener('sandboxready', async () => {
      await bridge.sendSandboxResourceReady({ html: page.html });
      if (profile.ignoresView) await bridge.close();
    });
    bridge.addEventListener('sizechange', (size) => size.height !== undefined && setHeight(size.height));
    bridge.addEventListener('initialized', () =>
      bridge.sendToolInput({ arguments: args }).then(() => setReady(bridge)),
    );
    void bridge.connect(new PostMessageTransport(target, target));
    return () => void bridge.close();
  }, []);

  useLayoutEffect(() => {
    if (!ready || !ending) return;
    void ('result' in ending
      ? ready.sendToolResult(delivered(ending.result, profile))
      : ready.sendToolCancelled({ reason: ending.cancelled }));
  }, [ready, ending]);
  useEffect(() => ready?.setHostContext(context), [ready, theme, displayMode]);

  return (
    <iframe
      ref={frame}
      class="frame"
      title="What the person sees"
      {...source}
      data-mode={displayMode}
      style={displayMode === 'inline' ? { height: `${height}px` } : undefined}
    />
  );
}

/** Something that the view asked of its host. */
export interface ViewEvent {
  type: 'Model context' | 'Chat message' | 'Link' | 'Download';
  text: string;
}

interface BridgeOptions {
  forward: Forward;
  profile: Profile;
  context: McpUiHostContext;
  saved: SavedView;
  onEvent(event: ViewEvent): void;
  onDisplayMode(mode: 'inline' | 'fullscreen'): void;
}

function makeBridge({ forward, profile, context, saved, onEvent, onDisplayMode }: BridgeOptions): AppBridge {
  const { proxies, bare, echoes } = profile;
  const [calls, reads] = [
    proxies !== 'resources' && proxies !== 'neither',
    proxies !== 'tools' && proxies !== 'neither',
  ];
  const capabilities: McpUiHostCapabilities = {
    ...(proxies !== 'without declaring' && {
      ...(calls && { serverTools: {} }),
      ...(reads && { serverResources: {} }),
    }),
    ...(profile.keepsState && { viewState: { maxBytes: 4_096 } }),
    ...(!bare && { openLinks: {}, downloadFile: {}, message: { text: {} }, updateModelContext: { text: {} } }),
  };
  const bridge = new AppBridge(null, { name: 'mcp-vitrine preview', version: '1' }, capabilities, {
    hostContext: { ...context, ...(profile.keepsState && { viewState: saved.state }) },
  });
  const pass: Forward = (method, params, signal) => {
    if (proxies === 'without answering') return new Promise(() => {});
    const lost = (): object => JSON.parse(JSON.stringify(params).replace(/\b[0-9a-f]{32}\b/g, '0'.repeat(32)));
    return forward(method, proxies === 'to a lost result' ? lost() : params, signal);
  };
  if (calls) {
    bridge.oncalltool = async (params, { mcpReq }) => {
      const name = serversName(params.name, profile);
      if (echoes) await bridge.sendToolInput({ arguments: params.arguments ?? {} });
      const result = delivered(await pass('tools/call', { ...params, name }, mcpReq.signal), profile);
      if (echoes === 'before answering') await bridge.sendToolResult(result);
      // The view may have been closed by then.
      if (echoes === 'after answering') setTimeout(() => bridge.sendToolResult(result).catch(() => {}));
      return result;
    };
  }
  if (reads) {
    bridge.onreadresource = (params, { mcpReq }) => pass('resources/read', params, mcpReq.signal);
    bridge.onlistresources = (params) => pass('resources/list', params ?? {});
  }
  if (profile.keepsState) {
    bridge.onsetviewstate = async ({ state }) => {
      saved.state = state;
      return {};
    };
  }
  if (bare) return bridge;

  const note = (type: ViewEvent['type'], text: string): Record<string, never> => {
    onEvent({ type, text });
    return {};
  };
  bridge.onmessage = async ({ content }) => note('Chat message', modelText({ content }));
  bridge.onupdatemodelcontext = async ({ content = [], structuredContent }) =>
    note('Model context', modelText({ content, structuredContent }));
  bridge.onopenlink = async ({ url }) => (isOpenable(url) ? note('Link', url) : { isError: true });
  bridge.ondownloadfile = async ({ contents }) => {
    for (const item of contents) if (item.type === 'resource') note('Download', save(item.resource));
    return {};
  };
  bridge.onrequestdisplaymode = async ({ mode: asked }) => {
    const mode = asked === 'fullscreen' ? asked : 'inline';
    onDisplayMode(mode);
    return { mode };
  };
  return bridge;
}

/** Takes the prefix off the name in a view's call, as a gateway does. */
function serversName(name: string, { prefix = '', addsPrefix }: Profile): string {
  if (addsPrefix) return name;
  if (!name.startsWith(prefix)) throw new Error(`Tool ${name} not found`);
  return name.slice(prefix.length);
}

/** What of a result this host lets through. */
function delivered(result: CallToolResult, { delivers }: Profile): CallToolResult {
  if (delivers === 'content') return { content: result.content };
  return delivers === 'no _meta' ? { ...result, _meta: undefined } : result;
}

function save(resource: { uri: string } & ({ text: string } | { blob: string })): string {
  const file = new Blob([
    'text' in resource ? resource.text : (toUint8Array(resource.blob) as Uint8Array<ArrayBuffer>),
  ]);
  const name = decodeURIComponent(resource.uri.split('/').at(-1) ?? '');
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return `${name}, ${file.size} bytes`;
}
