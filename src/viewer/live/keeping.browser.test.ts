// What the person has done in a view outlasts its refresh.
import { RichContent, skillSuccess } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { settled } from '../../../scripts/stage.ts';
import { many, openView } from '../../../test/support/browser.ts';
import { downloadedLines, gate, rowsIn } from '../../../test/support/tables.ts';
import { ballPng } from '../../kinds/image/examples.ts';

/** `turnTo` has the view refresh to other content, with no gesture. `selection` is what an action then gets. */
async function openLive(first, options) {
  let [content, turn] = [first, 0];
  const calls = [];
  const make = () => {
    const live = content.withActions([{ label: 'Act', tool: 'act' }]).withRefresh({ tool: 'subject', on: 'a://b' });
    return skillSuccess(`Turn ${turn}`, { __rich__: live });
  };
  const act = ({ selection }) => skillSuccess(`Acted ${calls.push(selection)}`);
  const opened = await openView(make, { tools: { act }, ...options });
  const announce = (next) => {
    [content, turn] = [next, turn + 1];
    opened.vitrine.notifyUpdated('a://b');
  };
  return {
    ...opened,
    announce,
    async turnTo(next) {
      announce(next);
      await opened.sees(`Turn ${turn}`);
      await settled(opened.page, opened.view);
    },
    async selection() {
      const before = calls.length;
      await opened.button('Act').click();
      await opened.sees(`Acted ${before + 1}`);
      return calls.at(-1);
    },
  };
}

const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);
const cell = (view, name) => view.getByRole('gridcell', { name, exact: true });

describe.each([300, 6_000])('a table of %i rows', (total) => {
  const jobs = (from, state, keyOf = (id) => id) =>
    RichContent.table(
      many(total, (index) => ({
        id: keyOf(from + index),
        name: `job${from + index}`,
        state: `${state}${(from + index) % 2}`,
      })),
      { key: 'id', columns: [{ name: 'id', hidden: true }] },
    );

  test('keeps its search, sort, scroll position, focus and selection', async () => {
    const { view, press, sees, turnTo, selection, asModel, told } = await openLive(jobs(0, 'old'));
    await view.getByRole('searchbox').fill('job');
    await view.getByRole('columnheader', { name: 'name' }).click();
    await press('Enter');
    // The search begins once typing has rested, and would then scroll back to the top.
    await told('Model context').toContain('searched and sorted');
    await rowsIn(view).toContain(`job${total - 1} | old1`);
    await cell(view, `job${total - 2}`).click();
    const grid = view.getByRole('grid');
    await grid.evaluate((element) => element.scrollTo(0, 250 * 32));
    await cell(view, `job${total - 256}`).click();
    const top = await grid.evaluate(({ scrollTop }) => scrollTop);

    await turnTo(jobs(3, 'new'));
    await rowsIn(view).toContain(`job${total - 256} | new0`);
    await sees('2 selected');
    expect([await grid.evaluate(({ scrollTop }) => scrollTop), await hasFocus(grid)]).toEqual([top, true]);
    expect(await view.getByRole('searchbox').inputValue()).toBe('job');
    expect(await view.locator('[data-active]').innerText()).toBe(`job${total - 256}`);
    expect(await view.locator('[aria-selected="true"]').allTextContents()).toEqual([`job${total - 256}new0`]);
    const ids = [total - 256, total - 2];
    expect(await selection()).toEqual(ids.map((id) => ({ id, name: `job${id}`, state: 'new0' })));
    await told('Model context').toContain(`- ${total - 2} | job${total - 2} | new0`);
    expect((await asModel({ limit: 1 }))[2]).toContain(`job${total + 2} | new0`);
  });

  test.each([
    ['long text', (id) => `${'Ünï "x" '.repeat(8)}${id}`],
    ['instants', (id) => new Date(1_700_000_000_123 + id * 1_001)],
    ['numbers as text', (id) => `${id}.50`],
    ['digits that a double would lose', (id) => 9_007_199_254_740_993n + BigInt(id)],
  ])('finds a large selection again by keys of %s', async (_, keyOf) => {
    const { view, press, sees, turnTo, selection } = await openLive(jobs(0, 'old', keyOf), {
      vitrine: { timeZone: 'Asia/Kolkata' },
    });
    await cell(view, 'job0').click();
    await press('Control+a');
    const selected = Math.min(total, 1_000);
    await sees(`${selected.toLocaleString('en')} selected`);
    await turnTo(jobs(5, 'new', keyOf));
    await sees('5 left the selection in a refresh');
    expect((await selection()).map(({ name }) => name)).toEqual(many(selected - 5, (index) => `job${index + 5}`));
  });

  test('with no key, only a row that is unchanged stays selected', async () => {
    const table = (second) => RichContent.table(many(total, (id) => ({ name: id === 1 ? second : `job${id}` })));
    const { view, sees, turnTo, selection } = await openLive(table('mine'));
    await cell(view, 'job0').click();
    await cell(view, 'mine').click();
    await turnTo(table('theirs'));
    await sees('1 selected · 1 left the selection');
    expect(await selection()).toEqual([{ name: 'job0' }]);
  });
});

