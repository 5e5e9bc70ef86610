// A page that is used again must carry nothing over. These tests are steps, and run in order.
import { expect, test } from 'vitest';
import { borrowPage } from './pages.ts';

const BUTTON = 'data:text/html,<button onclick="this.textContent = event.shiftKey">Press</button>';
let last: unknown;

/** Gives a page, and whether the step before had the same one. */
async function next(tolerate) {
  const page = await borrowPage(tolerate);
  await page.goto(BUTTON);
  const before = last;
  last = page.getByRole('button').page();
  return { page, isSame: last === before };
}

test('one test makes a complaint that it tolerates, and leaves the pointer on a button', async () => {
  const { page } = await next(/expected/);
  await page.evaluate(() => console.error('expected'));
  await page.getByRole('button').hover();
  expect(await page.locator('button:hover').count()).toBe(1);
});

test('the next has that page without either, and holds down a key', async () => {
  const { page, isSame } = await next();
  await page.screenshot();
  expect([isSame, await page.locator('button:hover').count()]).toEqual([true, 0]);
  await page.keyboard.down('Shift');
});

test('the next has no key held, and adds a script', async () => {
  const { page } = await next();
  await page.getByRole('button').click();
  expect(await page.getByRole('button').innerText()).toBe('false');
  await page.addInitScript('window.left = true');
});

test('the next has no script', async () => {
  const { page } = await next();
  expect(await page.evaluate('window.left')).toBeUndefined();
});
