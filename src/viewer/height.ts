import { app } from '../ui/app.ts';

let reported: number | undefined;

/** The content's own height is reported. The document's would never shrink, and the frame's would feed back. */
function report(content: Element): void {
  const height = Math.ceil(content.getBoundingClientRect().height);
  if (height === reported) return;
  reported = height;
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
  // A browser may not watch a frame that has no height.
  if (reported === 0) report(content);
  if (fullscreen) reported = undefined;
  else observer.observe(content, { box: 'border-box' });
}
