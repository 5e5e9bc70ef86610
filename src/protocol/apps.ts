// Names from the MCP Apps specification.

export const APPS_EXTENSION = 'io.modelcontextprotocol/ui';
export const PAGE_MIME = 'text/html;profile=mcp-app';

/** The capabilities of a client that draws MCP Apps. */
export const APPS: { extensions: Record<string, { mimeTypes: string[] }> } = {
  extensions: { [APPS_EXTENSION]: { mimeTypes: [PAGE_MIME] } },
};
