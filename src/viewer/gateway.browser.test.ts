// Each call that a view makes reaches the server, once, where tools' names have a prefix.
import { McpServer } from '@modelcontextprotocol/server';
import { RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { previewOf, settled, show } from '../../scripts/stage.ts';
import { many, openPage, openView } from '../../test/support/browser.ts';
import { call, connect, handleOf } from '../../test/support/connect.ts';

const form = () => RichContent.form({ type: 'object', properties: {} }, { submitTool: 'save' });

test.each(['gateway', 'gateway-no-meta', 'adds-prefix'])(
  "%s: a form, an action, an own kind's script and call, and a live refresh all work",
  async (host) => {
    const ran = [];
    const tool = (name) => () => skillSuccess(`Ran ${name} as call ${ran.push(name)}`);
    // The comment makes the script too large for the page.
    const body = `/*${'x'.repeat(300_000)}*/ element.append('Move'); element.onclick = () => api.callTool('move');`;
    const kinds = {};
    let version = 0;
    const prepare = (vitrine) => {
      const script = new Function('element', 'data', 'api', body);
      kinds.mover = vitrine.kind('mover', { schema: z.any(), summarize: () => 'A mover.', script });
      vitrine.registerTool('clock', {}, clock);
    };
    const clock = () => RichContent.markdown(`Version ${++version}`).withRefresh({ tool: 'clock', on: 'clock://now' });
    const table = RichContent.table(many(30, (index) => ({ name: `web${index}` }))).withActions([
      { label: 'Delete', tool: 'remove' },
    ]);
    const { vitrine, view, button, sees, told, requests } = await openView(
      () => RichContent.dashboard([form(), table, kinds.mover(1), clock()]),
      { host, prepare, tools: { save: tool('save'), remove: tool('remove'), move: tool('move') } },
    );
    await button('Submit').click();
    await sees('Ran save');
    await told('Model context').toContain('which called shop__save with');
    await view.getByRole('searchbox').fill('web1');
    await told('Model context').toContain('call shop__vitrine_read_result with');
    await button('Delete').click();
    await sees('Ran remove');
    await view.getByText('Move', { exact: true }).click();
    await told('Model context').toContain('Ran move');
    vitrine.notifyUpdated('clock://now');
    await sees('Version 2');
    expect(ran).toEqual(['save', 'remove', 'move']);
    expect(requests.filter(({ ask }) => ask === 'names')).toHaveLength(1);
  },
);

/** Stands between the preview and the server, as a real gateway does. */
const gateway = (prefix) => (forward) => async (method, params, signal) => {
  if (method === 'tools/list') {
    const { tools } = await forward(method, params, signal);
    return { tools: tools.map((tool) => ({ ...tool, name: prefix + tool.name })) };
  }
  if (method !== 'tools/call') return forward(method, params, signal);
  if (params.name.startsWith(prefix))
    return forward(method, { ...params, name: params.name.slice(prefix.length) }, signal);
  return { content: [{ type: 'text', text: `Unknown tool: ${params.name}` }], isError: true };
};

test('a view that vitrine_show_result drew pages behind two gateways, on a host that drops _meta', async () => {
  const vitrine = new Vitrine();
  vitrine.registerTool('frames', {}, () => RichContent.table(many(9000, (index) => ({ name: `frame${index}` }))));
  const args = { handle: handleOf(await call(await connect(vitrine), 'frames')) };
  const server = vitrine.attach(new McpServer({ name: 'test', version: '1' }));
  const preview = await previewOf(server, (forward) => gateway('hub-')(gateway('shop_')(forward)));
  onTestFinished(preview.close);
  const page = await openPage({ tolerate: /502/ });
  const view = await show(page, preview.url, 'hub-shop_vitrine_show_result', { args, host: 'tools-only' });
  await settled(page, view);
  await view.getByRole('grid').focus();
  await page.keyboard.press('Control+End');
  await expect.poll(() => view.getByRole('grid').innerText()).toContain('frame8999');
});

test('on a host with no toolInfo, the view says why a gateway may have refused its call', async () => {
  let saves = 0;
  const { page, view, button, sees } = await openView(form, {
    host: 'gateway',
    tools: { save: () => skillSuccess(`Saved ${++saves}`) },
  });
  await page.addInitScript(() =>
    addEventListener('message', ({ data }) => {
      delete data?.result?.hostContext?.toolInfo;
    }),
  );
  await page.reload();
  await settled(page, view);
  await button('Submit').click();
  await sees("Tool save not found. If a gateway puts a prefix before tools' names");
  expect(saves).toBe(0);
});
