import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RichContent, skillError, skillSuccess } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { addTasks } from '../../../../examples/demo/tasks.ts';
import { settled, show } from '../../../../scripts/stage.ts';
import { violationsIn } from '../../../../test/support/axe.ts';
import { many, openPage, openView } from '../../../../test/support/browser.ts';
import { run } from '../../../../test/support/processes.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { pageHash } from '../../../protocol/page-hash.generated.ts';
import { SAMPLES } from '../../example.ts';

function openOwn(script, make = (own) => own({}), options = {}) {
  let own: unknown;
  const prepare = (vitrine) => {
    own = vitrine.kind('own', { schema: z.any(), summarize: () => 'Words.', script });
  };
  return openView(() => make(own), { ...options, prepare });
}

/** A button for each item, which selects it. Selected items are found again by id. */
function list(element, items, api) {
  const chosen = new Set(api.selection.map(({ id }) => id));
  const publish = () => api.select(items.filter(({ id }) => chosen.has(id)));
  publish();
  for (const { id, name } of items) {
    const button = Object.assign(document.createElement('button'), { textContent: name });
    button.onclick = () => publish(chosen.add(id));
    element.append(button);
  }
  api.state.runs = (api.state.runs ?? 0) + 1;
  element.append(`run ${api.state.runs} with ${chosen.size}`);
}

const forms = {
  arrow: (element, data) => element.append(data),
  // biome-ignore lint/complexity/useArrowFunction: this form is under test.
  function: function (element, data) {
    element.append(data);
  },
  method(element, data) {
    element.append(data);
  },
  async 'async-method'(element, data) {
    element.append(await data);
  },
  'async-arrow': async (element, data) => element.append(await data),
  constructor: (element, data) => element.append(data, '</script><!-- <script> $& $` \u2028'),
};

test('a script may be written in any form, and its text and data stay what they are', async () => {
  const made = [];
  const prepare = (vitrine) => {
    for (const [name, script] of Object.entries(forms))
      made.push(vitrine.kind(name, { schema: z.string(), summarize: String, script })(`${name} ${SAMPLES.markup}`));
  };
  const { sees } = await openView(() => RichContent.dashboard(made), { prepare });
  for (const name of Object.keys(forms)) await sees(`${name} ${SAMPLES.markup}`);
  await sees('</script><!-- <script> $& $`');
});

test('a script works from a server that runs under tsx, in a saved page', async () => {
  const folder = await scratchFolder();
  const saved = join(folder, 'view.html');
  const command = ['dist/cli.js', 'call', 'tasks', '--html', saved, '--', 'node_modules/.bin/tsx'];
  expect((await run(process.execPath, [...command, 'examples/demo/server.ts'])).stdout).toContain('7 cards: To do 3');
  expect(readFileSync(saved, 'utf8')).toContain('__name(');
  const page = await openPage();
  await page.goto(`file://${saved}`);
  await expect.poll(() => page.frameLocator('.frame').locator('main').innerText()).toContain('Rig the gulls');
});

test.each(['standard', 'minimal'])('data too large for the result is fetched: %s host', async (host) => {
  const script = (element, data) => element.append(`${data.length} to ${data.at(-1)}`);
  const { sees } = await openOwn(script, (own) => own(many(50_000, (index) => `item ${index}`)), { host });
  await sees('50000 to item 49999');
});

test('it runs again for another theme, and the last run is ended', async () => {
  const script = (element, _, { theme, timeZone, signal, state }) => {
    element.append(`${theme} in ${timeZone}, after ${state.ended}`);
    signal.onabort = () => (state.ended = theme);
  };
  const { page, sees, text } = await openOwn(script, undefined, { vitrine: { timeZone: 'Asia/Kolkata' } });
  await sees('light in Asia/');
  await page.getByLabel('Theme').selectOption('dark');
  await expect.poll(text).toMatch(/^dark in Asia\/\w+, after light$/);
});

