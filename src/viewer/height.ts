import { app } from '../ui/app.ts';

/** A host that has not resized the frame by now has limited its height. */
const RESIZE_MS = 500;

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
