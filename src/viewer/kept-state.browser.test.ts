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
    const { view, button, reload, saves } = await openWithWidgetState(() => {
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
    await reload();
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

test("with the protocol's view state, a view that gets no result again comes back as it was, but for what does not fit", async () => {
  const { page, view, requests } = await openView(() => RichContent.dashboard([jobs('First'), jobs('Second')]), {
    host: 'saved-state',
  });
  const [first, second] = [0, 1].map((index) => view.locator('[data-kind="table"]').nth(index));
  await first.getByRole('button', { name: 'Filter columns' }).click();
  await first.getByRole('searchbox').fill('語'.repeat(500));
  for (const name of ['name', 'size']) await first.getByLabel(`Filter ${name}`).fill('語'.repeat(500));
  await narrow(second);
  // The host gives no sign of a save, which follows a change by a fifth of a second.
  await view.locator('body').evaluate(() => new Promise((resolve) => setTimeout(resolve, 500)));
  await page.reload();
  await expect.poll(() => requests.map(({ ask }) => ask)).toContain('scene');
  await rowsIn(second).toEqual(NARROWED);
  await rowsIn(first).toHaveLength(12);
});

test('in a sandbox with an origin, the state is kept in the tab, for its own result alone', async () => {
  const { page, view } = await openView(() => jobs('Jobs'), { tolerate: /can escape its sandboxing/ });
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
  expect(await stored()).not.toMatch(/[0-9a-f]{32}/);
  await page.reload();
  await rowsIn(view).toEqual(NARROWED);
  await page.getByRole('button', { name: 'Run' }).click();
  await rowsIn(view).toHaveLength(12);
});
