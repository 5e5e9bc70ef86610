import { expect, onTestFinished, test } from 'vitest';
import { settled, show } from '../../scripts/stage.ts';
import { many, openPage } from '../../test/support/browser.ts';
import { clientOf, inBlocks, PLAIN, proxied } from '../../test/support/proxy.ts';
import { startPreview } from '../preview/server.ts';

async function previewing(timezoneId = 'UTC') {
  const client = await clientOf(await proxied(PLAIN, '--over', '500'), { env: { TZ: timezoneId } });
  const preview = await startPreview((method, params) => client.request({ method, params }), 'proxy');
  onTestFinished(preview.close);
  const page = await openPage({ timezoneId });
  return { page, open: (tool, args, host) => show(page, preview.url, tool, { args, host }) };
}

test.each(['standard', 'content-only'])('%s: a table is drawn, whether it was held or not', async (host) => {
  const { page, open } = await previewing();
  for (const count of [3, 50_000]) {
    const view = await open('orders', { count }, host);
    await settled(page, view);
    await view.getByRole('grid').focus();
    await page.keyboard.press('Control+End');
    await view
      .getByRole('gridcell', { name: new RegExp(`^${String(count - 1).replace(/999$/, ',?999')}$`) })
      .first()
      .waitFor();
    expect(await view.getByRole('heading').innerText()).toBe('orders');
  }
});

test('a small table and a held one show the same cells, in the zone of the machine', async () => {
  const { page, open } = await previewing('Asia/Kolkata');
  const drawn = [];
  for (const padding of ['', '\n'.repeat(500)]) {
    const csv = `Orders;;\nid;at;total\n007;2026-01-31T20:00:00Z;1.200,50\n008;2026-02-01T01:00:00Z;80,00${padding}`;
    const view = await open('give', { result: inBlocks(csv) });
    await settled(page, view);
    drawn.push(await view.locator('main').innerText());
  }
  expect(drawn[0]).toMatch(/notes Orders.*007.*01:30.*1\.200,50/s);
  expect(drawn[1]).toBe(drawn[0]);
});

test('any other small result takes no room', async () => {
  const { page, open } = await previewing();
  const heightOfFrame = () => page.locator('.frame').evaluate(({ clientHeight }) => clientHeight);
  for (const result of [
    inBlocks('Saved, at last.'),
    inBlocks(`It was at vitrine://results/${'0'.repeat(32)}.`),
    inBlocks(JSON.stringify({ names: many(3, String) })),
    { ...inBlocks('a,b\n1,2'), isError: true },
  ]) {
    const view = await open('give', { result });
    await expect.poll(heightOfFrame).toBe(0);
    await page.waitForTimeout(500);
    expect([await view.locator('main').innerHTML(), await heightOfFrame()]).toEqual(['', 0]);
  }
});