test('filters and the sort stay with their columns, also through a table with none', async () => {
  const records = many(4, (id) => ({ size: id, name: `n${id}` }));
  const { view, button, sees, turnTo } = await openLive(RichContent.table(records));
  await view.getByRole('columnheader', { name: 'name' }).click();
  await view.getByRole('columnheader', { name: 'name' }).click();
  await button('Filter columns').click();
  await view.getByLabel('Filter size').fill('>1');
  await rowsIn(view).toEqual(['3 | n3', '2 | n2']);
  await turnTo(RichContent.table([]));
  await sees('no columns');
  await turnTo(RichContent.table(records.map(({ size, name }) => ({ extra: -size, name, size: size + 1 }))));
  await rowsIn(view).toEqual(['-3 | n3 | 4', '-2 | n2 | 3', '-1 | n1 | 2']);
});

test('several sort keys stay over a refresh, and one whose column has gone is passed over', async () => {
  const records = many(4, (id) => ({ half: id >> 1, odd: id % 2 }));
  const { view, turnTo } = await openLive(RichContent.table(records));
  await view.getByRole('columnheader', { name: 'odd' }).click();
  await view.getByRole('columnheader', { name: 'half' }).click({ modifiers: ['Shift'] });
  await turnTo(RichContent.table(records.toReversed().map(({ half, odd }) => ({ odd, half }))));
  await rowsIn(view).toEqual(['0 | 0', '0 | 1', '1 | 0', '1 | 1']);
  await turnTo(RichContent.table([{ half: 5 }, { half: 4 }]));
  await rowsIn(view).toEqual(['4', '5']);
});

test('a row that is selected while the next rows load is kept too', async () => {
  const table = (from) =>
    RichContent.table(
      many(5_000, (index) => ({ id: `job${from + index}` })),
      { key: 'id' },
    );
  const { hold, release, intercept } = gate();
  const gated = (forward) => (method, params, signal) =>
    (params.arguments?.ask === 'wait' ? forward : intercept(forward))(method, params, signal);
  const { view, sees, announce, selection } = await openLive(table(0), { intercept: gated });
  await cell(view, 'job4').click();
  hold();
  announce(table(2));
  await sees('Turn 1');
  await cell(view, 'job6').click();
  release();
  await rowsIn(view).not.toContain('job0');
  expect(await selection()).toEqual([{ id: 'job4' }, { id: 'job6' }]);
});

test('an export is of one result, however often the view is told to refresh', async () => {
  const table = (state) => RichContent.table(many(60_000, (id) => ({ id, state })));
  const intercept = (forward) => (method, params, signal) => {
    if (params.arguments?.query?.csv) opened.announce(table('new'));
    return forward(method, params, signal);
  };
  const opened = await openLive(table('old'), { intercept });
  const lines = await downloadedLines(opened);
  expect([lines.length, lines.at(-1)]).toEqual([60_001, '59999,old']);
  await rowsIn(opened.view).toContain('0 | new');
});