describe('an error shows in its own part', () => {
  const script = (element, how) => {
    const fail = () => {
      throw new Error(`no ${how}`);
    };
    const button = element.appendChild(Object.assign(document.createElement('button'), { textContent: how }));
    if (how === 'draw') fail();
    if (how === 'outer') return SAMPLES.long;
    if (how === 'promise') return Promise.resolve().then(fail);
    if (how === 'timer') setTimeout(fail, 50);
    if (how === 'click') button.onclick = fail;
    if (how === 'await') button.onclick = async () => fail(await 0);
    if (how === 'string') button.onclick = () => Promise.reject('no string');
  };

  test.each([
    ['draw', 'no draw'],
    ['promise', 'no promise'],
    ['timer', 'no timer'],
    ['click', 'no click'],
    ['await', 'no await'],
    ['string', 'no string'],
    ['outer', 'is not defined. A script runs in the page'],
  ])('%s', async (how, message) => {
    const make = (own) => RichContent.dashboard([own(how), own('fine'), RichContent.markdown('Beside')]);
    const { view, button, sees, told } = await openOwn(script, make, { tolerate: /^no \w+$/ });
    await button(how).click();
    const alerts = (index) => view.locator('.dashboard-cell').nth(index).getByRole('alert').allInnerTexts();
    await expect.poll(() => alerts(0)).toEqual([expect.stringContaining(message)]);
    expect(await alerts(1)).toEqual([]);
    await sees('Beside');
    await told('Model context').toContain('The script of the own failed');
  });
});

test("a script's classes and the page's do not reach each other", async () => {
  const script = (element) => {
    element.innerHTML = `<style>@media all { .row, .w-1\\/2[title=".a"]::after { position: absolute } }</style>
      <p class="row">Row</p><p class="empty w-1/2" title=".a">Empty</p>`;
  };
  const { view } = await openOwn(script, (own) => own({}).withRefresh({ tool: 'subject' }));
  const looks = await view
    .locator('.row, .empty')
    .evaluateAll((all) =>
      all.map((each) =>
        [
          getComputedStyle(each).display,
          getComputedStyle(each).position,
          getComputedStyle(each, '::after').position,
        ].join(),
      ),
    );
  expect(looks).toEqual(['block,absolute,static', 'block,static,absolute', 'flex,static,static']);
});

test('a scene cannot bring a script', async () => {
  const script = "() => console.error('ran')";
  const root = { kind: 'forged', path: '', script, view: { own: 'forged', data: 1, script } };
  const { sees } = await openOwn(list, () => ({
    content: [],
    _meta: { 'mcp-vitrine/scene': { version: pageHash, root } },
  }));
  await sees('The page has no script for it.');
});

describe('a selection', () => {
  const people = () => [1, 2, 3].map((id) => ({ id, name: `Person ${id}` }));
  async function openList(script = list) {
    const state = { items: people(), got: [] };
    const tools = { act: ({ selection }) => skillSuccess(`Got ${state.got.push(selection) && selection.length}.`) };
    const make = (own) =>
      RichContent.dashboard([own(state.items, { title: 'People' })])
        .withActions([{ label: 'Act', tool: 'act', needs: 'some' }])
        .withRefresh({ tool: 'subject' });
    return { state, ...(await openOwn(script, make, { tools })) };
  }

  test('reaches the model and the actions, follows a refresh, and is cleared', async () => {
    const { state, button, sees, told, text } = await openList();
    for (const name of ['Person 1', 'Person 3']) await button(name).click();
    await told('Model context').toContain('selected 2 items in the own "People":\n- {"id":1,"name":"Person 1"}');
    await button('Refresh').click();
    await told('Model context').toContain('refresh');
    await sees('run 1 with 0');

    state.items = [{ id: 3, name: 'Renamed' }];
    await button('Refresh').click();
    await sees('1 selected · 1 left the selection in a refresh');
    await button('Act').click();
    await sees('Got 1.');
    expect(state.got).toEqual([[{ id: 3, name: 'Renamed' }]]);

    await button('Clear').click();
    await sees('run 3 with 0');
    expect(await text()).not.toContain('selected ·');
    expect(await button('Act').getAttribute('aria-disabled')).toBe('true');
  });

  test('that a new run does not draw again is dropped', async () => {
    const forgetful = (element, items, api) => {
      element.append(Object.assign(document.createElement('button'), { textContent: 'All' }));
      element.onclick = () => api.select(items);
    };
    const { state, button, sees } = await openList(forgetful);
    await button('All').click();
    await sees('3 selected');
    state.items = people().slice(1);
    await button('Refresh').click();
    await sees('3 left the selection in a refresh');
    expect(await button('Act').getAttribute('aria-disabled')).toBe('true');
  });

  test('that an async script makes again keeps its confirmation, and tells the model its zone', async () => {
    const script = async (element, _, api) => {
      await new Promise((resolve) => setTimeout(resolve, 100));
      api.select(api.selection);
      element.append(Object.assign(document.createElement('button'), { textContent: api.theme }));
      element.onclick = () => api.select([{ at: new Date(0) }]);
    };
    const make = (own) => own({}).withActions([{ label: 'Act', tool: 'act', confirm: 'Sure of {count}?' }]);
    const { page, button, sees, text, told } = await openOwn(script, make, { vitrine: { timeZone: 'Europe/Berlin' } });
    for (const name of ['light', 'Act']) await button(name).click();
    await sees('Sure of 1?');
    await page.getByLabel('Theme').selectOption('dark');
    await button('dark').waitFor();
    expect(await text()).toContain('Sure of 1?');
    await told('Model context').toContain('grouped in Europe/Berlin):\n- {"at":"1970-01-01T00:00:00.000Z"}');
  });

  test('of an element is refused, and later errors show beside the first', async () => {
    const script = (element, _, api) => {
      element.append(Object.assign(document.createElement('button'), { textContent: 'Pick' }));
      element.onclick = () => api.select([element]);
      throw new Error('first');
    };
    const { button, sees } = await openOwn(script, undefined, { tolerate: /Invalid selection/ });
    await button('Pick').click();
    await sees('failed: first\nLater: Invalid selection: a HTMLDivElement cannot be sent as JSON');
  });

  test('past the limit is refused', async () => {
    const { sees } = await openOwn(
      (_, data, api) => api.select(data),
      (own) => own(many(1_001, Number)),
    );
    await sees('Invalid selection: it has more than the limit of 1,000 items');
  });
});

