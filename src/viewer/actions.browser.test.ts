import { RichContent, RichContentKind, skillError, skillSuccess } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { settled } from '../../scripts/stage.ts';
import { many, openView } from '../../test/support/browser.ts';
import { rowsIn } from '../../test/support/tables.ts';
import { examplesOf } from '../kinds/example.ts';

const DELETE = { label: 'Delete', tool: 'remove', needs: 'some', confirm: 'Delete {count} servers?', danger: true };

async function openServers(arrange, options) {
  const state = { servers: ['web', 'db', 'mail'].map((name, id) => ({ id, name })), calls: [] };
  const remove = ({ selection }) => {
    state.calls.push(selection.map(({ name }) => name));
    state.servers = state.servers.filter(({ id }) => !selection.some((each) => each.id === id));
    return skillSuccess(`Deleted ${selection.length}.`);
  };
  const table = () => RichContent.table(state.servers, { key: 'id' });
  const opened = await openView(() => arrange(table()), { ...options, tools: { remove, table } });
  return { ...opened, state, pick: (name) => opened.view.getByRole('gridcell', { name }).click() };
}

test('an action waits for what it needs', async () => {
  const actions = [
    { label: 'Details', tool: 'remove', needs: 'one' },
    { label: 'Stop', tool: 'remove', needs: 'some' },
  ];
  const { button, pick, state, sees } = await openServers((table) => table.withActions(actions));
  const enabled = () => expect.poll(() => Promise.all(actions.map(({ label }) => button(label).isEnabled())));
  await enabled().toEqual([false, false]);
  await button('Stop').click({ force: true });
  await sees('Select at least one item for "Stop".');
  await pick('web');
  await enabled().toEqual([true, true]);
  await pick('db');
  await enabled().toEqual([false, true]);
  await button('Details').click({ force: true });
  await sees('Select exactly one item for "Details".');
  expect(state.calls).toEqual([]);
});

test('a confirmed action runs once, on what was confirmed, and the view and the model follow', async () => {
  const { view, page, button, pick, press, state, sees, told } = await openServers((table) =>
    table.withActions([{ ...DELETE, refresh: true }]).withRefresh({ tool: 'subject' }),
  );
  await pick('web');
  await pick('db');
  await button('Delete').dblclick();
  await sees('Delete 2 servers?');
  await press('Escape');
  expect(await button('Delete').evaluate((element) => element === document.activeElement)).toBe(true);
  // A key that is held goes no further than the question.
  for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await sees('Delete 2 servers?');
  await pick('mail');
  await sees('The selection changed, so "Delete" was not run.');
  await pick('mail');
  await view.getByRole('searchbox').fill('web');
  await sees('1 of 3 rows');
  await button('Delete').click();
  await sees('This includes 1 hidden by the search or filters.');
  expect(state.calls).toEqual([]);
  await button('Confirm').dblclick();
  await sees('0 of 1 row');
  await sees('Deleted 2.');
  expect(state.calls).toEqual([['web', 'db']]);
  await told('Model context').toContain(
    'The person ran "Delete" on 2 selected items, which called remove with {"selection":[{"id":0,"name":"web"},{"id":1,"name":"db"}]}. It answered:\nDeleted 2.',
  );
  await told('Model context').toMatch(/The view has refreshed.*\nTable: 1 row/);
  await told('Model context').not.toContain('The person selected');
});

test.each([
  [
    'its own part',
    (table, actions) => RichContent.dashboard([table.withActions(actions).withRefresh({ tool: 'table' })]),
  ],
  [
    'the dashboard around it',
    (table, actions) => RichContent.dashboard([table.withActions(actions)]).withRefresh({ tool: 'subject' }),
  ],
  [
    'the parts inside it',
    (table, actions) =>
      RichContent.dashboard([RichContent.dashboard([table.withRefresh({ tool: 'table' })])]).withActions(actions),
  ],
])('an action refreshes %s', async (_, arrange) => {
  const { view, button, pick } = await openServers((table) =>
    arrange(table, [{ label: 'Delete', tool: 'remove', refresh: true }]),
  );
  await pick('db');
  await button('Delete').click();
  await rowsIn(view).toEqual(['0 | web', '2 | mail']);
});

