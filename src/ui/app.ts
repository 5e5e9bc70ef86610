import { App } from '@modelcontextprotocol/ext-apps';
import { DISPLAY_MODES } from '../protocol/apps.ts';

/** The page's one connection to its host. `autoResize` is off because viewer/height.ts reports the height. */
export const app: App = new App(
  { name: 'mcp-vitrine', version: '1' },
  { availableDisplayModes: DISPLAY_MODES },
  { autoResize: false },
);
