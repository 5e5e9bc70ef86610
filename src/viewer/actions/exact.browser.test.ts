// The ways to an action on the wrong items that the property test beside this file does not take, or seldom does.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { settled } from '../../../scripts/stage.ts';
import { openActing } from '../../../test/support/acting.ts';
import { many } from '../../../test/support/browser.ts';
import { gate } from '../../../test/support/tables.ts';
import { REFRESH_META_KEY } from '../../protocol/live.ts';

const ACTIONS = [
  { label: 'Use', tool: 'use' },
  { label: 'Remove', tool: 'use', needs: 'some', confirm: 'Remove {count}?', refresh: true },
];

async function open(first, options) {
  const opened = await openActing(first, ACTIONS, options);
  return { ...opened, row: (hasText) => opened.view.getByRole('treeitem').filter({ hasText }).last() };
}

test('a value inside an item is followed when the item moves, and stays in sight', async () => {
  const json = (...ids) => RichContent.json({ items: ids.map((id) => ({ id, mail: `${id}@x` })) });
  const { view, row, button, turnTo, got } = await open(json('a', 'b', 'c'));
  await row('b@x').locator('.tree-twisty').click();
  await row('b@x').click();
  await button('Remove').click();
  await turnTo(json('new', 'a', 'b', 'c'));
  expect(await view.locator('[aria-selected="true"][data-active]').textContent()).toBe('mail"b@x"');
  expect(await got('Confirm')).toEqual([{ path: 'items[2].mail', value: 'b@x' }]);
});

test('a refresh that arrives while Confirm is held down is drawn before the action runs', async () => {
  const json = (...ids) => RichContent.json(ids.map((id) => ({ id })));
  const { hold, release, intercept } = gate((params) => params._meta?.[REFRESH_META_KEY]);
  const { page, server, calls, row, button, sees } = await open(json('a', 'b'), { intercept });
  await row('"b"').click();
  await button('Remove').click();
  server.content = json('new', 'a', 'b');
  hold();
  await button('Refresh').click();
  await button('Confirm').hover();
  await page.mouse.down();
  release();
  // Nothing shows that the answer has arrived, since nothing may change under the pointer.
  await page.waitForTimeout(1_000);
  await page.mouse.up();
  await sees('Call 1');
  expect(calls).toEqual([[{ path: '[2]', value: { id: 'b' } }]]);
});

test.each([
  ['an equal item, while nothing changes', [7, 'me', 'me'], [7, 'me', 'me'], [{ path: '[2]', value: 'me' }]],
  ['no equal item, once something does', [7, 'me', 'me'], ['me', 'me', 7], []],
  ['no other record with the same id', [{ id: 1, n: 'me' }, { id: 1 }], [{ id: 1 }, { id: 2 }], []],
  ['no other record under the same key', { n: 1, top: { id: 1, n: 'me' } }, { n: 1, top: { id: 2, n: 'me' } }, []],
])('a selection in JSON passes to %s', async (_, before, after, expected) => {
  const { row, sees, turnTo, got } = await open(RichContent.json(before));
  await row('me').click();
  await sees('1 selected');
  await turnTo(RichContent.json(after));
  expect(await got()).toEqual(expected);
});

test('a match that is selected while the next matches load is followed too', async () => {
  const json = (...ids) => RichContent.json(ids.map((id) => ({ id, text: `found ${id} ${'.'.repeat(50_000)}` })));
  const { hold, release, intercept } = gate((params) => params.arguments?.query?.search);
  const opened = await open(json('a', 'b'), { intercept });
  const { page, view, server, requests, row, button, sees, got } = opened;
  await view.getByRole('searchbox').fill('found');
  await sees('2 matches');
  hold();
  server.content = json('new', 'a', 'b');
  await button('Refresh').click();
  await expect.poll(() => requests.filter(({ query }) => query?.search).length).toBe(2);
  await row('found b').click();
  release();
  await sees('3 matches');
  await settled(page, view);
  expect(await got()).toEqual([{ path: '[2].text', value: expect.stringContaining('found b') }]);
});

test('a selection of more paths than one request can name is followed and fetched whole', async () => {
  const key = 'a rather long name for a list';
  const records = many(600, (id) => ({ id, text: '.'.repeat(200) }));
  const { view, press, sees, turnTo, got } = await open(RichContent.json({ [key]: records }));
  await view.getByRole('tree').focus();
  await press('ArrowDown', 'Shift+End');
  await sees('600 selected');
  await turnTo(RichContent.json({ [key]: [{ id: 'new' }, ...records] }));
  expect(await got()).toEqual(records.map((value, index) => ({ path: `["${key}"][${index + 1}]`, value })));
});

test('a node with a long label is given whole, and is not taken for one that starts alike', async () => {
  const label = (end) => `${'folder/'.repeat(50)}${end}`;
  const { row, turnTo, got } = await open(RichContent.tree([{ label: label('a'), children: [{ label: 'leaf' }] }]));
  await row('leaf').click();
  expect(await got()).toEqual([{ label: 'leaf', path: [label('a'), 'leaf'] }]);
  await turnTo(RichContent.tree([{ label: label('b'), children: [{ label: 'leaf' }] }]));
  expect(await got()).toEqual([]);
});

test('a deleted node of a large tree cannot be acted on again, by its own buttons or those around it', async () => {
  const tree = (from) => RichContent.tree(many(5_000, (index) => ({ label: `Node ${from + index} of many` })));
  const board = (from) =>
    RichContent.dashboard([tree(from).withActions([{ label: 'Cut', tool: 'use', refresh: true }])]);
  const { hold, release, intercept } = gate();
  const { page, view, server, calls, requests, row, button, sees } = await open(board(0), { intercept });
  await row('Node 0 ').click();
  server.content = board(1);
  hold();
  const asked = requests.length;
  await button('Cut').click();
  await expect.poll(() => requests.length).toBeGreaterThan(asked);
  expect(await button('Cut').getAttribute('aria-disabled')).toBe('true');
  await button('Use').click();
  release();
  await sees('The selection changed, so "Use" was not run.');
  await settled(page, view);
  expect([calls.length, await row('Node 0 ').count()]).toEqual([1, 0]);
});

test('the items of an action that is still running are not given to the dashboard around it', async () => {
  const tree = RichContent.tree([{ label: 'Node' }]).withActions([{ label: 'Cut', tool: 'cut', refresh: true }]);
  const answer = {};
  const cut = () => new Promise((resolve) => (answer.now = resolve));
  const { row, button, sees } = await open(RichContent.dashboard([tree]), { tools: { cut } });
  await row('Node').click();
  await button('Cut').click();
  await button('Remove').click();
  await sees('"Cut" is still running.');
  await expect.poll(() => answer.now).toBeDefined();
  answer.now('Cut.');
  await sees('Cut.');
});

test('a confirmation is withdrawn when a range comes to cover as many marks, but others', async () => {
  const points = (y) =>
    RichContent.chart({
      type: 'scatter',
      data: {
        datasets: [
          {
            data: [
              { x: 0, y },
              { x: 100, y: 9 },
            ],
          },
        ],
      },
    });
  const { view, button, sees, turnTo } = await open(points(1));
  await view.locator('.chart-frame').press('ArrowRight');
  await button('Remove').click();
  await sees('Remove 1?');
  await turnTo(points(2));
  await sees('The selection changed');
});
