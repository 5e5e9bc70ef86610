// Actions that navigate, and the trail that leads back.
import { RichContent, skillError, skillSuccess } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { settled } from '../../../scripts/stage.ts';
import { many, openView } from '../../../test/support/browser.ts';
import { openWithWidgetState } from '../../../test/support/widget-state.ts';
import { ballPng } from '../../kinds/image/examples.ts';

const OPEN = { label: 'Open', tool: 'open', needs: 'one', navigate: true };
const rowsOf = (count) => many(count, (id) => ({ id, name: `${id % 2 ? 'odd' : 'even'}${id}` }));
const orders = (count = 5) => RichContent.table(rowsOf(count), { title: 'Orders', key: 'id' });
const detail = ({ selection: [{ id }] }) =>
  RichContent.table([{ id: id + 100, name: `line of ${id}` }], { title: `Order ${id}` }).withActions([OPEN]);

/** `calls` has the selection of each call of the tool `open`, which `answer` answers. */
async function openTrail(make, { answer = detail, tools, opener = openView, ...options } = {}) {
  const calls = [];
  const open = (args) => calls.push(args.selection) && answer(args);
  const opened = await opener(make, { tools: { open, ...tools }, ...options });
  const { view } = opened;
  const current = view.locator('.step:not([inert])');
  return {
    ...opened,
    calls,
    current,
    cell: (name) => current.getByRole('gridcell', { name, exact: true }),
    crumbs: () => expect.poll(() => view.locator('.trail li').allInnerTexts()),
  };
}

test.each(['standard', 'echo', 'echo-late', 'content-only'])(
  '%s: a row opens, and Back finds all as it was',
  async (host) => {
    const { page, view, cell, calls, crumbs, button, sees, text } = await openTrail(
      () => orders(5_000).withActions([OPEN]),
      { host },
    );
    await view.getByRole('searchbox').fill('odd');
    await sees('2,500');
    const grid = view.getByRole('grid', { name: 'Orders', includeHidden: true });
    await grid.evaluate((element) => element.scrollTo(0, 3_200));
    await cell('odd205').click();
    await cell('odd207').click();
    await cell('odd211').dblclick();
    await crumbs().toEqual(['Orders', 'Order 211']);
    expect(calls).toEqual([[{ id: 211, name: 'odd211' }]]);
    await settled(page, view);
    expect(await text()).not.toContain('odd205');
    expect(await view.locator('body').evaluate(() => innerHeight)).toBeLessThan(350);

    await button('Back').dblclick();
    await sees('2 selected');
    await settled(page, view);
    await crumbs().toEqual([]);
    expect(await view.getByRole('searchbox').inputValue()).toBe('odd');
    expect(await grid.evaluate((each) => [each.scrollTop, each === document.activeElement])).toEqual([3_200, true]);
    expect(await view.locator('[aria-selected="true"]').allInnerTexts()).toEqual(['205\nodd205', '207\nodd207']);
    expect(calls).toHaveLength(1);
  },
);

test('the keyboard goes down and up, and the model hears only of the view in sight', async () => {
  const { view, press, crumbs, told, sees } = await openTrail(() => orders().withActions([OPEN]));
  await view.getByRole('grid').focus();
  await press('ArrowDown', ' ', 'ArrowDown');
  await told('Model context').toContain('even0');
  await press('Enter');
  await crumbs().toEqual(['Orders', 'Order 1']);
  await told('Model context').toMatch(
    /now sees only the view "Order 1", which is vitrine:\/\/results\/\w{32}\. The views before it are out of sight: "Orders"\./,
  );
  await told('Model context').not.toContain('even0');
  await press('Shift+Tab', 'Enter');
  await sees('1 selected');
  await told('Model context').toMatch(/back at the first view, which is vitrine:[\s\S]*even0/);
  await press('ArrowDown', 'Enter');
  await crumbs().toEqual(['Orders', 'Order 2']);
});

test('a linked dashboard keeps its filters, of which the model hears only while they are in sight', async () => {
  const metrics = RichContent.metrics([{ label: 'Orders', value: { op: 'count' } }]);
  const { view, cell, calls, crumbs, button, told, sees } = await openTrail(() =>
    RichContent.dashboard([metrics, { kind: 'table', actions: [OPEN] }], { data: orders(3_000), title: 'Shop' }),
  );
  await view.getByRole('searchbox').fill('odd');
  await told('Model context').toContain('That leaves 1,500');
  await cell('odd3').dblclick();
  await crumbs().toEqual(['Shop', 'Order 3']);
  expect(calls).toEqual([[{ id: 3, name: 'odd3' }]]);
  await told('Model context').toContain('now sees only');
  await told('Model context').not.toContain('filtered');
  await button('Back').click();
  await sees('1,500 of 3,000 rows');
  await told('Model context').toContain('That leaves 1,500');
});