test('an action outlasts a refresh that takes its part away, and cannot be started again meanwhile', async () => {
  let [calls, finish] = [0, () => {}];
  const part = (title) => RichContent.table([{ title }], { title }).withActions([{ label: 'Deploy', tool: 'deploy' }]);
  const make = () =>
    RichContent.dashboard(calls === 0 ? [part('Idle')] : [part('Busy'), RichContent.table([{ log: 1 }])]).withRefresh({
      tool: 'subject',
      everyMs: 100,
    });
  const deploy = () =>
    new Promise((resolve) => {
      calls++;
      finish = () => resolve(skillError(`Try ${calls}`, 'No disk'));
    });
  const { button, sees } = await openView(make, { tools: { deploy }, wait: false });
  await button('Deploy').click();
  await sees('Busy');
  await sees('Working…');
  await button('Deploy').click();
  await sees('"Deploy" is still running.');
  finish();
  await sees('Try 1\nError: No disk');
});

test('an action that has nothing to refresh says so', async () => {
  const { button, sees } = await openServers((table) =>
    table.withActions([{ label: 'Delete', tool: 'remove', refresh: true }]),
  );
  await button('Delete').click();
  await sees('This view has no refresh');
});

test("a dashboard's action gets the selection in its refreshed parts, and none from an action's result", async () => {
  const { view, button, pick, state, sees } = await openServers((table) =>
    RichContent.dashboard([
      RichContent.table([{ name: 'first' }]).withActions([{ label: 'More', tool: 'table' }]),
      table.withRefresh({ tool: 'table' }),
    ]).withActions([DELETE]),
  );
  await pick('mail');
  await pick('first');
  state.servers = state.servers.toReversed();
  await button('Refresh').click();
  await rowsIn(view).toEqual(['first', '2 | mail', '1 | db', '0 | web']);
  await button('More').click();
  await expect.poll(() => view.getByRole('grid').count()).toBe(3);
  await view.getByRole('gridcell', { name: 'web' }).first().click();
  await button('Delete').click();
  await sees('Delete 2 servers?');
  await button('Confirm').click();
  await expect.poll(() => state.calls).toEqual([['first', 'mail']]);
});

