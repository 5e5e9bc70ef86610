// Draws results in real Chromium, through the real preview: its sandbox is on a second origin, under the default CSP.
import { readFile } from 'node:fs/promises';
import { McpServer } from '@modelcontextprotocol/server';
import { Vitrine } from 'mcp-vitrine';
import { expect, onTestFinished } from 'vitest';
import { z } from 'zod';
import { connectTo, settled, show } from '../../scripts/stage.ts';
import { startPreview } from '../../src/preview/server.ts';
import { borrowPage, openPage } from './pages.ts';

const idlePreviews = [];

/**
 * The address of a preview that passes requests to `forward` until the test ends. It then serves another test, since
 * Chromium compiles the scripts of an address that it knows only once. Open the page after this, so that it closes first.
 */
async function borrowPreview(forward) {
  const preview = idlePreviews.pop() ?? {};
  preview.forward = forward;
  preview.url ??= (await startPreview((...request) => preview.forward(...request), 'test')).url;
  onTestFinished(() => {
    preview.forward = () => Promise.reject(new Error('The test has ended.'));
    idlePreviews.push(preview);
  });
  return preview.url;
}

/**
 * Playwright finds both frames anew at each use of a frame locator, which doubles the cost of a test. So this goes
 * straight to `frame` for as long as that is in the page, and only then to the locator.
 */
function throughFrame(frame, frameLocator) {
  const target = () => (frame.isDetached() ? frameLocator : frame);
  return new Proxy({}, { has: (_, name) => name in target(), get: (_, name) => target()[name]?.bind?.(target()) });
}

/**
 * Shows what `make` returns. Options: those of `show`, and `tools` (callbacks by name, which get any arguments),
 * `vitrine` (its options), `prepare` (which gets it), `browser` (the options of its context), `intercept`, `tolerate`,
 * and `wait: false` for a view that is not meant to settle.
 */
export async function openView(
  make,
  { tools = {}, vitrine: options, prepare, intercept, tolerate, browser: context, wait = true, ...showing } = {},
) {
  const vitrine = new Vitrine(options);
  prepare?.(vitrine);
  vitrine.registerTool('subject', {}, make);
  for (const [name, callback] of Object.entries(tools))
    vitrine.registerTool(name, { inputSchema: z.looseObject({}) }, callback);
  const requests = [];
  const { forward } = await connectTo(vitrine.attach(new McpServer({ name: 'test', version: '1' })));
  const previewUrl = await borrowPreview((method, params, signal) => {
    if (params.name === 'vitrine_view') requests.push(params.arguments);
    return (intercept?.(forward) ?? forward)(method, params, signal);
  });
  const page = await (context ? openPage({ tolerate, ...context }) : borrowPage(tolerate));
  // A view that does not settle may never get a frame.
  const [frame, frameLocator] = await Promise.all([
    wait && page.waitForEvent('framenavigated', (each) => each.url() === 'about:srcdoc'),
    show(page, previewUrl, 'subject', showing),
  ]);
  const view = frame ? throughFrame(frame, frameLocator) : frameLocator;
  if (wait) await settled(page, view);
  const text = () => view.locator('main').innerText();
  const lastTold = async (type) => (await page.locator(`[data-event="${type}"] pre`).allInnerTexts()).at(-1);
  return {
    vitrine,
    page,
    view,
    requests,
    text,
    sees: (words) => expect.poll(text).toContain(words),
    /** What the host was last asked for: 'Model context', 'Chat message', 'Link' or 'Download'. */
    told: (type) => expect.poll(() => lastTold(type)),
    /** Makes the last call that the model was told of, as the model would, and gives the answer's lines. */
    async asModel(more) {
      const [, given] = [...(await lastTold('Model context')).matchAll(/call vitrine_read_result with (.*)/g)].at(-1);
      const params = { name: 'vitrine_read_result', arguments: { ...JSON.parse(given), ...more } };
      return (await forward('tools/call', params)).content[0].text.split('\n');
    },
    press: async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    },
    button: (name) => view.getByRole('button', { name, exact: true }),
    /** Chooses an item in the menu of the first chart. */
    async fromMenu(name) {
      await view.getByRole('button', { name: 'Chart menu' }).first().click();
      await view
        .locator('[role^="menuitem"]')
        .and(view.getByLabel(name).or(view.getByText(name)))
        .click();
    },
  };
}

/** The bytes of the picture that the first chart's menu saves in this format. */
export async function saved({ page, fromMenu }, format) {
  const [download] = await Promise.all([page.waitForEvent('download'), fromMenu(`Save ${format}`)]);
  return readFile(await download.path());
}

export { many } from './content.ts';
export { complaintsOf, openPage } from './pages.ts';
