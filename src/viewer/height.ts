import { app } from './app.ts';

/** Reports the content's own height. The document's would never shrink, and the frame's would feed back. */
export function reportHeight(content: Element): void {
  let reported = 0;
  new ResizeObserver(() => {
    const height = Math.ceil(content.getBoundingClientRect().height);
    if (height === reported || app.getHostContext()?.displayMode === 'fullscreen') return;
    reported = height;
    void app.sendSizeChanged({ height });
  }).observe(content, { box: 'border-box' });
}
