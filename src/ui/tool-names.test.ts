import { RichContent, Vitrine } from 'mcp-vitrine';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { call, connect, textOf } from '../../test/support/connect.ts';
import { decodeSlice, SCENE_META_KEY } from '../protocol/view-protocol.ts';
import { ToolNames } from './tool-names.ts';

function serverWith(...tools) {
  const vitrine = new Vitrine();
  for (const tool of tools) vitrine.registerTool(tool, {}, () => RichContent.markdown('A'));
  return connect(vitrine);
}

/** The names of a view behind a gateway that has each server under a prefix. The host adds `label` to its calls. */
function behind(servers, hostsName, ownName, label = '') {
  const asked = [];
  const names = new ToolNames(
    () => hostsName,
    async (prefix, handle) => {
      asked.push(prefix);
      const answer = await call(await servers[label + prefix], 'vitrine_view', { handle, ask: 'names' });
      return JSON.parse(decodeSlice(textOf(answer)).text);
    },
  );
  names.ownName = ownName;
  return Object.assign(names, { asked });
}

describe.each([
  ['with', (name) => name],
  ['without', () => undefined],
])('%s the scene', (_, fromScene) => {
  test.each(['', 'shop__', 'shop.', 'shop-', 'shop_', 'shop/', 'shop:', 'hub__shop.', 'my_shop_', 'list_'])(
    'the prefix "%s" is found, for tools whose names end alike',
    async (prefix) => {
      const tools = ['orders', 'list_orders', '_orders', 'vitrine_show_result'];
      const servers = { [prefix]: await serverWith(...tools.slice(0, 3)) };
      for (const tool of tools) {
        const names = behind(servers, prefix + tool, fromScene(tool));
        expect([await names.forCall('save'), names.forModel('save')]).toEqual([`${prefix}save`, `${prefix}save`]);
      }
    },
  );

  test("another server of this library is passed over, though its prefix is a start of the tool's name", async () => {
    const [ours, other] = [await serverWith('list_orders'), await serverWith('list_orders')];
    const servers = { '': other, shop_: other, shop_eu_: ours, shop_eu_list_: other };
    expect(await behind(servers, 'shop_eu_list_orders', fromScene('list_orders')).forCall('save')).toBe('shop_eu_save');
  });

  test.each([
    ['shop__', ''],
    ['mcp__shop__', ''],
    ['shop.', ''],
    ['hub__', 'shop_'],
  ])('a host that adds "%s" itself is sent only "%s"', async (label, prefix) => {
    const servers = { [label + prefix]: await serverWith('orders', 'list_orders') };
    const names = behind(servers, `${label}${prefix}list_orders`, fromScene('list_orders'), label);
    expect([await names.forCall('save'), names.forModel('save')]).toEqual([`${prefix}save`, `${label}${prefix}save`]);
    const { length } = names.asked;
    await names.forCall('save');
    expect(names.asked).toHaveLength(length);
  });

  test('while the server is down names stay bare, and afterwards the prefix is found', async () => {
    const servers = {};
    const names = behind(servers, 'shop__orders', fromScene('orders'));
    expect(await names.forCall('save')).toBe('save');
    servers.shop__ = await serverWith('orders');
    expect(await names.forCall('save')).toBe('shop__save');
  });
});

test('a scene names its tool, so that nothing is asked without a gateway, and once behind one', async () => {
  const server = await serverWith('list_orders');
  const { tool } = (await call(server, 'list_orders'))._meta[SCENE_META_KEY];
  for (const [prefix, asked] of [
    ['', []],
    ['shop', ['shop']],
  ]) {
    const names = behind({ [prefix]: server }, `${prefix}list_orders`, tool);
    expect(names.forModel('save')).toBe(`${prefix}save`);
    expect(await Promise.all([names.forCall('a'), names.forCall('b')])).toEqual([`${prefix}a`, `${prefix}b`]);
    expect(names.asked).toEqual(asked);
  }
});

test('a host that names no tool is sent bare names, and nothing is guessed', async () => {
  const names = behind({}, undefined, 'orders');
  expect([await names.forCall('save'), names.forModel('save'), names.asked]).toEqual(['save', 'save', []]);
});

test('a host that never answers for an unknown name does not hold up the right one', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const ask = (prefix) => (prefix === 'shop.' ? Promise.resolve(['orders']) : new Promise(() => {}));
  const name = new ToolNames(() => 'shop.orders', ask).forCall('save');
  await vi.runAllTimersAsync();
  expect(await name).toBe('shop.save');
});