test('the chat is scrolled to the opened view, and back again', async () => {
  const filler = RichContent.markdown(many(60, (index) => `Line ${index}`).join('\n\n'));
  const { page, view, cell, crumbs, button } = await openTrail(() =>
    RichContent.dashboard([filler, orders(), filler], { columns: 1 }).withActions([OPEN]),
  );
  await cell('odd3').scrollIntoViewIfNeeded();
  const { y } = await cell('odd3').boundingBox();
  await cell('odd3').dblclick();
  await crumbs().toEqual(['Start', 'Order 3']);
  await settled(page, view);
  expect((await button('Back').boundingBox()).y).toBeGreaterThanOrEqual(0);
  await button('Back').click();
  await expect.poll(async () => Math.abs((await cell('odd3').boundingBox()).y - y)).toBeLessThan(2);
});

test('the trail ends at its limit, and a breadcrumb goes back many steps', async () => {
  const answer = () => RichContent.markdown('Deeper').withActions([{ ...OPEN, needs: undefined }]);
  const { view, button, crumbs, sees, calls } = await openTrail(answer, { answer });
  for (let depth = 1; depth <= 20; depth++) {
    await view.locator('.step:not([inert]) .button').click();
    await crumbs().toHaveLength(depth + 1);
  }
  await view.locator('.step:not([inert]) .button').click();
  await sees('No more than 20 views');
  expect(calls).toHaveLength(20);
  await button('Start').click();
  await crumbs().toEqual([]);
});

test.each(['standard', 'content-only'])('%s: a failure stays under the table, and text is a view', async (host) => {
  const answers = [skillError('Locked', 'EBUSY'), skillSuccess('Only words')];
  const { cell, crumbs, sees, text } = await openTrail(() => orders().withActions([OPEN]), {
    host,
    answer: () => answers.shift(),
  });
  await cell('odd1').dblclick();
  await sees('EBUSY');
  await crumbs().toEqual([]);
  await cell('odd3').dblclick();
  await crumbs().toEqual(['Orders', 'Open']);
  expect(await text()).toContain('Only words');
});

test('an answer that comes after Back opens nothing', async () => {
  let release = () => {};
  const late = new Promise((resolve) => (release = resolve));
  const answer = async (args) => {
    if (args.selection[0].id > 99) await late;
    return detail(args);
  };
  const { cell, crumbs, button, calls, told, page, view } = await openTrail(() => orders().withActions([OPEN]), {
    answer,
  });
  await cell('odd1').dblclick();
  await cell('line of 1').dblclick();
  await expect.poll(() => calls).toHaveLength(2);
  await button('Back').click();
  release();
  await told('Model context').toMatch(/Order 101[\s\S]*back at the first view/);
  await settled(page, view);
  await crumbs().toEqual([]);
});

test('the model gets no title or handle of a view that repeats a secret', async () => {
  const actions = [{ label: 'Open', tool: 'open', arguments: { token: 'hunter2hunter2' }, navigate: true }];
  const answer = ({ token }) => RichContent.table([{ id: 1 }], { title: `For ${token}` });
  const { button, told } = await openTrail(() => orders().withActions(actions), { answer });
  await button('Open').click();
  await told('Model context').toContain('now sees only the view "Open". ');
  await told('Model context').not.toMatch(/hunter2|vitrine:/);
});

