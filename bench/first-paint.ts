// Times a view's first paint in Chromium, through the real preview.
import { McpServer } from '@modelcontextprotocol/server';
import { launchChromium } from '../scripts/browser.ts';
import { previewOf, show } from '../scripts/stage.ts';
import type { Forward } from '../src/preview/api.ts';
import type { library } from './built.ts';
import { interleaved } from './measure.ts';

/** Runs in every frame: notes when the host makes the frame, and the first paint with a cell or a mark in it. */
const STOPWATCH = `new MutationObserver((_, observer) => {
  const note = () => { window.noted = performance.timeOrigin + performance.now(); };
  if (window === top ? !document.querySelector('.frame') : !document.querySelector('td, [role=gridcell], .role-mark > *, .chart-frame canvas')) return;
  observer.disconnect();
  if (window === top) note(); else requestAnimationFrame(() => setTimeout(note));
}).observe(document, { childList: true, subtree: true });`;

/** For each tool, the median time from the host's making the frame to the first paint. */
export async function firstPaints<Name extends string>(
  vitrine: InstanceType<typeof library.Vitrine>,
  tools: readonly Name[],
): Promise<Record<Name, number>> {
  // Each tool runs once, in the warm-up, so that only the view is timed.
  const answers = new Map<string, Promise<unknown>>();
  const remembering = (forward: Forward): Forward =>
    ((method, params) => {
      const key = JSON.stringify([method, params]);
      if (!answers.has(key)) answers.set(key, forward(method, params));
      return answers.get(key);
    }) as Forward;
  const preview = await previewOf(vitrine.attach(new McpServer({ name: 'bench', version: '1' })), remembering);
  const browser = await launchChromium();

  const paint = (tool: string) => async (): Promise<number> => {
    const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
    await page.addInitScript(STOPWATCH);
    const view = await show(page, preview.url, tool);
    // Looking earlier would take time from the page.
    await page.waitForTimeout(1_200);
    const noted = (): number => Reflect.get(window, 'noted');
    let painted: number | undefined;
    while (!painted) painted = await view.locator('body').evaluate(noted);
    const made = await page.evaluate(noted);
    await page.close();
    return painted - made;
  };
  const ms = await interleaved(
    Object.fromEntries(tools.map((tool) => [tool, paint(tool)])) as Record<Name, () => Promise<number>>,
    15,
  );
  await browser.close();
  preview.close();
  return ms;
}
