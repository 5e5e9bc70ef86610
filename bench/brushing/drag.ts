// One visit to a dashboard: the pointer comes to the histogram of distance, and drags a brush to and fro in it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Locator } from 'playwright-core';
import { bundle } from '../../scripts/bundle.ts';
import { check } from '../measure.ts';
import type { Network, Side } from './side.ts';
import type { Reading, Stopwatch } from './stopwatch.ts';
import type { Miles, Truth } from './truth.ts';

/** The histogram's bars reach from 0 to this. */
const LAST_MILE = 5_000;
const FIRST_DRAGGED_MILE = 250;
const FRAME_MS = 1_000 / 60;
const PATIENCE_MS = 120_000;

const stopwatchScript = (await bundle('./bench/brushing/stopwatch.ts')).js;

/** The page's globals, once the stopwatch's script has run. */
type Watched = typeof window & { Stopwatch: typeof Stopwatch; stopwatch: Stopwatch };

export interface Visit {
  readyMs: number;
  movesMs: number[];
}

/** Where the brush's end goes. No place comes twice, which a cache would answer, and each is several bars from the last. */
function endsOf(moves: number): number[] {
  return Array.from({ length: moves }, (_, move) => (move % 2 === 0 ? 620 : 1_620) + (move * 900) / moves);
}

export async function visit(
  browser: Browser,
  side: Side,
  { network, delayMs, moves, truth }: { network: Network; delayMs: number; moves: number; truth: Truth },
): Promise<Visit> {
  const page = await browser.newPage({ viewport: { width: 1_700, height: 1_500 }, locale: 'en-US', timezoneId: 'UTC' });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.addInitScript(stopwatchScript);
  // Loading is not measured, so it need not be slow.
  network.delayMs = 0;
  const view = await side.open(page);
  network.delayMs = delayMs;
  const { left, right, y } = await extentOf(view.locator(side.selectors.charts).first().locator(side.selectors.bars));

  // Playwright's own mouse runs scripts in the page around each move of a drag.
  const devtools = await page.context().newCDPSession(page);
  const mouse = (type: 'mouseMoved' | 'mousePressed', mile: number, buttons: 0 | 1): Promise<unknown> => {
    const x = Math.round(left + ((right - left) * mile) / LAST_MILE);
    return devtools.send('Input.dispatchMouseEvent', { type, x, y, buttons, button: buttons ? 'left' : 'none' });
  };
  const body = await view.locator('body').elementHandle();
  await body.evaluate((_, selectors) => {
    (window as Watched).stopwatch = new (window as Watched).Stopwatch(selectors);
  }, side.selectors);

  await mouse('mouseMoved', FIRST_DRAGGED_MILE, 0);
  const readyMs = await orFail(
    body.evaluate(() => (window as Watched).stopwatch.ready),
    'the chart did not get ready',
  );
  await mouse('mousePressed', FIRST_DRAGGED_MILE, 1);
  const readings: [Reading, Miles][] = [];
  for (const end of endsOf(moves)) {
    await body.evaluate(() => (window as Watched).stopwatch.watchMove());
    const reading = body.evaluate(() => (window as Watched).stopwatch.moved as Promise<Reading>);
    // A hand does not keep time with the frames.
    await sleep(Math.random() * FRAME_MS);
    await mouse('mouseMoved', end, 1);
    readings.push([await orFail(reading, 'the charts and metrics did not all change'), [FIRST_DRAGGED_MILE, end]]);
  }
  await page.close();
  for (const [reading, dragged] of readings) truth.check(reading, dragged);
  return { readyMs, movesMs: readings.map(([{ ms }]) => ms) };
}

/** Where the bars start and end in the window, and a height that is half way up the tallest. */
async function extentOf(bars: Locator): Promise<{ left: number; right: number; y: number }> {
  const boxes = (await Promise.all((await bars.all()).map((bar) => bar.boundingBox()))).filter((box) => box !== null);
  check(boxes.length > 0, 'the brushed chart has bars');
  return {
    left: Math.min(...boxes.map(({ x }) => x)),
    right: Math.max(...boxes.map(({ x, width }) => x + width)),
    y: Math.min(...boxes.map(({ y, height }) => y + height / 2)),
  };
}

async function orFail<Value>(pending: Promise<Value>, what: string): Promise<Value> {
  const value = await Promise.race([pending, sleep(PATIENCE_MS, undefined, { ref: false })]);
  check(value !== undefined, what);
  return value as Value;
}
