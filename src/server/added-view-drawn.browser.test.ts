import { McpServer } from '@modelcontextprotocol/server';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, onTestFinished, test } from 'vitest';
import { previewOf, show } from '../../scripts/stage.ts';
import { openPage } from '../../test/support/browser.ts';
import { many } from '../../test/support/content.ts';

test('a host that passes on only the content draws the view', async () => {
  const vitrine = new Vitrine();
  const orders = many(30, (id) => ({ id, total: id * 10 }));
  const given = { content: [{ type: 'text', text: JSON.stringify({ orders }) }], structuredContent: { orders } };
  vitrine.registerTool('orders', { view: ({ structuredContent }) => RichContent.auto(structuredContent) }, () => given);
  const preview = await previewOf(vitrine.attach(new McpServer({ name: 'test', version: '1' })));
  onTestFinished(preview.close);
  const view = await show(await openPage(), preview.url, 'orders', { host: 'content-only' });
  await expect.poll(() => view.locator('main').innerText()).toContain('30 rows');
});