test('one gesture is one call, in every kind', async () => {
  const parts = await Promise.all(
    Object.values(RichContentKind).map(async (kind) =>
      (await (await examplesOf(kind))[0].content()).withActions([
        { label: `Run ${kind}`, tool: 'act', arguments: { kind } },
      ]),
    ),
  );
  const calls = [];
  const act = ({ kind }) => skillSuccess(`Ran ${kind} ${calls.push(kind)}`);
  const { page, view, button } = await openView(() => RichContent.dashboard(parts, { columns: 1 }), {
    tools: { act },
    wait: false,
  });
  for (const { kind } of parts) {
    await button(`Run ${kind}`).scrollIntoViewIfNeeded();
    await button(`Run ${kind}`).click();
    await view.getByText(`Ran ${kind}`).waitFor();
    // The second click of a double click, after the tool has answered the first.
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  await button('Run tree').click();
  await view.getByText(`Ran tree ${parts.length + 1}`).waitFor();
  expect(calls).toEqual([...parts.map(({ kind }) => kind), 'tree']);
});

test('a double click opens a link once', async () => {
  const { view, page, told } = await openView(() =>
    RichContent.markdown('[a](https://example.org/a) [b](https://example.org/b)'),
  );
  await view.getByRole('link').first().dblclick();
  await view.getByRole('link').last().click();
  await told('Link').toContain('/b');
  expect(await page.locator('[data-event="Link"]').count()).toBe(2);
});

test.each(['standard', 'content-only'])(
  '%s: a failure shows its table, and not what is for the model',
  async (host) => {
    const failure = (more) => ({
      ...skillError('Not stopped', 'EBUSY', { pid: 77, ...more }),
      prompt: 'Ask to force it',
    });
    const replies = [
      failure({ __rich__: RichContent.table([{ lock: 'nightly' }]) }),
      failure(),
      failure({ log: 'x'.repeat(20_000) }),
    ];
    const content = RichContent.markdown('Server').withActions([{ label: 'Stop', tool: 'stop' }]);
    const { page, view, button, text, told } = await openView(() => content, {
      host,
      tools: { stop: () => replies.shift() },
    });
    for (const hasTable of [true, false, false]) {
      await button('Stop').click();
      await settled(page, view);
      expect(await text()).toMatch(/Not stopped\s+(Error: )?EBUSY/);
      expect(await text()).not.toMatch(/force|77/);
      expect((await text()).includes('nightly')).toBe(hasTable);
    }
    await told('Model context').toContain(
      `It ${host === 'standard' ? 'failed' : 'answered'}:\nNot stopped\nError: EBUSY\nNext: Ask`,
    );
  },
);

test('the model hears of the latest calls within its budget, and of no secret', async () => {
  const rows = many(300, (id) => ({ id, note: 'n'.repeat(40) }));
  const action = { label: 'Send', tool: 'send', arguments: { apiKey: 'long k"3y', max_tokens: 5 } };
  let calls = 0;
  const send = ({ apiKey }) =>
    skillSuccess(`Sent ${++calls}`, { used: calls < 7 ? apiKey : 0, __rich__: RichContent.table(rows) });
  const { button, sees, told } = await openView(() => RichContent.markdown('Mail').withActions([action]), {
    tools: { send },
  });
  for (let turn = 1; turn <= 7; turn++) {
    await button('Send').click();
    await sees(`Sent ${turn}`);
  }
  await told('Model context').toSatisfy(
    (text) =>
      text.includes('Sent 6\nContext: {"used":"(hidden)"}') &&
      /Sent 7.*vitrine:\/\/results\/\w{32}$/s.test(text) &&
      text.match(/vitrine:/g).length === 1 &&
      text.includes('"apiKey":"(hidden)","max_tokens":5') &&
      text.includes('Not listed: 2 earlier calls') &&
      !text.includes('3y') &&
      text.length <= 2_000,
  );
});

test('secrets are hidden at any depth and in the context, and a short value garbles nothing', async () => {
  const given = { has_password: 'no', secret: { value: ['hunter22'] } };
  const reset = () => skillSuccess('The node was not reached with HUNTER22', { password: 'new' });
  const content = RichContent.markdown('User').withActions([{ label: 'Reset', tool: 'reset', arguments: given }]);
  const { button, told } = await openView(() => content, { tools: { reset } });
  await button('Reset').click();
  await told('Model context').toContain(
    '"secret":{"value":["(hidden)"]},"selection":[]}. It answered:\nThe node was not reached with (hidden)\nContext: {"password":"(hidden)"}',
  );
});

test.each([
  [{ needs: 'all' }, 'expected "one" or "some", got "all" (at actions[0].needs)'],
  [{ confirm: '' }, 'it is empty (at actions[0].confirm)'],
  [{ danger: 'yes' }, 'expected true or false'],
])('an action with %j is refused', (more, cause) => {
  expect(() => RichContent.markdown('').withActions([{ label: 'Go', tool: 'go', ...more }])).toThrow(cause);
});

test("an action in a form's answer shows its outcome, though a refresh has taken the form away", async () => {
  const form = RichContent.form({ type: 'object', properties: { name: { type: 'string' } } }, { submitTool: 'save' });
  const parts = [RichContent.markdown('Closed'), form];
  const answer = {};
  const { button, sees } = await openView(() => RichContent.dashboard([parts.pop()]).withRefresh({ tool: 'subject' }), {
    tools: {
      save: () => RichContent.markdown('Saved').withActions([{ label: 'Undo', tool: 'undo' }]),
      undo: () => new Promise((resolve) => (answer.now = resolve)),
    },
  });
  await button('Submit').click();
  await button('Undo').click();
  await button('Refresh').click();
  await sees('Closed');
  await sees('Working…');
  answer.now(skillSuccess('Undone.'));
  await sees('Undone.');
});