test("a selection stays with its table when a dashboard's parts move", async () => {
  const table = (title) => RichContent.table([{ id: 1, name: title.toLowerCase() }], { title, key: 'id' });
  const { view, turnTo, selection } = await openLive(RichContent.dashboard([table('Staging'), table('Production')]));
  await cell(view, 'staging').click();
  await turnTo(RichContent.dashboard([table('Production'), RichContent.markdown('Note'), table('Staging')]));
  expect(await selection()).toEqual([{ id: 1, name: 'staging' }]);
  await turnTo(RichContent.dashboard([table('Production')]));
  expect(await selection()).toEqual([]);
});

test('a selection never passes to a part with another title, even among parts that are fetched later', async () => {
  const chart = (title) =>
    RichContent.chart({
      ...CHARTS['Chart.js'].bars({ [title]: 1 }),
      options: { plugins: { title: { text: title } } },
      padding: 'x'.repeat(90_000),
    });
  const table = (title) => RichContent.table([{ id: 1, name: title.slice(0, 2) }], { title, key: 'id' });
  const board = (tables, charts) => RichContent.dashboard([...tables.map(table), ...charts.map(chart)]);
  const { view, press, turnTo, selection } = await openLive(board(['staging', 'qa (1 alert)'], ['east', 'west']));
  await cell(view, 'st').click();
  await cell(view, 'qa').click();
  await view.locator('.chart-frame').first().focus();
  await press('End', 'Enter');
  await turnTo(board(['qa (2 alerts)', 'production'], ['west', 'east']));
  expect((await selection()).map(({ name, $marks }) => name ?? $marks[0].label)).toEqual(['qa', 'east']);
});

test('siblings with one label are told apart by their detail', async () => {
  const runs = (...numbers) => RichContent.tree(numbers.map((number) => ({ label: 'test', detail: `run ${number}` })));
  const { view, turnTo, selection } = await openLive(runs(101, 102));
  await view.getByText('run 102').click();
  await turnTo(runs(102, 103));
  expect((await selection()).map(({ detail }) => detail)).toEqual(['run 102']);
});

test('rows stay under a pressed pointer, and a failed search for the selection is tried again', async () => {
  const table = (from) =>
    RichContent.table(
      many(5_000, (index) => ({ id: `job${from + index}` })),
      { key: 'id' },
    );
  let failures = 0;
  const opening = {};
  const intercept = (forward) => async (method, params, signal) => {
    const query = params.arguments?.query;
    if (query?.filters && failures++ === 0) return { isError: true, content: [{ type: 'text', text: 'Busy' }] };
    if (query?.sort) await opening.promise;
    return forward(method, params, signal);
  };
  const { page, view, sees, announce, selection } = await openLive(table(0), { intercept });
  await view.getByRole('columnheader').click();
  await expect.poll(() => view.getByRole('columnheader').getAttribute('aria-sort')).toBe('ascending');
  await cell(view, 'job1').click();
  opening.promise = new Promise((resolve) => (opening.resolve = resolve));
  announce(table(2));
  await sees('Turn 1');
  await cell(view, 'job6').hover();
  await page.mouse.down();
  opening.resolve();
  await expect.poll(() => failures).toBe(2);
  await page.waitForTimeout(300);
  await page.mouse.up();
  await rowsIn(view).not.toContain('job0');
  expect(await selection()).toEqual([{ id: 'job6' }]);
});

test.each([3, 30_000])('a tree with %i leaves keeps what is open and selected', async (leaves) => {
  const job = { id: 7, label: 'Job' };
  const filler = { label: 'Done', children: many(leaves, (index) => ({ label: `Old ${index}` })) };
  const { view, turnTo, selection, button } = await openLive(
    RichContent.tree([
      { label: 'Queued', children: [job] },
      { label: 'Running', children: [{ label: 'Other' }] },
      filler,
    ]),
  );
  await button('Collapse all').click();
  for (const name of ['Queued', 'Running']) await view.getByRole('treeitem', { name }).locator('.tree-twisty').click();
  for (const name of ['Job', 'Other']) await view.getByRole('treeitem', { name }).click();
  await turnTo(RichContent.tree([filler, { label: 'Running', children: [job, { label: 'Other', detail: '9%' }] }]));
  await expect.poll(() => view.getByRole('treeitem').allTextContents()).toEqual(['Done', 'Running', 'Job', 'Other9%']);
  expect([await view.locator('[data-active]').textContent(), await hasFocus(view.getByRole('tree'))]).toEqual([
    'Other9%',
    true,
  ]);
  expect((await selection()).map(({ path }) => path.join('/'))).toEqual(['Running/Job', 'Running/Other']);
});

