import { App } from '@modelcontextprotocol/ext-apps';

/** The page's one connection to its host. It reports its own height: see height.ts. */
export const app: App = new App(
  { name: 'mcp-vitrine', version: '1' },
  { availableDisplayModes: ['inline', 'fullscreen'] },
  { autoResize: false },
);
