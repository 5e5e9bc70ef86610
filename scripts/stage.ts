// Shows a server's tools in the real preview, for the browser tests and the pictures in the docs.
import { Client } from '@modelcontextprotocol/client';
import { InMemoryTransport, type McpServer } from '@modelcontextprotocol/server';
import type { FrameLocator, Page } from 'playwright-core';
import type { Forward } from '../src/preview/api.ts';
import { type Preview, startPreview } from '../src/preview/server.ts';
import { APPS } from '../src/protocol/apps.ts';

export interface Showing {
  args?: object;
  host?: string;
  theme?: 'light' | 'dark';
  width?: number;
}

/** `intercept` may delay or change what passes between the page and the server. */
export async function previewOf(
  server: McpServer,
  intercept = (forward: Forward): Forward => forward,
): Promise<Preview> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'stage', version: '1' }, { capabilities: APPS });
  await server.connect(far);
  await client.connect(near);
  const forward: Forward = (method, params, signal) => client.request({ method, params: { ...params } }, { signal });
  return startPreview(intercept(forward), client.getServerVersion()?.name ?? '');
}

/** Runs the tool, and gives its view. */
export async function show(
  page: Page,
  previewUrl: string,
  tool: string,
  { args = {}, host = 'standard', theme = 'light', width = 720 }: Showing = {},
): Promise<FrameLocator> {
  await page.goto(
    `${previewUrl}&${new URLSearchParams({ tool, args: JSON.stringify(args), host, theme, width: String(width) })}`,
  );
  return page.frameLocator('.frame').frameLocator('iframe');
}

/** Waits until nothing is loading and the frame is as high as its content. */
export async function settled(page: Page, view: FrameLocator): Promise<void> {
  await view.locator('main > *').first().waitFor();
  const state = (): Promise<string> =>
    view.locator('main').evaluate((main) => {
      const blank = [...main.querySelectorAll('.thumbnail:empty')].some(
        (each) => each.getBoundingClientRect().height > 0,
      );
      const busy =
        blank ||
        main.querySelector('[aria-busy="true"]') ||
        Math.abs(document.body.getBoundingClientRect().height - innerHeight) > 1;
      return busy ? '' : `${innerHeight} ${main.innerHTML.length}`;
    });
  for (let before = '', tries = 0; tries < 600; tries++) {
    const now = await state();
    if (now && now === before) return;
    before = now;
    await page.waitForTimeout(40);
  }
  throw new Error('The view did not settle.');
}