test('a gallery and swatches keep their selections by name', async () => {
  const png = ballPng([0, 114, 178], 0.35, 40);
  const board = (names) =>
    RichContent.dashboard([
      RichContent.gallery(names.map((alt) => RichContent.image(png, 'image/png', { alt }))),
      RichContent.swatches(names.map((label) => ({ label: `${label}!`, color: 'red' }))),
    ]);
  const { view, turnTo, selection } = await openLive(board(['a', 'b']));
  await view.getByLabel('Select b').check();
  await view.getByRole('button', { name: /^a!/ }).click();
  await turnTo(board(['c', 'a', 'b']));
  expect(await hasFocus(view.getByRole('button', { name: /^a!/ }))).toBe(true);
  expect(await selection()).toEqual([
    { index: 2, alt: 'b' },
    { index: 1, label: 'a!', color: 'red' },
  ]);
});

const CHARTS = {
  'Vega-Lite': {
    bars: (values) => ({
      data: { values: Object.entries(values).map(([name, value]) => ({ name, value })) },
      mark: 'bar',
      encoding: { x: { field: 'name', type: 'nominal', sort: null }, y: { field: 'value', type: 'quantitative' } },
    }),
    line: (values) => ({
      data: { values },
      mark: 'line',
      encoding: { x: { field: 'x', type: 'quantitative' }, y: { field: 'y', type: 'quantitative' } },
    }),
  },
  'Chart.js': {
    bars: (values) => ({
      type: 'bar',
      data: { labels: Object.keys(values), datasets: [{ label: 'n', data: Object.values(values) }] },
    }),
    line: (data) => ({ type: 'scatter', data: { datasets: [{ label: 'n', data }] } }),
  },
};

describe.each(Object.entries(CHARTS))('a %s chart', (_, { bars, line }) => {
  test('keeps a picked bar by its name, and its data table follows', async () => {
    const { view, press, button, turnTo, selection } = await openLive(RichContent.chart(bars({ a: 1, b: 2 })));
    await button('Chart menu').click();
    await view.getByRole('menuitem', { name: 'Show data' }).click();
    await view.locator('.chart-frame').focus();
    await press('End', 'Enter');
    await turnTo(RichContent.chart(bars({ b: 5, c: 1, a: 3 })));
    await rowsIn(view).toHaveLength(3);
    expect(await hasFocus(view.locator('.chart-frame'))).toBe(true);
    expect((await selection())[0].$marks.map(Object.values)).toEqual([expect.arrayContaining(['b', 5])]);
    await turnTo(RichContent.chart(bars({ c: 1, a: 3 })));
    await turnTo(RichContent.chart(bars({ b: 5, c: 1 })));
    expect(await selection()).toEqual([]);
  });

  test('keeps a range over the same values when the axis grows', async () => {
    const points = (count) => RichContent.chart(line(many(count, (x) => ({ x, y: x % 7 }))));
    const { view, press, turnTo, selection } = await openLive(points(101));
    await view.locator('.chart-frame').focus();
    await press(...many(4, () => 'ArrowRight'), 'Shift+ArrowRight');
    const [before] = await selection();
    await turnTo(points(401));
    const [after] = await selection();
    expect([after.x.from, after.x.to]).toEqual([expect.closeTo(before.x.from), expect.closeTo(before.x.to)]);
    expect(after.$marks.length).toBeGreaterThan(5);
    expect(after.$marks).toEqual(before.$marks);
  });
});
