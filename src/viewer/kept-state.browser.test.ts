// What the person has done in a view outlasts a reload, in each place that a host has for it.
import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { many, openView } from '../../test/support/browser.ts';
import { rowsIn } from '../../test/support/tables.ts';
import { openWithWidgetState } from '../../test/support/widget-state.ts';
import { digestOf } from '../base/hashes.ts';

const jobs = (title) =>
  RichContent.table(
    many(12, (size) => ({ name: `${size % 2 ? 'odd' : 'even'}${size}`, size })),
    { title },
  );
const NARROWED = ['odd11 | 11', 'odd9 | 9', 'odd7 | 7'];

async function narrow(table) {
  await table.getByRole('searchbox').fill('odd');
  await table.getByRole('button', { name: 'Filter columns' }).click();
  await table.getByLabel('Filter size').fill('>5');
  await table.getByRole('columnheader', { name: 'size' }).click();
  await table.getByRole('columnheader', { name: 'size' }).click();
  await rowsIn(table).toEqual(NARROWED);
}

describe("with ChatGPT's widget state", () => {
  test('each table keeps its own search, filters and sort, of which the model is told only in its context', async () => {
    const { view, host, reload, saves, told } = await openWithWidgetState(() =>
      RichContent.dashboard([jobs('First'), jobs('Second')]),
    );
    const [first, second] = [0, 1].map((index) => view.locator('[data-kind="table"]').nth(index));
    await narrow(second);
    await saves('descending\\":true');
    expect(Object.keys(host.saved)).toEqual(['privateContent']);
    await reload();
    await rowsIn(second).toEqual(NARROWED);
    await rowsIn(first).toHaveLength(12);
    expect(await second.getByLabel('Filter size').inputValue()).toBe('>5');
    await told('Model context').toContain(
      'has searched, filtered and sorted the table "Second", and sees 3 of 12 rows',
    );
  });

  test("another result's state, and state that has been changed or is of the wrong shape, are passed over", async () => {
    const { page, view, host, reload, saves } = await openWithWidgetState(() => jobs('Jobs'));
    await view.getByRole('searchbox').fill('odd');
    await saves('odd');
    const kept = host.saved.privateContent;
    const version = await view.locator('html').getAttribute('data-version');
    const sealed = (state) => ({ ...kept, state, seal: digestOf(JSON.stringify([version, kept.handle, state])) });
    const isFresh = async () => {
      await rowsIn(view).toHaveLength(12);
      expect(await view.getByRole('searchbox').inputValue()).toBe('');
    };

    await reload({ privateContent: sealed(kept.state.replace('odd', 'even')) });
    await rowsIn(view).toHaveLength(6);
    const changed = { ...kept, state: kept.state.replace('odd', 'even') };
    for (const privateContent of ['text', changed, sealed('[1]'), sealed('[["table choices",{"typed":7}]]')]) {
      await reload({ privateContent });
      await isFresh();
    }
    await reload({ privateContent: kept });
    await rowsIn(view).toHaveLength(6);
    await page.getByRole('button', { name: 'Run' }).click();
    await isFresh();
  });

  test('state that was made under a refresh does no harm to the first data, which has other columns', async () => {
    let runs = 0;
    const records = () => many(3, (id) => (runs === 1 ? { id } : { extra: `x${id}`, id }));
    const { view, host, button, reload, saves } = await openWithWidgetState(() => {
      runs++;
      return RichContent.table(records()).withRefresh({ tool: 'subject' });
    });
    await button('Refresh').click();
    await rowsIn(view).toContain('x0 | 0');
    await button('Explore id').click();
    await button('Hide column').click();
    await button('Explore extra').click();
    await button('Group by this').click();
    await saves('grouping');
    await reload({ privateContent: { ...host.saved.privateContent, refreshes: [] } });
    await rowsIn(view).toEqual(['0', '1', '2']);
    await button('Refresh').click();
    await rowsIn(view).toEqual(['x0 | 1', 'x1 | 1', 'x2 | 1']);
  });

  test('nothing that is typed in a form is kept', async () => {
    const schema = { type: 'object', properties: { secret: { type: 'string', format: 'password', title: 'Secret' } } };
    const { view, host, saves } = await openWithWidgetState(() =>
      RichContent.dashboard([RichContent.form(schema, { submitTool: 'subject' }), jobs('Jobs')]),
    );
    await view.locator('input[type="password"]').fill('hunter2');
    await view.getByRole('searchbox').fill('odd');
    await saves('odd');
    expect(JSON.stringify(host.saved)).not.toContain('hunter2');
  });
});

