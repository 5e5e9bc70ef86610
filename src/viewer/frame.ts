// Fits the page to the frame that the host gives it: its look, its height, and whether it is in sight.
import { applyDocumentTheme, applyHostFonts, applyHostStyleVariables } from '@modelcontextprotocol/ext-apps';
import { signal } from '@preact/signals';
import { clamp } from '../ui/clamp.ts';
import { app, type Host } from '../ui/host.ts';

/** Room that a view's own headings and buttons take around its scrolling region. */
const CHROME_HEIGHT = 150;
/** A host that has not resized the frame by now has limited its height. */
export const RESIZE_MS = 500;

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

const { style } = document.documentElement;
let reported: number | undefined;
let waiting: ReturnType<typeof setTimeout> | undefined;

/** A scroll bar narrows the content. Tiles are then lower, and a frame of that height would keep the bar for good. */
function heightWithoutBars(content: Element): number {
  const before = style.scrollbarWidth;
  style.scrollbarWidth = 'none';
  const { height } = content.getBoundingClientRect();
  style.scrollbarWidth = before;
  return Math.ceil(height);
}

/** Bars are hidden while the frame follows its content, or each growth would lay the view out twice more. */
function showBarsIfCut(): void {
  clearTimeout(waiting);
  waiting = setTimeout(() => {
    style.scrollbarWidth = reported === undefined || reported > innerHeight + 1 ? '' : 'none';
  }, RESIZE_MS);
}

/** The content's own height is reported. The document's would never shrink, and the frame's would feed back. */
function report(content: Element): void {
  const height = heightWithoutBars(content);
  if (height === reported) return;
  reported = height;
  showBarsIfCut();
  // Some hosts take 0 for no height given.
  if (height === 0) void app.sendSizeChanged({ height: 1 });
  void app.sendSizeChanged({ height });
}

const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) report(target);
});

/** Keeps the host told of the height while the view is inline. In fullscreen the host sets it. */
export function reportHeight(content: Element, fullscreen: boolean): void {
  observer.disconnect();
  if (fullscreen || reported === undefined) style.scrollbarWidth = fullscreen ? '' : 'none';
  addEventListener('resize', showBarsIfCut);
  // A browser may not watch a frame that has no height.
  if (reported === 0) report(content);
  if (fullscreen) reported = undefined;
  else observer.observe(content, { box: 'border-box' });
}

/** Whether anybody can see the page. */
class Presence {
  readonly #hasEnded = signal(false);
  readonly #isInView = signal(true);
  readonly #isTabVisible = signal(document.visibilityState === 'visible');

  get hasEnded(): boolean {
    return this.#hasEnded.value;
  }

  /** False in a tab at the back, and in a frame that is hidden or scrolled out of sight. */
  get isSeen(): boolean {
    return !this.hasEnded && this.#isInView.value && this.#isTabVisible.value;
  }

  start(): void {
    document.addEventListener('visibilitychange', () => {
      this.#isTabVisible.value = document.visibilityState === 'visible';
    });
    new IntersectionObserver((entries) => {
      this.#isInView.value = entries.at(-1)?.isIntersecting === true;
    }).observe(document.body);
  }

  end(): void {
    this.#hasEnded.value = true;
  }
}

export const presence: Presence = new Presence();