describe('with a refresh', () => {
  test('a confirmation follows its row through a refresh, and is withdrawn when that goes', async () => {
    let rows = rowsOf(5);
    const make = () =>
      RichContent.table(rows, { title: 'Orders', key: 'id' })
        .withActions([{ ...OPEN, confirm: 'Open {count}?' }])
        .withRefresh({ tool: 'subject' });
    const { cell, button, sees, calls, crumbs } = await openTrail(make);
    await cell('odd1').dblclick();
    await sees('Open 1?');
    rows = [{ id: 1, name: 'renamed' }, ...rows.slice(2)];
    await button('Refresh').click();
    await sees('renamed');
    await button('Confirm').click();
    await crumbs().toEqual(['Orders', 'Order 1']);
    await button('Back').click();
    await cell('odd3').dblclick();
    await sees('Open 1?');
    rows = rows.slice(0, 1);
    await button('Refresh').click();
    await sees('"Open" was not run');
    expect(calls).toEqual([[{ id: 1, name: 'renamed' }]]);
  });

  test('an action refreshes the view that it leaves, and one in a detail those before it', async () => {
    let made = 0;
    const make = () =>
      RichContent.table([{ id: 1, name: `made ${++made}` }])
        .withActions([{ ...OPEN, refresh: true }])
        .withRefresh({ tool: 'subject' });
    const answer = () => RichContent.markdown('Detail').withActions([{ label: 'Ship', tool: 'ship', refresh: true }]);
    const { cell, button, sees, told } = await openTrail(make, {
      answer,
      tools: { ship: () => skillSuccess('Shipped') },
    });
    await cell('made 1').dblclick();
    await expect.poll(() => made).toBe(2);
    await button('Ship').click();
    await told('Model context').toContain('Shipped');
    await told('Model context').not.toContain('made 2');
    await button('Back').click();
    await sees('made 3');
  });

  test('a live view rests while it is out of sight, and then catches up', async () => {
    let [made, ticks] = [0, 0];
    const make = () =>
      RichContent.markdown(`Made ${++made}`)
        .withActions([{ ...OPEN, needs: undefined }])
        .withRefresh({ tool: 'subject', on: 'shop://orders' });
    const tick = () => RichContent.markdown(`Tick ${++ticks}`).withRefresh({ tool: 'tick', everyMs: 100 });
    const { vitrine, button, sees } = await openTrail(make, { answer: tick, tools: { tick } });
    await button('Open').click();
    await sees('Tick');
    await vitrine.notifyUpdated('shop://orders');
    const from = ticks;
    await expect.poll(() => ticks).toBeGreaterThan(from + 3);
    expect(made).toBe(1);
    await button('Back').click();
    await sees('Made 2');
  });
});

test('a reload brings back the trail, and the state of each view', async () => {
  const { current, cell, crumbs, button, saves, reload, calls, told } = await openTrail(
    () => orders(12).withActions([OPEN]),
    { opener: openWithWidgetState, answer: () => RichContent.table(rowsOf(20), { title: 'Lines' }) },
  );
  await current.getByRole('searchbox').fill('odd');
  await expect.poll(() => cell('even0').count()).toBe(0);
  await cell('odd3').dblclick();
  await crumbs().toEqual(['Orders', 'Lines']);
  await current.getByRole('searchbox').fill('even');
  await saves('even');
  await reload();
  await crumbs().toEqual(['Orders', 'Lines']);
  await told('Model context').toContain('now sees only the view "Lines"');
  expect(await current.getByRole('searchbox').inputValue()).toBe('even');
  await button('Back').click();
  expect(await current.getByRole('searchbox').inputValue()).toBe('odd');
  expect(calls).toHaveLength(1);
});

test('a tree and a gallery open their items, and keep their other keys', async () => {
  const tree = RichContent.tree([{ label: 'Top', children: [{ label: 'Leaf' }] }]);
  const gallery = RichContent.gallery(many(2, () => RichContent.image(ballPng([0, 114, 178], 0.35, 64))));
  const { view, press, button, calls, crumbs, text } = await openTrail(
    () => RichContent.dashboard([tree, gallery]).withActions([OPEN]),
    { answer: () => RichContent.markdown('Detail') },
  );
  const opens = async (item) => {
    await crumbs().toHaveLength(2);
    expect(calls.splice(0)).toMatchObject([[item]]);
    await button('Back').click();
  };
  await view.getByRole('tree').focus();
  await press('Enter');
  await expect.poll(text).not.toContain('Leaf');
  await press('Enter', 'ArrowDown', 'Enter');
  await opens({ label: 'Leaf' });
  await view.getByText('Top').dblclick();
  await opens({ label: 'Top' });
  await button('Image 2').dblclick();
  await opens({ index: 1 });
  await button('Image 1').press('Enter');
  await opens({ index: 0 });
  expect(await text()).not.toContain('selected');
  await press(' ');
  await button('Back to all images').waitFor();
});

test('a touch screen opens a row by two taps', async () => {
  const { page, cell, crumbs, button } = await openTrail(() => orders().withActions([OPEN]), {
    browser: { hasTouch: true },
  });
  const { x, y } = await cell('odd1').boundingBox();
  await page.touchscreen.tap(x + 9, y + 9);
  await page.touchscreen.tap(x + 9, y + 9);
  await crumbs().toEqual(['Orders', 'Order 1']);
  await button('Back').tap();
  await crumbs().toEqual([]);
});