describe('a part that was refreshed', () => {
  const BEHIND = 'This data is from before a refresh';
  /** The host gives no sign of a save, which follows a change by a fifth of a second. */
  const reloadOnceSaved = async ({ page, view }) => {
    await view.locator('body').evaluate(() => new Promise((resolve) => setTimeout(resolve, 400)));
    await page.reload();
  };

  /** Each call gives the next number. The server acts as if the handles in `gone` had expired. */
  async function openCounter() {
    const state = { runs: 0, gone: [] };
    const intercept = (forward) => (method, params) => {
      const isGone = state.gone.includes(params.arguments?.handle);
      return forward(
        method,
        isGone ? { ...params, arguments: { ...params.arguments, handle: '0'.repeat(32) } } : params,
      );
    };
    const make = () => RichContent.markdown(`Run ${++state.runs}`).withRefresh({ tool: 'subject' });
    const opened = await openView(make, { host: 'saved-state', intercept });
    await opened.button('Refresh').click();
    await opened.sees('Run 2');
    await reloadOnceSaved(opened);
    await opened.sees('Run 2');
    const [first, latest] = new Set(opened.requests.map(({ handle }) => handle));
    return { ...opened, state, first, latest };
  }

  test('comes back with its latest data and no call, even once the first result has expired', async () => {
    const { page, sees, text, told, state, first, latest } = await openCounter();
    await told('Model context').toMatch(new RegExp(`has refreshed .*${first}.*${latest}$`, 's'));
    state.gone = [first];
    await page.reload();
    await sees('Run 2');
    expect([state.runs, (await text()).includes(BEHIND)]).toEqual([2, false]);
  });

  test('tells the person and the model if that data has gone, at each reload until the next refresh', async () => {
    const opened = await openCounter();
    const { sees, text, told, button, state, latest } = opened;
    state.gone = [latest];
    for (const _ of [1, 2]) {
      await reloadOnceSaved(opened);
      await sees(BEHIND);
    }
    await told('Model context').toContain('That data is from before a refresh');
    expect([state.runs, await text()]).toEqual([2, expect.stringContaining('Run 1')]);
    await button('Refresh').click();
    await sees('Run 3');
    expect(await text()).not.toContain(BEHIND);
  });

  test('inside another comes back with the later of their data, and with its state under a new title', async () => {
    let runs = 0;
    const inner = () =>
      RichContent.table([{ name: `kept${++runs}` }, { name: 'other' }], { title: `Jobs ${runs}` }).withRefresh({
        tool: 'inner',
      });
    const opened = await openView(() => RichContent.dashboard([inner()]).withRefresh({ tool: 'subject' }), {
      host: 'saved-state',
      tools: { inner },
    });
    const { view, button } = opened;
    await view.getByRole('searchbox').fill('kept');
    for (const [turn, which] of ['first', 'last', 'first'].entries()) {
      await button('Refresh')[which]().click();
      await rowsIn(view).toEqual([`kept${turn + 2}`]);
      await reloadOnceSaved(opened);
      await rowsIn(view).toEqual([`kept${turn + 2}`]);
    }
    expect(runs).toBe(4);
  });
});

test("with the protocol's view state, a view that gets no result again comes back as it was, but for what does not fit", async () => {
  const { page, view, requests } = await openView(() => RichContent.dashboard([jobs('First'), jobs('Second')]), {
    host: 'saved-state',
  });
  const table = (index) => view.locator('[data-kind="table"]').nth(index);
  await table(0).getByRole('button', { name: 'Filter columns' }).click();
  await table(0).getByRole('searchbox').fill('語'.repeat(500));
  for (const name of ['name', 'size']) await table(0).getByLabel(`Filter ${name}`).fill('語'.repeat(500));
  await narrow(table(1));
  // The host gives no sign of a save, which follows a change by a fifth of a second.
  await view.locator('body').evaluate(() => new Promise((resolve) => setTimeout(resolve, 500)));
  await page.reload();
  await expect.poll(() => requests.map(({ ask }) => ask)).toContain('scene');
  await rowsIn(table(1)).toEqual(NARROWED);
  await rowsIn(table(0)).toHaveLength(12);
});

test('in a sandbox with an origin, the state is kept in the tab, for its own result alone', async () => {
  const make = () => jobs('Jobs').withRefresh({ tool: 'subject' });
  const { page, view, button, sees } = await openView(make, { tolerate: /can escape its sandboxing/ });
  await page.addInitScript(() => {
    const { set } = Object.getOwnPropertyDescriptor(HTMLIFrameElement.prototype, 'srcdoc');
    Object.defineProperty(HTMLIFrameElement.prototype, 'srcdoc', {
      set(html) {
        this.sandbox.add('allow-same-origin');
        set.call(this, html);
      },
    });
  });
  await page.reload();
  await narrow(view);
  const stored = () => view.locator('body').evaluate(() => JSON.stringify({ ...sessionStorage }));
  await expect.poll(stored).toMatch(/descending\\+":true/);
  await button('Refresh').click();
  await expect.poll(stored).toContain('refreshes');
  expect(await stored()).not.toMatch(/[0-9a-f]{32}/);
  await page.reload();
  await sees('This data is from before a refresh');
  await rowsIn(view).toEqual(NARROWED);
  await page.getByRole('button', { name: 'Run' }).click();
  await rowsIn(view).toHaveLength(12);
});