test('a call gives the script its result, and a failure shows once', async () => {
  const script = (element, _, api) => {
    for (const name of ['good', 'bad', 'missing']) {
      const button = element.appendChild(Object.assign(document.createElement('button'), { textContent: name }));
      button.onclick = async () => element.append(`got ${(await api.callTool(name, { n: 2 })).content[0].text}`);
    }
  };
  const tools = { good: ({ n }) => skillSuccess(`Twice ${n}`), bad: () => skillError('Not moved', 'locked') };
  const { view, button, sees, told } = await openOwn(script, undefined, {
    tools,
    tolerate: /^The call to missing failed|502/,
  });
  const alerts = () => expect.poll(() => view.getByRole('alert').allInnerTexts());
  await button('bad').click();
  await alerts().toEqual(['Not moved\nError: locked']);
  await button('good').click();
  await sees('got Twice 2');
  await alerts().toEqual([]);
  await told('Model context').toContain('which called good with {"n":2}. It answered:\nTwice 2');
  await button('missing').click();
  await alerts().toEqual([expect.stringContaining('missing')]);
});

test('what a script drew before its call failed is drawn anew by its refresh', async () => {
  const script = (element, column, api) => {
    element.append(Object.assign(document.createElement('button'), { textContent: column }));
    element.onclick = async ({ target }) => {
      target.textContent = 'Done';
      await api.callTool('move');
      await api.refresh();
    };
  };
  const tools = { move: () => skillError('Not moved', 'locked') };
  const make = (own) => own('Doing').withRefresh({ tool: 'subject' });
  const { button, sees, text } = await openOwn(script, make, { tools });
  await button('Doing').click();
  await sees('Not moved');
  await expect.poll(text).toMatch(/^Doing.*Not moved/s);
});

test("the demo's board moves a card by dragging and by keys, and is accessible", async () => {
  const { page, view, sees, button, press } = await openView(() => skillSuccess('a'), { prepare: addTasks });
  await show(page, page.url().replace(/&.*/, ''), 'tasks');
  await settled(page, view);
  await view.getByRole('listitem').filter({ hasText: 'Simulate' }).dragTo(view.getByText('Review (1)'));
  await sees('Review (2)');
  await button('Move Grade the atrium shots to Doing').focus();
  await press('Enter');
  await sees('Doing (3)');
  await press('Enter');
  await sees('Review (3)');
  await view.getByLabel('Rig the gulls', { exact: true }).check();
  await button('Archive').click();
  await sees('Archived 1 of 7 tasks.');
  await sees('Doing (1)');

  expect(await violationsIn(view.locator('main'), '.kanban')).toEqual([]);
});
