// Gives tests their pages, in one Chromium for each worker. A page fails its test on any error, warning or CSP violation.
import { expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/browser.ts';

/** Playwright closes it when the worker ends. */
let browser: ReturnType<typeof launchChromium> | undefined;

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

async function newPage(options) {
  browser ??= launchChromium();
  const defaults = { viewport: { width: 1400, height: 1200 }, locale: 'en-US', timezoneId: 'UTC' };
  const context = await (await browser).newContext({ ...defaults, ...options });
  const page = await context.newPage();
  return { page, complaints: await complaintsOf(page) };
}

function expectNone(complaints, tolerate) {
  expect(complaints.filter((complaint) => !tolerate?.test(complaint))).toEqual([]);
}

/** A new page, in a context with these options. Complaints that match `tolerate` do not fail the test. */
export async function openPage({ tolerate, ...options } = {}) {
  const { page, complaints } = await newPage(options);
  onTestFinished(async () => {
    await page.context().close();
    expectNone(complaints, tolerate);
  });
  return page;
}

/** The members of a page that change nothing which outlasts its document. */
const LEAVES_NO_TRACE =
  /^(then|goto|reload|url|isClosed|locator|frameLocator|frames|getBy\w+|evaluate|screenshot|waitFor(Event|Timeout))$/;

const idlePages = [];

/** Stands in for `target`, and tells `onUse` the name of each member that is read. */
function watched(target, onUse) {
  return new Proxy(target, {
    get(_, name) {
      const member = onUse(String(name)) ?? target[name];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

async function reset(page) {
  // The preview stores its last call as it is hidden, and this listener runs after that one.
  await page.evaluate(() =>
    addEventListener('pagehide', () => {
      for (const storage of [sessionStorage, localStorage]) storage.clear();
    }),
  );
  await page.goto('about:blank');
  await page.mouse.move(0, 0);
}

/**
 * As `openPage`, but the page may have served other tests, which saves starting a process. It serves another only if
 * this test passes, holds down no key or button, and leaves no script, listener or setting on it.
 */
export async function borrowPage(tolerate) {
  const { page, complaints } = idlePages.pop() ?? (await newPage());
  let isClean = true;
  onTestFinished(async ({ task }) => {
    const isKept = isClean && task.result.state === 'pass';
    await (isKept ? reset(page) : page.context().close());
    const made = complaints.splice(0);
    if (isKept) idlePages.push({ page, complaints });
    expectNone(made, tolerate);
  });
  return watched(page, (name) => {
    if (name === 'mouse' || name === 'keyboard')
      return watched(page[name], (action) => {
        if (action === 'down') isClean = false;
      });
    if (!LEAVES_NO_TRACE.test(name)) isClean = false;
  });
}
