// A page and a preview that are used again must carry nothing over. These tests are steps, and run in order.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { openView } from './browser.ts';

const used = [];

/** Opens a view, and tells whether the step before had the same page and address. */
async function next(options) {
  const opened = await openView(() => RichContent.markdown(`Step ${used.length}`), options);
  await opened.sees(`Step ${used.length}`);
  const run = opened.page.getByRole('button', { name: 'Run' });
  const [before, now] = [used.at(-1), { page: run.page(), url: opened.page.url() }];
  used.push(now);
  return { ...opened, run, isSame: before?.page === now.page && before.url === now.url };
}

test('one test makes a complaint that it tolerates, stores a value, and leaves the pointer on a button', async () => {
  const { page, run } = await next({ tolerate: /expected/ });
  await page.evaluate(() => {
    console.error('expected');
    sessionStorage.left = localStorage.left = 'yes';
  });
  await run.hover();
  expect(await page.locator('button:hover').count()).toBe(1);
});

test('the next has that page with none of these, and holds down a key', async () => {
  const { page, isSame } = await next();
  expect([isSame, await page.locator('button:hover').count()]).toEqual([true, 0]);
  expect(await page.evaluate(() => sessionStorage.length + localStorage.length)).toBe(0);
  await page.keyboard.down('Shift');
});

test('the next has no key held, and adds a script', async () => {
  const { page } = await next();
  await page.evaluate(() => addEventListener('click', ({ shiftKey }) => Object.assign(window, { shiftKey })));
  await page.locator('h1').click();
  expect(await page.evaluate('window.shiftKey')).toBe(false);
  await page.addInitScript('window.left = true');
});

test('the next has no script', async () => {
  const { page } = await next();
  expect(await page.evaluate('window.left')).toBeUndefined();
});
