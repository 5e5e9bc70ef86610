// Draws the pictures of the README and of the manual's first page.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Page } from 'playwright-core';
import { settled, show } from './stage.ts';

const QUESTION = {
  groupBy: [{ column: 'date', unit: 'weekday', as: 'day' }],
  aggregate: [{ op: 'mean', column: 'delay', as: 'mean delay' }],
  chart: { mark: 'bar', x: 'day', y: 'mean delay' },
};

const TSX = [process.execPath, '--import', 'tsx'];

/** Runs the preview command on a server, lets `prepare` set up the page, and saves a picture of both of its sides. */
async function drawPreview(
  page: Page,
  path: string,
  server: string[],
  prepare: (url: string) => Promise<void>,
): Promise<void> {
  const args = ['dist/cli.js', 'preview', '--', ...server];
  const preview = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [line] = await once(createInterface(preview.stdout), 'line');
    await prepare(/http:\S+/.exec(line)?.[0] as string);
    await page.addStyleTag({ content: '.sides { padding: 12px }' });
    await page.locator('.sides').screenshot({ path });
  } finally {
    preview.kill();
  }
}

/** The dashboard of the manual's first example, beside its summary. */
export function drawConceptsPicture(page: Page, path: string): Promise<void> {
  return drawPreview(page, path, [...TSX, 'examples/docs/first-server.ts'], async (url) => {
    const view = await show(page, url, 'sales', { width: 620 });
    await view.getByRole('gridcell').first().waitFor();
    await settled(page, view);
  });
}

/** The demo's 3,000,000 flights, with a filter from the bar and a brush. `url` is that of the demo's preview. */
export async function drawReadmePicture(page: Page, url: string, path: string): Promise<void> {
  const view = await show(page, url, 'flight_dashboard', { args: { all: true }, host: 'minimal', width: 1_000 });
  await view.getByRole('gridcell').first().waitFor({ timeout: 300_000 });
  await settled(page, view);
  await view.getByRole('group', { name: 'Filters' }).getByRole('button', { name: 'date' }).click();
  await view.getByLabel('From', { exact: true }).fill('2001-01-15');
  await view.getByLabel('To', { exact: true }).fill('2001-06-30');
  await page.keyboard.press('Escape');
  await settled(page, view);

  const box = await view.locator('.chart-frame').first().boundingBox();
  if (!box) throw new Error('The chart of distances is not shown.');
  const moveTo = (share: number): Promise<void> =>
    page.mouse.move(box.x + share * box.width, box.y + box.height / 2, { steps: 4 });
  await moveTo(0.2);
  await page.mouse.down();
  await moveTo(0.42);
  await page.mouse.up();
  await page.mouse.move(0, 0);
  await view.locator('.chart-brush').waitFor();
  await settled(page, view);
  await page.locator('.frame').screenshot({ path });
}

/** A million rows from a server behind the proxy, beside the model's summary and one of its questions. */
export function drawProxyPicture(page: Page, path: string): Promise<void> {
  const proxy = [process.execPath, 'dist/cli.js', 'proxy', '--store', 'memory', '--'];
  return drawPreview(page, path, [...proxy, ...TSX, 'scripts/flights-server.ts'], async (url) => {
    const view = await show(page, url, 'export_flights', { width: 620 });
    await view.getByRole('gridcell').first().waitFor({ timeout: 300_000 });
    await settled(page, view);
    await page.getByText('Ask as the model').click();
    const box = page.getByLabel('Question as JSON');
    const lines = Object.entries({ ...JSON.parse(await box.inputValue()), ...QUESTION });
    await box.fill(`{${lines.map(([key, value]) => `"${key}": ${JSON.stringify(value)}`).join(',\n ')}}`);
    await page.getByLabel('Tool to ask').selectOption('vitrine_show_result');
    await page.getByRole('button', { name: 'Ask', exact: true }).click();
    await settled(page, page.frameLocator('.drawing .frame').frameLocator('iframe'));
  });
}
