// The page's connection to its host, and what views need to know of that host.
import { App } from '@modelcontextprotocol/ext-apps';
import { type Context, createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { DISPLAY_MODES } from '../protocol/apps.ts';

/** The page's one connection to its host. `autoResize` is off because viewer/frame.ts reports the height. */
export const app: App = new App(
  { name: 'mcp-vitrine', version: '1' },
  { availableDisplayModes: DISPLAY_MODES },
  { autoResize: false },
);

/** What views need to know of the host. Components that use it draw again when it changes. */
export interface Host {
  theme: 'light' | 'dark';
  /** Valid for `Intl`, or undefined for the browser's. */
  locale: string | undefined;
  fullscreen: boolean;
  /** What the host says that it does. Calls to the server are tried whatever it says. */
  offers: Record<'tools' | 'download' | 'message' | 'links' | 'modelContext' | 'fullscreen', boolean>;
}

export function readHost(): Host {
  const context = app.getHostContext() ?? {};
  const offered = app.getHostCapabilities() ?? {};
  return {
    theme: context.theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'),
    locale: usableLocale(context.locale),
    fullscreen: context.displayMode === 'fullscreen',
    offers: {
      tools: Boolean(offered.serverTools),
      download: Boolean(offered.downloadFile),
      message: Boolean(offered.message),
      links: Boolean(offered.openLinks),
      modelContext: Boolean(offered.updateModelContext),
      fullscreen: Boolean(context.availableDisplayModes?.includes('fullscreen')),
    },
  };
}

function usableLocale(locale: string | undefined): string | undefined {
  try {
    return Intl.getCanonicalLocales(locale)[0];
  } catch {
    return undefined;
  }
}

/** The page's shell provides it. */
export const HostContext: Context<Host | undefined> = createContext<Host | undefined>(undefined);

export function useHost(): Host {
  return useContext(HostContext) as Host;
}
