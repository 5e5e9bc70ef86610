import type { CallToolResult } from '@modelcontextprotocol/client';
import { type AppBridge, type McpUiHostContext, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Forward } from '../api.ts';
import { contentSecurityPolicy } from '../csp.ts';
import type { Profile } from '../profiles.ts';
import { delivered, makeBridge, sendsResult, type ViewEvent } from './bridge.ts';

export type Theme = 'light' | 'dark';

/** How a call ended. `cancelled` is the reason that it gave no result. */
export type Ending = { result: CallToolResult } | { cancelled: string };

interface FrameProps {
  page: { html: string; csp: object };
  /** Without one, the view is framed directly, as an offline page must. */
  sandboxUrl?: string;
  args: Record<string, unknown>;
  ending: Ending | undefined;
  forward: Forward;
  profile: Profile;
  theme: Theme;
  onEvent(event: ViewEvent): void;
}

/** One call's view. Only `ending` and `theme` may change while it is shown. */
export function Frame({ page, sandboxUrl, args, ending, forward, profile, theme, onEvent }: FrameProps): VNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const [ready, setReady] = useState<AppBridge>();
  const [height, setHeight] = useState(120);
  const [displayMode, onDisplayMode] = useState<'inline' | 'fullscreen'>('inline');
  const context: McpUiHostContext = {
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
    const bridge = makeBridge({ forward, profile, context, onEvent, onDisplayMode });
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
    if (!ready || !ending || !sendsResult(profile)) return;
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
