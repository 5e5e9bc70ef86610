import { RichContent, RichContentKind, skillError, skillSuccess } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { settled } from '../../scripts/stage.ts';
import { many, openView } from '../../test/support/browser.ts';
import { examplesOf } from '../kinds/example.ts';
import { ballPng } from '../kinds/image/examples.ts';

/** Opens a view that fails its test if the page's root is ever drawn anew. `echoed` waits for that many echoes. */
async function openWatched(make, options) {
  const opened = await openView(make, options);
  const main = opened.view.locator('main');
  await main.evaluate((element) => {
    window.shown = element.lastElementChild;
    window.echoes = 0;
    addEventListener('message', ({ data }) => data.method === 'ui/notifications/tool-result' && window.echoes++);
  });
  const staysAfter = async (echoes) => {
    await expect.poll(() => main.evaluate(() => window.echoes)).toBeGreaterThanOrEqual(echoes);
    await settled(opened.page, opened.view);
    expect(await main.evaluate(() => window.shown.isConnected)).toBe(true);
  };
  return { ...opened, staysAfter };
}

test.each(Object.values(RichContentKind))('echo: a %s stays through an action and a refresh', async (kind) => {
  const [{ content, shows }] = await examplesOf(kind);
  const make = async () =>
    (await content()).withActions([{ label: 'Act', tool: 'act' }]).withRefresh({ tool: 'subject' });
  const tools = { act: () => skillSuccess('Acted') };
  const { button, sees, staysAfter } = await openWatched(make, { host: 'echo', tools });
  await button('Act').click();
  await staysAfter(1);
  for (const words of ['Acted', ...shows]) await sees(words);
  await button('Refresh').click();
  await staysAfter(2);
  for (const words of shows) await sees(words);
});

describe.each(['echo', 'echo-late'])('%s', (host) => {
  test('a table, a tree and a gallery stay while they fetch', async () => {
    const image = RichContent.image(ballPng([0, 114, 178], 0.35, 1_200));
    // Thumbnails are fetched only in sight, so the gallery comes first.
    const parts = [
      RichContent.gallery(many(2, () => image)),
      RichContent.table(many(5_000, (index) => ({ File: `frame${index}` }))),
      RichContent.tree([{ label: 'Top', children: many(20_000, (index) => ({ label: `Leaf ${index}` })) }]),
    ];
    const { view, sees, press, button, staysAfter } = await openWatched(() => RichContent.dashboard(parts), { host });
    await view.getByRole('grid').focus();
    await press('Control+End');
    await sees('frame4999');
    await button('Expand all').click();
    await sees('Leaf 0');
    await staysAfter(2);
    expect(await view.locator('.picture').count()).toBe(2);
  });

  test('a form stays through a failed submission and a good one', async () => {
    const replies = [skillError('Locked', 'EBUSY'), RichContent.markdown('Saved')];
    const form = RichContent.form({ type: 'object', properties: { name: { type: 'string' } } }, { submitTool: 'save' });
    const tools = { save: () => replies.shift() };
    const { view, sees, button, staysAfter } = await openWatched(() => form, { host, tools });
    await view.getByRole('textbox').fill('typed');
    for (const words of ['EBUSY', 'Saved']) {
      await button('Submit').click();
      await sees(words);
    }
    await staysAfter(2);
    expect(await view.getByRole('textbox').inputValue()).toBe('typed');
  });
});

test("a result that answers none of the view's calls still replaces it", async () => {
  const first = RichContent.markdown('First').withActions([{ label: 'Act', tool: 'act' }]);
  const { page, sees, button, text } = await openView(() => first, { tools: { act: () => skillSuccess('Acted') } });
  await button('Act').click();
  await sees('Acted');
  await page.locator('.frame').evaluate(({ contentWindow }) => {
    const params = { content: [{ type: 'text', text: 'Second' }] };
    contentWindow.postMessage({ jsonrpc: '2.0', method: 'ui/notifications/tool-result', params }, '*');
  });
  await expect.poll(text).toBe('Second');
});
