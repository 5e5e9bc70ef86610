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

/** A million rows from a server behind the proxy, beside the model's summary and one of its questions. */
export async function drawReadmePicture(page: Page, path: string): Promise<void> {
  const command = [process.execPath, 'dist/cli.js'];
  const server = [process.execPath, '--import', 'tsx', 'scripts/flights-server.ts'];
  const args = ['dist/cli.js', 'preview', '--', ...command, 'proxy', '--store', 'memory', '--', ...server];
  const preview = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [line] = await once(createInterface(preview.stdout), 'line');
    const view = await show(page, /http:\S+/.exec(line)?.[0] as string, 'export_flights', { width: 620 });
    await view.getByRole('gridcell').first().waitFor({ timeout: 300_000 });
    await settled(page, view);
    await page.getByText('Ask as the model').click();
    const box = page.getByLabel('Question as JSON');
    const lines = Object.entries({ ...JSON.parse(await box.inputValue()), ...QUESTION });
    await box.fill(`{${lines.map(([key, value]) => `"${key}": ${JSON.stringify(value)}`).join(',\n ')}}`);
    await page.getByLabel('Tool to ask').selectOption('vitrine_show_result');
    await page.getByRole('button', { name: 'Ask', exact: true }).click();
    await settled(page, page.frameLocator('.drawing .frame').frameLocator('iframe'));
    await page.addStyleTag({ content: '.sides { padding: 12px }' });
    await page.locator('.sides').screenshot({ path });
  } finally {
    preview.kill();
  }
}
