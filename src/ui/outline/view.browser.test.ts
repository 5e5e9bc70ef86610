// What a tree and JSON can both do, since they are drawn by one outline.
import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { settled } from '../../../scripts/stage.ts';
import { openActing } from '../../../test/support/acting.ts';
import { many, openView } from '../../../test/support/browser.ts';
import { openWithWidgetState } from '../../../test/support/widget-state.ts';

const nodesOf = (value) => Object.entries(value).map(([label, inside]) => ({ label, children: nodesOf(inside) }));

/** Each kind shows nested objects, whose keys are the labels. */
const KINDS = {
  tree: { show: (value) => RichContent.tree(nodesOf(value)), label: '.tree-label' },
  JSON: { show: (value) => RichContent.json(value), label: '.json-key' },
};

const named = (length, name, inside = () => ({})) =>
  Object.fromEntries(many(length, (index) => [`${name}${index}`, inside(index)]));
const groves = (length = 300) => named(length, 'grove', (grove) => named(120, `oak${grove}_`));

describe.each(Object.entries(KINDS))('%s', (name, { show, label }) => {
  const row = (view, text) => view.getByRole('treeitem').filter({ has: view.getByText(text, { exact: true }) });
  /** The last step of the active row's label, if the whole row is in view. */
  const activeIn = (view) =>
    expect.poll(() =>
      view.getByRole('tree').evaluate((tree, selector) => {
        const active = tree.querySelector('[data-active]');
        const [inner, outer] = [active?.getBoundingClientRect(), tree.getBoundingClientRect()];
        const isInView = inner?.top >= outer.top && inner.bottom <= outer.bottom + 1;
        return isInView && active.querySelector(selector)?.textContent.split('.').at(-1);
      }, label),
    );

  test('a lone match is scrolled to, among the matches and in its place when the search is cleared', async () => {
    const deep = many(40, (depth) => `level${depth}`).reduceRight((inside, key) => ({ [key]: inside }), { needle: {} });
    const { view, sees } = await openView(() => show({ ...named(200, 'hay'), ...deep }));
    await view.getByRole('searchbox').fill('needle');
    await sees('1 match');
    await activeIn(view).toBe('needle');
    await view.getByRole('searchbox').fill('');
    await expect.poll(() => view.locator('[data-active]').getAttribute('aria-level')).toBe('41');
    await expect.poll(() => view.locator('mark').count()).toBe(0);
    await activeIn(view).toBe('needle');
  });

  test('expanding all, typing a label and the star key reach rows that were never fetched, and fetch few', async () => {
    const { view, button, press, requests, page } = await openView(() => show(groves()));
    await view.getByRole('tree').focus();
    await page.keyboard.type('grove25');
    await activeIn(view).toBe('grove25');
    await press('0');
    await activeIn(view).toBe('grove250');
    await button('Expand all').click();
    await settled(page, view);
    await view.getByRole('tree').press('End');
    await activeIn(view).toBe('oak299_119');
    expect(requests.length).toBeLessThan(15);
    await button('Collapse all').click();
    await activeIn(view).toBe('grove299');
    await view.getByRole('tree').press('*');
    await expect.poll(() => view.locator('.tree-rows').evaluate((rows) => rows.offsetHeight)).toBe(300 * 121 * 28);
  });

  test('a space in a label that is being typed is part of it, and a space after another key selects', async () => {
    const { view, page, press, text, sees } = await openView(() =>
      show({ Floor: {}, 'Key light': {}, 'Key rig': {}, Lamp: {} }),
    );
    await view.getByRole('tree').focus();
    await page.keyboard.type('Key rig');
    await activeIn(view).toBe('Key rig');
    expect(await text()).not.toContain('selected');
    await press('ArrowUp', 'Space');
    await sees('1 selected');
    expect(await view.locator(`[aria-selected="true"] ${label}`).textContent()).toBe('Key light');
  });

  test('clearing a search goes to its lone match, and not to what an earlier search selected', async () => {
    const { view, sees } = await openView(() => show({ moss: {}, ...named(200, 'hay'), needle: {} }));
    await view.getByRole('searchbox').fill('moss');
    await sees('1 match');
    await view.getByRole('treeitem').click();
    await view.getByRole('searchbox').fill('needle');
    await sees('1 of them hidden');
    await view.getByRole('searchbox').fill('');
    await sees('hay199');
    await activeIn(view).toBe('needle');
  });

  test('a blank label has something to show for it', async () => {
    const { view } = await openView(() => show({ '': {}, ' ': {} }));
    const shown = name === 'tree' ? ['(empty)', '(empty)'] : ['""', '" "'];
    await expect.poll(() => view.locator(label).allTextContents()).toEqual(shown);
  });

  test('content that came whole is searched, expanded and selected with no server', async () => {
    const { view, button, sees, told } = await openView(() => show(groves(3)), { host: 'no-proxy' });
    await button('Expand all').click();
    await view.getByRole('tree').press('End');
    await activeIn(view).toBe('oak2_119');
    await view.getByRole('searchbox').fill('oak1_11');
    await sees('11 matches');
    await view.getByRole('tree').press('Control+a');
    await told('Model context').toContain(`searched the ${name} for "oak1_11", and found 11 matches.`);
    await sees('11 selected');
    await view.getByRole('searchbox').fill('_119');
    await sees('11 selected, 10 of them hidden');
  });

  test('selecting all takes as many matches as are allowed, however many rows lead to them', async () => {
    const { view, sees } = await openView(() => show(named(1_200, 'pot', () => ({ seed: {}, soil: {} }))));
    await view.getByRole('searchbox').fill('seed');
    await sees('1,200 matches');
    await view.getByRole('tree').press('Control+a');
    await sees('1,000 selected, the most allowed');
  });

  test('a search that fails says why, and can be tried again', async () => {
    let isDown = false;
    const down = { isError: true, content: [{ type: 'text', text: 'Down' }] };
    const intercept = (forward) => async (method, params, signal) => (isDown ? down : forward(method, params, signal));
    const { view, button, sees } = await openView(() => show(groves()), { intercept });
    isDown = true;
    await view.getByRole('searchbox').fill('oak7_7');
    await view.getByRole('alert').waitFor();
    isDown = false;
    await button('Try again').click();
    await sees('11 matches');
  });

  test('a refresh keeps all expanded but what was closed, and a node that is missing once opens again', async () => {
    const { view, button, page, turnTo } = await openActing(show(groves()), []);
    await button('Expand all').click();
    await settled(page, view);
    await row(view, 'grove0').locator('.tree-twisty').click();
    await turnTo(show({ first: { leaf: {} } }));
    await turnTo(show({ added: { leaf: {} }, ...groves() }));
    const labels = await view.locator(label).allTextContents();
    expect(labels.slice(0, 5)).toEqual(['added', 'leaf', 'grove0', 'grove1', 'oak1_0']);
  });

  test('the search and what is open outlast a reload, and the selection does not', async () => {
    const { view, page, sees, text, reload, saves } = await openWithWidgetState(() => show(groves()));
    await view.getByRole('tree').press('End');
    await activeIn(view).toBe('grove299');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('Space');
    await view.getByRole('searchbox').fill('grove1');
    await sees('1 selected');
    await saves('search\\",\\"grove1');
    await reload();
    await sees('111 matches');
    expect(await text()).not.toContain('selected');
    await view.getByRole('searchbox').fill('');
    await expect.poll(text).not.toContain('matches');
    await settled(page, view);
    await view.getByRole('tree').press('End');
    await activeIn(view).toBe('oak299_119');
  });

  test('restored state of the wrong form, or that names what is not there, does no harm', async () => {
    const { view, page, reloadWith } = await openWithWidgetState(() => show(groves()));
    const open = [7, 'gone', '["', 'x'.repeat(20_000), '__proto__'];
    for (const nodes of [[], { levels: 'many', open: [], closed: [] }, { levels: -1, open, closed: [null] }]) {
      await reloadWith({
        [`${name.toLowerCase()} search`]: 7,
        [`${name.toLowerCase()} open nodes`]: nodes,
        [`${name.toLowerCase()} open matches`]: 'all',
      });
      await settled(page, view);
      await view.getByRole('tree').press('End');
      await activeIn(view).toBe('grove299');
      expect(await view.getByRole('alert').count()).toBe(0);
    }
    await reloadWith({ [`${name.toLowerCase()} open nodes`]: { levels: 'all', open, closed: [] } });
    await row(view, 'oak0_0').waitFor();
  });
});

