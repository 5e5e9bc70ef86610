// Names and shapes from the MCP Apps specification.
import { type Json, objectOf } from '../base/json.ts';

export const APPS_EXTENSION = 'io.modelcontextprotocol/ui';
export const PAGE_MIME = 'text/html;profile=mcp-app';

export const DISPLAY_MODES: ('inline' | 'fullscreen')[] = ['inline', 'fullscreen'];

/** The capabilities of a client that draws MCP Apps, and of a server that offers them. */
export const APPS: { extensions: Record<string, { mimeTypes: string[] }> } = {
  extensions: { [APPS_EXTENSION]: { mimeTypes: [PAGE_MIME] } },
};

/** A tool, or its config, with this page as its view. Hosts from before the specification read the flat key. */
export function drawnBy<Described extends { _meta?: unknown }>(resourceUri: string, tool: Described): Described {
  const meta = objectOf(tool._meta as Json);
  return { ...tool, _meta: { ...meta, ui: { ...objectOf(meta.ui), resourceUri }, 'ui/resourceUri': resourceUri } };
}
