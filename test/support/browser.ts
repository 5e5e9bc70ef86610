// Draws results in real Chromium, through the real preview: its sandbox is on a second origin, under the default CSP.
import { McpServer } from '@modelcontextprotocol/server';
import { Vitrine } from 'mcp-vitrine';
import { afterAll, expect, onTestFinished } from 'vitest';
import { z } from 'zod';
import { launchChromium } from '../../scripts/browser.ts';
import { previewOf, settled, show } from '../../scripts/stage.ts';
import type { Forward } from '../../src/preview/api.ts';

let browser: ReturnType<typeof launchChromium> | undefined;
afterAll(async () => (await browser)?.close());

/** The page's errors, warnings and CSP violations, as they come. */
export async function complaintsOf(page) {
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && complaints.push(message.text()));
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) => console.error(`CSP: ${event.violatedDirective}`)),
  );
  return complaints;
}

/** A page that fails its test on any error, warning or CSP violation, unless `tolerate` matches it. */
export async function openPage({ tolerate, ...options } = {}) {
  browser ??= launchChromium();
  const context = await (await browser).newContext({
    viewport: { width: 1400, height: 1200 },
    locale: 'en-US',
    timezoneId: 'UTC',
    ...options,
  });
  const page = await context.newPage();
  const complaints = await complaintsOf(page);
  onTestFinished(async () => {
    await context.close();
    expect(complaints.filter((complaint) => !tolerate?.test(complaint))).toEqual([]);
  });
  return page;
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
  let direct: Forward;
  const recording = (forward) => {
    direct = forward;
    return (method, params, signal) => {
      if (params.name === 'vitrine_view') requests.push(params.arguments);
      return (intercept?.(forward) ?? forward)(method, params, signal);
    };
  };
  const preview = await previewOf(vitrine.attach(new McpServer({ name: 'test', version: '1' })), recording);
  onTestFinished(preview.close);
  const page = await openPage({ tolerate, ...context });
  const view = await show(page, preview.url, 'subject', showing);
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
      return (await direct('tools/call', params)).content[0].text.split('\n');
    },
    press: async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    },
    button: (name) => view.getByRole('button', { name, exact: true }),
  };
}

export { many } from './content.ts';
