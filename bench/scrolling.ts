import { McpServer } from '@modelcontextprotocol/server';
import { launchChromium } from '../scripts/browser.ts';
import { previewOf, settled, show } from '../scripts/stage.ts';
import { library } from './built.ts';
import { check, duration, percentile, printTable } from './measure.ts';
import { HEADERS, makeRows } from './rows.ts';

const FRAMES = 200;

/** Scrolls from top to bottom, to new rows in each frame, and gives the time between frames. */
async function sweep(scroller: Element, frames: number): Promise<number[]> {
  const gaps: number[] = [];
  let before = await new Promise(requestAnimationFrame);
  while (gaps.length < frames) {
    scroller.scrollTop = (scroller.scrollHeight * (gaps.length + 1)) / frames;
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - before);
    before = now;
  }
  return gaps;
}

export async function scrolling(): Promise<void> {
  const { Vitrine, RichContent } = library;
  const leaves = Array.from({ length: 99 }, (_, index) => ({ label: `Part ${index}` }));
  const tree = (nodes: number): ReturnType<typeof RichContent.tree> =>
    RichContent.tree(
      Array.from({ length: nodes / 100 }, (_, index) => ({ label: `Group ${index}`, children: leaves })),
    );
  const views = {
    'Tree, 10,000 nodes open': () => tree(10_000),
    'Tree, 100,000 nodes open': () => tree(100_000),
    'Table, 1,000,000 rows': () => RichContent.table(HEADERS, makeRows(1_000_000)),
    'Log, 1,000,000 lines': () =>
      RichContent.code(
        Array.from({ length: 1_000_000 }, (_, index) => `12:00:00 \x1b[32mINFO\x1b[0m job ${index}`).join('\n'),
        { language: 'log' },
      ),
  };
  const browser = await launchChromium();
  const rows: string[][] = [];
  for (const [name, make] of Object.entries(views)) {
    const vitrine = new Vitrine();
    vitrine.registerTool('view', {}, make);
    const preview = await previewOf(vitrine.attach(new McpServer({ name: 'bench', version: '1' })));
    const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
    const view = await show(page, preview.url, 'view');
    await settled(page, view);
    if (name.startsWith('Tree')) await view.getByRole('button', { name: 'Expand all' }).click();
    await settled(page, view);
    const scroller = view.locator('.scroller');
    const gaps = await scroller.evaluate(sweep, FRAMES);
    check((await scroller.evaluate(({ scrollTop }) => scrollTop)) > 250_000, name);
    rows.push([name, ...[0.5, 0.95, 1].map((share) => duration(percentile(gaps, share)))]);
    await page.close();
    preview.close();
  }
  await browser.close();
  printTable('Time between frames while scrolling', ['View', 'Median', '95th percentile', 'Longest'], rows);
}
