import { applyDocumentTheme, applyHostFonts, applyHostStyleVariables } from '@modelcontextprotocol/ext-apps';
import { app } from '../ui/app.ts';
import { clamp } from '../ui/clamp.ts';
import type { Host } from '../ui/host.ts';

/** Room that a view's own headings and buttons take around its scrolling region. */
const CHROME_HEIGHT = 150;

/** Puts the host's theme, fonts and room on the document, before views draw and read them. */
export function applyHostLook(host: Host): void {
  const { styles, containerDimensions: room, safeAreaInsets } = app.getHostContext() ?? {};
  const root = document.documentElement;
  applyDocumentTheme(host.theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  if (styles?.css?.fonts) applyHostFonts(styles.css.fonts);

  // A phone's notch or the host's own controls may cover the edges of the frame.
  const { top = 0, right = 0, bottom = 0, left = 0 } = safeAreaInsets ?? {};
  root.style.setProperty('--safe-area', `${top}px ${right}px ${bottom}px ${left}px`);

  // Inline, the frame follows the content, so a height in vh would grow without end.
  const taken = CHROME_HEIGHT + top + bottom;
  const frameHeight = (room && ('height' in room ? room.height : room.maxHeight)) || Infinity;
  const inlineHeight = `${clamp(frameHeight - taken, 160, 400)}px`;
  root.style.setProperty('--scroll-height', host.fullscreen ? `calc(100vh - ${taken + 30}px)` : inlineHeight);
}
