// Draws the pictures in docs/images from the demo server.
import { demoServer } from '../examples/demo/demo.ts';
import { RichContentKind } from '../src/index.ts';
import { launchChromium } from './browser.ts';
import { drawConceptsPicture, drawProxyPicture, drawReadmePicture } from './readme-picture.ts';
import { previewOf, settled, show } from './stage.ts';

// A frame in another process takes its scale from the flag, not from the page.
const [browser, preview] = [await launchChromium('--force-device-scale-factor=1.5'), await previewOf(demoServer())];
const page = await browser.newPage({
  viewport: { width: 1420, height: 1200 },
  deviceScaleFactor: 1.5,
  locale: 'en-US',
});

for (const kind of Object.values(RichContentKind)) {
  await settled(page, await show(page, preview.url, 'show_kind', { args: { kind }, host: 'minimal' }));
  await page.locator('.frame').screenshot({ path: `docs/images/${kind}.png` });
}

const orders = await show(page, preview.url, 'show_kind', {
  args: { kind: 'table', example: 'orders' },
  host: 'minimal',
});
await orders.getByRole('button', { name: 'Explore Customer' }).click();
await orders.getByRole('button', { name: /^Contoso/ }).click();
await settled(page, orders);
await page.locator('.frame').screenshot({ path: 'docs/images/table-exploring.png' });

const jobs = await show(page, preview.url, 'jobs', { host: 'minimal' });
await jobs.getByText('Frames rendered').waitFor();
await page.waitForTimeout(12_000);
for (const name of ['Atrium', 'Desert']) await jobs.getByRole('gridcell', { name }).first().click();
await jobs.getByRole('button', { name: 'Cancel' }).click();
await settled(page, jobs);
await page.locator('.frame').screenshot({ path: 'docs/images/jobs.png' });

const tasks = await show(page, preview.url, 'tasks', { host: 'minimal' });
await tasks.getByLabel('Rig the gulls', { exact: true }).check();
await settled(page, tasks);
await page.locator('.frame').screenshot({ path: 'docs/images/kanban.png' });

await drawConceptsPicture(page, 'docs/images/view-and-summary.png');
await drawReadmePicture(page, preview.url, 'docs/images/linked-dashboard.png');
await drawProxyPicture(page, 'docs/images/preview.png');

await browser.close();
preview.close();
