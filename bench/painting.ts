import { McpServer } from '@modelcontextprotocol/server';
import { launchChromium } from '../scripts/browser.ts';
import { bundle, pageOf } from '../scripts/bundle.ts';
import { previewOf, show } from '../scripts/stage.ts';
import type { Forward } from '../src/preview/api.ts';
import { library } from './built.ts';
import { duration, interleaved, printTable, ratio } from './measure.ts';
import { HEADERS, makeRows } from './rows.ts';

/** Runs in every frame: notes when the host makes the frame, and the first paint with a cell or a mark in it. */
const STOPWATCH = `new MutationObserver((_, observer) => {
  const note = () => { window.noted = performance.timeOrigin + performance.now(); };
  if (window === top ? !document.querySelector('.frame') : !document.querySelector('td, [role=gridcell], .role-mark > *')) return;
  observer.disconnect();
  if (window === top) note(); else requestAnimationFrame(() => setTimeout(note));
}).observe(document, { childList: true, subtree: true });`;

export async function painting(): Promise<void> {
  const { Vitrine, RichContent, text } = library;
  const rows = makeRows(100);
  const values = rows.map(([id, , layer, seconds]) => ({ id, layer, seconds }));
  const encoding = {
    x: { field: 'id', type: 'quantitative' },
    y: { field: 'seconds', type: 'quantitative' },
    color: { field: 'layer' },
  };
  const spec = { data: { values }, mark: 'point', encoding };
  const html = pageOf(await bundle('./bench/hand-built-page.ts'), 'Hand-built', '');
  const byHand = { _meta: { ui: { resourceUri: 'ui://hand/page.html' } } };

  const vitrine = new Vitrine();
  vitrine.resource('ui://hand/page.html', 'page', '', () => text(html, 'text/html;profile=mcp-app')).add();
  vitrine.registerTool('handTable', byHand, () => ({ content: [], structuredContent: { rows } }));
  vitrine.registerTool('handChart', byHand, () => ({ content: [], structuredContent: { spec } }));
  vitrine.registerTool('table', {}, () => RichContent.table(HEADERS, rows));
  vitrine.registerTool('hundredThousand', {}, () => RichContent.table(HEADERS, makeRows(100_000)));
  vitrine.registerTool('million', {}, () => RichContent.table(HEADERS, makeRows(1_000_000)));
  vitrine.registerTool('chart', {}, () => RichContent.chart(spec));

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
  const tools = ['handTable', 'table', 'hundredThousand', 'million', 'handChart', 'chart'] as const;
  const ms = await interleaved(
    Object.fromEntries(tools.map((tool) => [tool, paint(tool)])) as Record<
      (typeof tools)[number],
      () => Promise<number>
    >,
    15,
  );
  await browser.close();
  preview.close();

  printTable(
    'From making the frame to first paint',
    ['View', 'mcp-vitrine', 'Beside', 'Ratio'],
    [
      [
        'Table, 100 rows',
        duration(ms.table),
        `hand-built: ${duration(ms.handTable)}`,
        ratio(ms.table, ms.handTable, 0.9),
      ],
      [
        'Chart, 100 points',
        duration(ms.chart),
        `hand-built: ${duration(ms.handChart)}`,
        ratio(ms.chart, ms.handChart, 1.1),
      ],
      [
        'Table, 100,000 rows',
        duration(ms.hundredThousand),
        'ours at 100 rows',
        ratio(ms.hundredThousand, ms.table, 1.5),
      ],
      ['Table, 1,000,000 rows', duration(ms.million), 'ours at 100 rows', ratio(ms.million, ms.table, 1.5)],
    ],
  );
}
