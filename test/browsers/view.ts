// Draws a result in Firefox or WebKit, through the real preview and under the default CSP.
import { McpServer } from '@modelcontextprotocol/server';
import { skillSuccess, Vitrine } from 'mcp-vitrine';
import { expect, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { previewOf } from '../../scripts/stage.ts';
import { knock, probing } from './probe.ts';

const PATIENCE = { timeout: 30_000, interval: 40 };

const callOf = (action, args) => `(${action})(...${JSON.stringify(args)})`;

/**
 * Shows what `make` returns, and fails the test on any error, warning or CSP violation in the view. Options: `theme`,
 * `width`, `tools` (names of tools, whose arguments are kept in `calls`), `vitrine` (its options), `prepare` (which
 * gets the Vitrine, and whose result `make` gets), and `script` (which the page runs before its own).
 */
export async function openView(
  { driver },
  make,
  { theme = 'light', width = 720, tools = [], vitrine: options, prepare, script } = {},
) {
  const vitrine = new Vitrine(options);
  const prepared = await prepare?.(vitrine);
  vitrine.registerTool('subject', {}, () => make(prepared));
  const calls = [];
  for (const name of tools) {
    vitrine.registerTool(name, { inputSchema: z.looseObject({}) }, (args) => {
      calls.push(args);
      return skillSuccess(`${name} was called.`);
    });
  }
  const preview = await previewOf(vitrine.attach(new McpServer({ name: 'test', version: '1' })), probing(script));
  onTestFinished(preview.close);
  await driver.goto(`${preview.url}&${new URLSearchParams({ tool: 'subject', args: '{}', theme, width })}`);

  const view = handsOn(driver);
  await vi.waitUntil(() => driver.inHost(callOf(knock, [])), PATIENCE);
  onTestFinished(async () => expect(await view.takeComplaints()).toEqual([]));
  await view.settled();
  return { ...view, calls };
}

function handsOn(driver) {
  const run = (action, ...args) => driver.inView(callOf(action, args));
  const runInHost = (action, ...args) => driver.inHost(callOf(action, args));
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count as shown.
  const text = () => run(() => document.querySelector('main').innerText);
  const styleFrame = (style) =>
    runInHost((given) => void Object.assign(document.querySelector('.frame').style, given), style);

  /** Waits until nothing is loading and the frame is as high as its content. */
  async function settled() {
    let before = null;
    await vi.waitFor(async () => {
      const [last, now] = [before, await run(readState)];
      before = now;
      if (now.busy) throw new Error('The view is still loading.');
      if (Math.abs(now.frame - now.content) > 1)
        throw new Error(`The frame is ${now.frame} px high, and its content ${now.content}.`);
      if (JSON.stringify(now) !== JSON.stringify(last)) throw new Error('The view keeps changing.');
    }, PATIENCE);
  }

  /** Gives the host's point for one in the element, as shares of its width and height. */
  async function locate(selector, words) {
    await vi.waitUntil(() => run(readBox, selector, words), PATIENCE);
    await settled();
    const box = await run(readBox, selector, words);
    const frame = await runInHost(readFrame);
    return (across = 0.5, down = 0.5) => ({
      x: Math.round(frame.x + box.x + box.width * across),
      y: Math.round(frame.y + box.y + box.height * down),
    });
  }

  return {
    /** Calls a function in the view. It sees only its arguments, which are JSON. */
    run,
    text,
    settled,
    locate,
    styleFrame,
    async resize(width) {
      await styleFrame({ width: `${width}px` });
      await expect.poll(() => run(() => innerWidth), PATIENCE).toBe(width);
      await settled();
    },
    misfit: () => run(readMisfit),
    frame: () => runInHost(readFrame),
    sees: (words) => expect.poll(text).toContain(words),
    texts: (selector) => run((all) => [...document.querySelectorAll(all)].map((each) => each.textContent), selector),
    takeComplaints: () => run(() => window.complaints.splice(0)),
    /** What the host was last asked for: 'Model context', 'Chat message', 'Link' or 'Download'. */
    told: (type) =>
      expect.poll(() =>
        runInHost((all) => [...document.querySelectorAll(all)].at(-1)?.textContent, `[data-event="${type}"] pre`),
      ),
    /** Clicks the first match of `selector` that has `words` as its text, if those are given. */
    async click(selector, words) {
      const point = (await locate(selector, words))();
      await driver.drag(point, point);
    },
    async drag(selector, from, to) {
      const pointAt = await locate(selector);
      await driver.drag(pointAt(from), pointAt(to));
    },
    press: (...keys) => driver.press(keys),
  };
}

function readState() {
  const main = document.querySelector('main');
  const isBlank = [...main.querySelectorAll('.thumbnail:empty')].some(
    (each) => each.getBoundingClientRect().height > 0,
  );
  return {
    busy: isBlank || main.querySelector('[aria-busy="true"]') !== null,
    frame: innerHeight,
    content: main.getBoundingClientRect().height,
    markup: main.innerHTML.length,
  };
}

/** In pixels: how far the page and its charts scroll sideways, and what the page's scroll bars take from the frame. */
function readMisfit() {
  const root = document.documentElement;
  const overflows = [root, ...document.querySelectorAll('.chart-frame')].map(
    (each) => each.scrollWidth - each.clientWidth,
  );
  return {
    overflow: Math.max(...overflows),
    scrollBars: innerWidth - root.clientWidth + innerHeight - root.clientHeight,
  };
}

function readBox(selector, words) {
  const element = [...document.querySelectorAll(selector)].find((each) => !words || each.textContent === words);
  return element?.getBoundingClientRect().toJSON() ?? null;
}

function readFrame() {
  const frame = document.querySelector('.frame');
  const { x, y } = frame.getBoundingClientRect();
  return { x: x + frame.clientLeft, y: y + frame.clientTop, width: frame.clientWidth, height: frame.clientHeight };
}
