import { app } from '../ui/app.ts';

let reported = 0;

/** The content's own height is reported. The document's would never shrink, and the frame's would feed back. */
const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const height = Math.ceil(target.getBoundingClientRect().height);
    if (height !== reported) void app.sendSizeChanged({ height });
    reported = height;
  }
});

/** Keeps the host told of the height while the view is inline. In fullscreen the host sets it. */
export function reportHeight(content: Element, fullscreen: boolean): void {
  observer.disconnect();
  if (fullscreen) reported = 0;
  else observer.observe(content, { box: 'border-box' });
}