describe.each([
  ['a tree', (ids) => RichContent.tree(ids.map((id) => ({ label: `rock${id}.` })))],
  ['JSON', (ids) => RichContent.json(ids.map((id) => ({ id, name: `rock${id}.` })))],
])('%s that is scrolled down', (_, show) => {
  test.each([900, 9_000])('keeps its nodes in place while those above come and go, among %i', async (total) => {
    const ids = many(total, (id) => id);
    const { view, turnTo } = await openActing(show(ids), []);
    const tree = view.getByRole('tree');
    const rock = (id) => view.getByRole('treeitem').filter({ hasText: `rock${id}.` });
    const placeOf = async (id) => (await rock(id).boundingBox()).y - (await tree.boundingBox()).y;
    await tree.evaluate((element) => element.scrollTo(0, 700 * 28 + 9));
    await rock(705).click();
    await tree.press('ArrowUp');
    const place = await placeOf(704);
    for (const next of [ids.slice(500), [...many(2_000, (id) => -1 - id), ...ids]]) {
      await turnTo(show(next));
      expect(await placeOf(704)).toBe(place);
      expect(await rock(704).getAttribute('data-active')).toBe('true');
    }
    // The list does not follow the active node if that alone moves away.
    await turnTo(show([...ids.filter((id) => id !== 704), 704]));
    expect(await placeOf(705)).toBe(place + 28);
    await tree.press('Home');
    await turnTo(show([-1, ...ids]));
    expect(await tree.evaluate(({ scrollTop }) => scrollTop)).toBe(0);
  });
});
