// Hosts cache the page, so the released one goes on talking to today's server.
import { RichContent, RichContentKind, skillSuccess } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { RELEASE_FOLDER } from '../../scripts/release.ts';
import { examplesOf } from '../../src/kinds/example.ts';
import { ballPng } from '../../src/kinds/image/sample.ts';
import { many, openView } from '../support/browser.ts';
import { lacksRelease } from './support.ts';

const LATER_KINDS = ['code', 'json'];

const fromRelease = (name) => import(/* @vite-ignore */ `${RELEASE_FOLDER}/src/server/${name}.generated.ts`);

async function openReleased(make, options) {
  const { html } = await fromRelease('page');
  const marked = html.replace('<main>', '<main data-released>');
  const intercept = (forward) => async (method, params, signal) => {
    const result = await forward(method, params, signal);
    return params.uri?.startsWith('ui://') ? { contents: [{ ...result.contents[0], text: marked }] } : result;
  };
  const opened = await openView(make, { intercept, ...options });
  await opened.view.locator('main[data-released]').waitFor({ state: 'attached' });
  return opened;
}

describe.skipIf(lacksRelease)('the released page', () => {
  test('is built to the byte', async () => {
    expect((await fromRelease('page-hash')).pageHash).toBe('9f3e5abaf74c');
  });

  test.each(['standard', 'content-only'])('%s: draws every kind of its time', async (host) => {
    const kinds = Object.values(RichContentKind).filter((kind) => !LATER_KINDS.includes(kind));
    const examples = await Promise.all(kinds.map(async (kind) => (await examplesOf(kind))[0]));
    const parts = await Promise.all(examples.map(({ content }) => content()));
    const { view, sees } = await openReleased(() => RichContent.dashboard(parts, { columns: 1 }), {
      host,
      wait: false,
    });
    for (const [index, { shows }] of examples.entries()) {
      await view.locator('.dashboard-grid').first().locator('> *').nth(index).scrollIntoViewIfNeeded();
      for (const words of shows) await sees(words);
    }
    expect(await view.getByRole('alert').allInnerTexts()).toEqual([]);
  });

  test.each(LATER_KINDS)('says what to do about the kind %s, and draws the parts beside it', async (kind) => {
    const parts = [RichContent[kind]('text'), RichContent.markdown('Beside it')];
    const { sees } = await openReleased(() => RichContent.dashboard(parts), { wait: false });
    await sees(`This page is too old to draw a ${kind}. Restart the host to update it.`);
    await sees('Beside it');
  });

  test.each(['tools-only', 'resources-only'])('%s: pages, sorts and searches a large table', async (host) => {
    const rows = many(5_000, (index) => [`frame${index}`, index % 100]);
    const { view, sees, press } = await openReleased(() => RichContent.table(['File', 'Seconds'], rows), { host });
    await view.getByRole('grid').focus();
    await press('Control+End');
    await sees('frame4999');
    await view.getByRole('searchbox').fill('frame12');
    await sees('111 of 5,000 rows');
    await view.getByRole('columnheader', { name: 'File' }).click();
    await press('Enter');
    await expect.poll(() => view.getByRole('gridcell').first().innerText()).toBe('frame1299');
  });

  test('fetches the rest of a tree, and an image in slices', async () => {
    const tree = RichContent.tree(many(20_000, (index) => ({ label: `Root ${index}` })));
    const image = RichContent.image(ballPng([0, 114, 178], 0.35, 1_600));
    const { view, sees, press, requests } = await openReleased(() => RichContent.dashboard([tree, image]));
    await sees('1600 × 1200');
    await view.getByRole('tree').focus();
    await press('End');
    await sees('Root 19999');
    expect(requests.some(({ part, slice }) => part === '1' && slice > 0)).toBe(true);
  });

  test.each(['standard', 'content-only'])('%s: is offered no action that it would run unguarded', async (host) => {
    const guards = [{ needs: 'one' }, { confirm: 'Sure?' }, { danger: true }, { refresh: true }, { danger: false }];
    const actions = guards.map((guard, index) => ({ label: `Action ${index}`, tool: 'act', ...guard }));
    const part = RichContent.markdown('Servers').withActions(actions);
    const { view } = await openReleased(() => RichContent.dashboard([part]).withActions(actions.slice(0, 4)), { host });
    expect(await view.getByRole('button', { name: 'Action' }).allInnerTexts()).toEqual(['Action 4']);
  });

  test('runs an action, a refresh and a form', async () => {
    let version = 0;
    const table = () =>
      RichContent.table([{ name: `v${++version}` }])
        .withActions([{ label: 'Rename', tool: 'ask' }])
        .withRefresh({ tool: 'subject' });
    const schema = { type: 'object', properties: { name: { type: 'string' } } };
    const tools = {
      ask: ({ selection: [values] }) => RichContent.form(schema, { values, submitTool: 'save' }),
      save: ({ name }) => skillSuccess(`Saved ${name}`),
    };
    const { view, sees, button } = await openReleased(table, { tools });
    await view.getByText('v1').click();
    await button('Rename').click();
    await button('Submit').click();
    await sees('Saved v1');
    await button('Refresh').click();
    await sees('v2');
  });
});
