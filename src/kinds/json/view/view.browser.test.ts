import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { RichContent, skillSuccess } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openPage, openView } from '../../../../test/support/browser.ts';
import { run } from '../../../../test/support/processes.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';

const users = (length) => many(length, (id) => ({ id, name: `User ${id}`, tags: ['a', 'b'] }));
const pathIn = (view) => expect.poll(() => view.getByLabel('Path', { exact: true }).inputValue());

test('a million items open with no request, and only the pages in sight are fetched', async () => {
  const { view, sees, press, requests } = await openView(() => RichContent.json(many(1_000_000, (index) => index * 2)));
  expect(requests).toEqual([]);
  await view.getByRole('tree').focus();
  await press('End');
  await sees('1999998');
  await pathIn(view).toBe('[999999]');
  expect(requests.map(({ query }) => query.offset)).toEqual([999_900]);
  expect(await view.getByRole('treeitem').count()).toBeLessThan(30);
  const facts = (row) => [row.ariaLevel, row.ariaPosInSet, row.ariaSetSize];
  expect(await view.getByRole('treeitem').last().evaluate(facts)).toEqual(['1', '1000000', '1000000']);
});

test('it follows the ARIA tree keyboard pattern, and copies the path', async () => {
  const { view, press, button, sees } = await openView(() => RichContent.json({ 'all users': users(500), total: 500 }));
  await view.getByRole('tree').focus();
  const steps = [
    [['ArrowRight', 'ArrowRight'], '["all users"][0]'],
    [['Enter', 'ArrowDown', 'ArrowDown'], '["all users"][0].name'],
    [['ArrowDown', 'ArrowDown'], '["all users"][1]'],
    [['End', 'ArrowUp'], '["all users"][499]'],
    [['ArrowRight', 'ArrowDown'], '["all users"][499].id'],
    [['ArrowLeft', 'ArrowLeft', 'ArrowLeft'], '["all users"]'],
    [['ArrowLeft', 'ArrowDown'], 'total'],
  ];
  for (const [keys, path] of steps) {
    await press(...keys);
    await pathIn(view).toBe(path);
  }
  await button('Copy the path').click();
  await sees('Copied.');
});

test('a search covers what was never fetched, and clearing it shows the match in its place', async () => {
  const { view, sees, press } = await openView(() => RichContent.json({ users: users(20_000) }));
  const search = view.getByRole('searchbox');
  await search.fill('no such');
  await sees('Nothing matches.');
  await search.fill('USER 1');
  await sees('11,111 matches');
  await view.getByRole('tree').focus();
  await press('End');
  await pathIn(view).toBe('users[19999].name');
  await search.fill('');
  await sees('1 key');
  await pathIn(view).toBe('users[19999].name');
  await expect.poll(() => view.locator('[data-active]').textContent()).toBe('name"User 19999"');
});

test('a long string can be read to its end', async () => {
  const log = `${'line\n'.repeat(15_000)}the end`;
  const { view, button } = await openView(() => RichContent.json({ log }));
  await button('Show more (25,007 characters left)').click();
  await expect.poll(() => view.getByRole('region', { name: 'Value' }).textContent()).toBe(log);
});

test('a selection reaches the model, and reaches an action whole', async () => {
  const value = { users: users(50), total: 50 };
  const calls = [];
  const act = ({ selection }) => calls.push(selection) && skillSuccess('Acted');
  const make = () => RichContent.json(value).withActions([{ label: 'Act', tool: 'act', needs: 'some' }]);
  const { view, press, told, button, sees, asModel } = await openView(make, { tools: { act } });
  await view.getByRole('tree').focus();
  await press('Shift+ArrowDown');
  await told('Model context').toMatch(/selected 2 values in the JSON:\n- users: \[.*….*\n- total: 50\n/);
  expect(await asModel({ path: 'total' })).toEqual(['50']);
  await button('Act').click();
  await sees('Acted');
  expect(calls).toEqual([
    [
      { path: 'users', value: value.users },
      { path: 'total', value: 50 },
    ],
  ]);
});

test('a refresh keeps what is open, active and selected, where it has moved to', async () => {
  let runs = 0;
  const make = () => {
    const all = users(5_000).map((user) => ({ ...user, name: `Run ${runs}` }));
    return RichContent.json({ ...(runs++ > 0 && { added: true }), users: all, total: 1 }).withRefresh({
      tool: 'subject',
    });
  };
  const { view, press, button, told, sees } = await openView(make);
  await view.getByRole('tree').focus();
  await press('ArrowRight', 'End', 'ArrowUp');
  await pathIn(view).toBe('users[4999]');
  await press('ArrowRight', 'ArrowDown', 'ArrowDown', ' ');
  await told('Model context').toContain('users[4999].name: "Run 0"');
  await button('Refresh').click();
  await told('Model context').toContain('users[4999].name: "Run 1"');
  await sees('3 keys');
  await pathIn(view).toBe('users[4999].name');
  expect(await view.locator('[aria-selected="true"]').textContent()).toBe('name"Run 1"');
});

test('a page that fails says why, and can be tried again', async () => {
  let isDown = false;
  const intercept = (forward) => (method, params, signal) =>
    isDown
      ? Promise.resolve({ isError: true, content: [{ type: 'text', text: 'Down' }] })
      : forward(method, params, signal);
  const { view, press, button, sees } = await openView(() => RichContent.json(users(5_000)), { intercept });
  isDown = true;
  await view.getByRole('tree').focus();
  await press('End');
  await view.getByRole('alert').waitFor();
  isDown = false;
  await button('Try again').click();
  await sees('User 4999');
});

test('a refresh keeps a search, and what is open among its matches', async () => {
  let runs = 0;
  const make = () => RichContent.json({ other: 1, wanted: { run: ++runs * 111 } }).withRefresh({ tool: 'subject' });
  const { view, press, button, sees } = await openView(make);
  await view.getByRole('searchbox').fill('wanted');
  await sees('1 match');
  await view.getByRole('tree').focus();
  await press('ArrowRight', 'ArrowDown');
  await button('Refresh').click();
  await sees('222');
  expect(await view.getByRole('treeitem').allTextContents()).toEqual(['wanted1 key', 'run222']);
  await pathIn(view).toBe('wanted.run');
});

test('a saved page scrolls and searches with no server', async () => {
  const path = join(await scratchFolder(), 'view.html');
  const args = ['show_kind', '--args', '{"kind":"json","example":"large"}', '--html', path];
  await run(process.execPath, ['dist/cli.js', 'call', ...args, '--', process.execPath, 'examples/demo/dist/server.js']);
  const page = await openPage({ offline: true });
  await page.goto(pathToFileURL(path).href);
  const view = page.frameLocator('.frame');
  await view.getByRole('tree').press('End');
  await pathIn(view).toBe('[19999]');
  await view.getByRole('searchbox').fill('20999');
  await pathIn(view).toBe('[19998].id');
});
