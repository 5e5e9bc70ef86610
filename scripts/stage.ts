// Shows a server's tools in the real preview, for the browser tests and the pictures in the docs.
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { InMemoryTransport, type McpServer } from '@modelcontextprotocol/server';
import type { Frame, FrameLocator, Page } from 'playwright-core';
import type { Forward } from '../src/preview/api.ts';
import { type Preview, startPreview } from '../src/preview/server.ts';
import { APPS } from '../src/protocol/apps.ts';

export interface Showing {
  args?: object;
  host?: string;
  theme?: 'light' | 'dark';
  width?: number;
}

/** Connects a client to the server, as a host would. */
export async function connectTo(server: McpServer): Promise<{ forward: Forward; name: string }> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'stage', version: '1' }, { capabilities: APPS });
  await server.connect(far);
  await client.connect(near);
  const forward: Forward = (method, params, signal) => client.request({ method, params: { ...params } }, { signal });
  return { forward, name: client.getServerVersion()?.name ?? '' };
}

/** `intercept` may delay or change what passes between the page and the server. */
export async function previewOf(
  server: McpServer,
  intercept = (forward: Forward): Forward => forward,
): Promise<Preview> {
  const { forward, name } = await connectTo(server);
  return startPreview(intercept(forward), name);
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

/** Runs in the view. It gives a text that changes with what is drawn, or none while anything is still to come. */
function drawnState(): string | undefined {
  const main = document.querySelector('main');
  if (!main?.firstElementChild || main.querySelector('[aria-busy="true"]')) return undefined;
  for (const thumbnail of main.querySelectorAll('.thumbnail:empty'))
    if (thumbnail.getBoundingClientRect().height > 0) return undefined;
  if (Math.abs(document.body.getBoundingClientRect().height - innerHeight) > 1) return undefined;
  return `${innerHeight} ${main.innerHTML.length}`;
}

/** Waits until nothing is loading and the frame is as high as its content. */
export async function settled(page: Page, view: Frame | FrameLocator): Promise<void> {
  let before: string | undefined;
  for (let tries = 0; tries < 1_000 && !page.isClosed(); tries++) {
    const now = await ('evaluate' in view ? view.evaluate(drawnState) : view.locator('main').evaluate(drawnState));
    if (now && now === before) return;
    before = now;
    await sleep(50);
  }
  throw new Error('The view did not settle.');
}
