import { attachRichContent, RichContent, skillError, skillSuccess } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { settled } from '../../scripts/stage.ts';
import { many, openView } from '../../test/support/browser.ts';
import { ballPng } from '../kinds/image/examples.ts';
import { PROFILES } from '../preview/profiles.ts';
import { pageHash } from '../protocol/page-hash.generated.ts';

const frames = (length) => () =>
  RichContent.table(
    ['Frame'],
    many(length, (index) => [`frame${index}`]),
  );
const PAGING = [
  'standard',
  'no-meta',
  'content-only',
  'tools-only',
  'resources-only',
  'undeclared',
  'old-page',
  'minimal',
  'echo',
  'echo-late',
  'gateway',
  'gateway-no-meta',
  'adds-prefix',
];
const EXPLAINED = {
  isolated: 'does not let the view fetch data',
  silent: 'The host did not answer',
  'no-handshake': 'The host has not answered this view',
  expired: 'it may have expired',
};

test('every profile has a test here', () => {
  expect(
    [
      ...PAGING,
      ...Object.keys(EXPLAINED),
      'no-proxy',
      'no-data-images',
      'no-result',
      'saved-state',
      'safe-area',
    ].sort(),
  ).toEqual(Object.keys(PROFILES).sort());
});

test.each(PAGING)('%s: a large table draws and pages, and the tool runs once', async (host) => {
  let runs = 0;
  const { view, sees, press } = await openView(() => frames(5000)(runs++), { host });
  await view.getByRole('grid').focus();
  await press('Control+End');
  await sees('frame4999');
  expect(runs).toBe(1);
});

test.each(Object.entries(EXPLAINED))('%s: the view says why it cannot draw', async (host, words) => {
  const { sees, text } = await openView(frames(5000), { host, wait: false });
  await sees(words);
  // Where a result arrived, the model's summary stands in for the table.
  expect((await text()).includes('5,000 rows')).toBe(!host.startsWith('no-'));
});

test('no-proxy: the first page draws, and the view says why the rest does not', async () => {
  const { view, sees, press } = await openView(frames(5000), { host: 'no-proxy' });
  await sees('frame0');
  await view.getByRole('grid').focus();
  await press('Control+End');
  await sees('does not let the view fetch data');
});

test('no-proxy: a small table still sorts and searches', async () => {
  const { view, sees } = await openView(frames(500), { host: 'no-proxy' });
  await view.getByRole('searchbox').fill('frame49');
  await sees('11 of 500 rows');
});

test('saved-state: after a reload the view draws its own result again, by the handle that it saved', async () => {
  let runs = 0;
  const { page, sees, requests } = await openView(() => RichContent.markdown(`Run ${++runs}`), { host: 'saved-state' });
  await page.getByRole('button', { name: 'Run' }).click();
  await sees('Run 2');
  for (const asked of [['scene'], ['scene', 'scene']]) {
    await page.reload();
    await sees('Run 2');
    expect(requests.map(({ ask }) => ask)).toEqual(asked);
  }
});

test("saved-state: one tool's view is not given the state of another's", async () => {
  const { page, sees } = await openView(() => RichContent.markdown('Of the first'), {
    host: 'saved-state',
    tools: { other: () => RichContent.markdown('Of the second') },
  });
  await page.getByRole('button', { name: 'other', exact: true }).click();
  await page.getByRole('button', { name: 'Run' }).click();
  await sees('Of the second');
});

test('no-result: a call draws, and after a reload the view says to run the tool again', async () => {
  const { page, sees, text } = await openView(frames(1), { host: 'no-result' });
  await sees('frame0');
  await page.reload();
  await sees('run the tool again to see it');
  expect(await text()).not.toContain('frame0');
  await page.getByRole('button', { name: 'Run' }).click();
  await sees('frame0');
});

test("the view takes the host's font, and follows its theme as that changes", async () => {
  const { page, view } = await openView(frames(1));
  const look = () =>
    view
      .locator('body')
      .evaluate((body) => [getComputedStyle(body).fontFamily, getComputedStyle(body).backgroundColor]);
  expect(await look()).toEqual(['Inter, system-ui, sans-serif', 'rgb(255, 255, 255)']);
  await page.getByLabel('Theme').selectOption('dark');
  await expect.poll(look).toEqual(['Inter, system-ui, sans-serif', 'rgb(28, 28, 31)']);
});

test('no-data-images: an image is drawn on a canvas', async () => {
  const { view, sees } = await openView(() => RichContent.image(ballPng([255, 0, 0])), {
    host: 'no-data-images',
    tolerate: /img-src/,
  });
  await sees('320 × 240');
  const [red, green] = await view
    .locator('canvas')
    .evaluate((canvas) => [...canvas.getContext('2d').getImageData(160, 120, 1, 1).data]);
  expect([red > 100, green]).toEqual([true, 0]);
});

test('the sandbox really bans eval, the network and the host', async () => {
  const { view, page } = await openView(frames(1), { tolerate: /CSP|Content Security Policy/ });
  const tried = await view.locator('main').evaluate(async () => {
    // Playwright's own evaluation is exempt from the policy, so the page runs this itself.
    document.head.append(
      Object.assign(document.createElement('script'), {
        text: 'setTimeout(() => { try { eval("1") } catch (error) { window.banned = error.name } })',
      }),
    );
    await new Promise((resolve) => setTimeout(resolve));
    return [window.banned, await fetch('data:,').catch(() => 'refused'), window.origin];
  });
  expect(tried).toEqual(['EvalError', 'refused', 'null']);
  expect(new URL(await page.locator('.frame').getAttribute('src')).origin).not.toBe(new URL(page.url()).origin);
});

test('a failed store leaves the first page and a notice', async () => {
  const store = { put: () => Promise.reject(new Error('full')), get: async () => undefined };
  const { sees } = await openView(frames(5000), { vitrine: { store, onError: () => {} } });
  await sees('only its first page is shown');
  await sees('frame0');
});

test('a slow call shows that it is waiting, and then that it was cancelled', async () => {
  const { page, sees } = await openView(() => new Promise(() => {}), { wait: false });
  await sees('Waiting for the result');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await sees('The call was cancelled');
});

test.each([
  ['a thrown error', () => Promise.reject(new Error('<b>No scene</b>')), ['<b>No scene</b>']],
  ['a plain result', () => ({ content: [{ type: 'text', text: 'Just words' }] }), ['Just words']],
  [
    'a failure with content',
    () => attachRichContent(skillError('Two failed', 'Out of memory'), frames(2)()),
    ['Out of memory', 'frame1'],
  ],
])('%s is shown', async (_, make, expected) => {
  const { sees } = await openView(make);
  for (const words of expected) await sees(words);
});

test('the height shrinks with the content, and fullscreen comes and goes', async () => {
  const { page, view, button, sees } = await openView(frames(5000));
  const height = async () => (await page.locator('.frame').boundingBox()).height;
  const inline = await height();
  await button('Fullscreen').click();
  await expect.poll(async () => (await view.getByRole('grid').boundingBox()).height).toBeGreaterThan(900);
  await button('Exit fullscreen').click();
  await expect.poll(height).toBe(inline);
  await view.getByRole('searchbox').fill('frame4999');
  await sees('1 of 5,000');
  await settled(page, view);
  expect(await height()).toBeLessThan(inline - 300);
});

test.each(['late', 'never'])('the frame returns to its height when the context names the mode %s', async (when) => {
  const { page, view, button } = await openView(frames(5000));
  await page.addInitScript(() => {
    window.held = [];
    addEventListener('message', (event) => {
      if (origin !== 'null' || !event.isTrusted) return;
      if (event.data.method !== 'ui/notifications/host-context-changed') return;
      event.stopImmediatePropagation();
      held.push(new MessageEvent('message', event));
    });
  });
  await page.reload();
  await settled(page, view);
  const switchBy = async (pressed, next) => {
    await button(pressed).click();
    await button(next).waitFor();
    await view.locator('main').evaluate(async (_, deliver) => {
      // Two frames let the view lay itself out, and report, on the answer alone.
      for (let frames = 0; frames < 2 || !held.length; frames++) await new Promise(requestAnimationFrame);
      const context = held.shift();
      if (deliver) dispatchEvent(context);
    }, when === 'late');
  };
  const height = () => page.locator('.frame').evaluate((frame) => frame.style.height);
  const inline = await height();
  await switchBy('Fullscreen', 'Exit fullscreen');
  await switchBy('Exit fullscreen', 'Fullscreen');
  await expect.poll(height).toBe(inline);
});

test('an action gets the selection and shows its result, and a refresh replaces the view', async () => {
  let version = 0;
  const make = () =>
    RichContent.table(
      ['Name', 'Note'],
      [
        [`v${++version}`, 'n'.repeat(400)],
        ['b', ''],
      ],
    )
      .withActions([{ label: 'Rename', tool: 'rename', arguments: { prefix: 'x' } }])
      .withRefresh({ tool: 'subject' });
  const calls = [];
  const rename = (args) => (calls.push(args) === 1 ? skillError('Locked', 'EBUSY') : RichContent.markdown('Renamed'));
  const { view, button, sees, told } = await openView(make, { tools: { rename } });
  await view.getByText('v1').click();
  await told('Model context').toContain('1 row');
  await button('Rename').click();
  await sees('EBUSY');
  await button('Rename').click();
  await sees('Renamed');
  expect(calls[1]).toEqual({ prefix: 'x', selection: [{ Name: 'v1', Note: 'n'.repeat(400) }] });
  await button('Refresh').click();
  await sees('v2');
  await told('Model context').toMatch(/^The view has refreshed.*v2(?!.*The person selected)/s);
});

test('minimal: controls that the host cannot serve are gone', async () => {
  const content = RichContent.dashboard([
    RichContent.image(ballPng([0, 0, 0])),
    RichContent.swatches([{ label: 'a' }]),
    RichContent.markdown('[Docs](https://example.org/)'),
  ]);
  const { view, sees } = await openView(() => content, { host: 'minimal' });
  await sees('Docs (https://example.org/)');
  expect(await view.getByRole('button').evaluateAll((all) => all.map((each) => each.ariaLabel))).toEqual([
    'Zoom out',
    'Zoom in',
    'Fit',
  ]);
});

test('safe-area: nothing is drawn on the covered edges, inline or in fullscreen', async () => {
  const { view, button } = await openView(frames(5000), { host: 'safe-area' });
  const margins = () =>
    view.locator('main').evaluate((main) => {
      const { top, right, bottom, left } = main.getBoundingClientRect();
      return [top, innerWidth - right, innerHeight - bottom >= 34, left];
    });
  await expect.poll(margins).toEqual([47, 20, true, 30]);
  await button('Fullscreen').click();
  await button('Exit fullscreen').waitFor();
  await expect.poll(margins).toEqual([47, 20, true, 30]);
});

test("a tool's text that mentions a handle, or imitates our line, is shown as text", async () => {
  const line = `Held at vitrine://results/${'a'.repeat(32)}.`;
  const answers = {
    mention: () => skillSuccess(`Saved vitrine://results/${'a'.repeat(32)}`),
    skill: () => skillSuccess(`Noted\n${line}`),
    plain: () => ({ content: [{ type: 'text', text: `Quoted\n${line}` }] }),
    thrown: () => Promise.reject(new Error(`Cannot read\n${line}`)),
  };
  const actions = Object.keys(answers).map((tool) => ({ label: tool, tool }));
  const { button, sees, requests } = await openView(() => RichContent.markdown('A').withActions(actions), {
    tools: answers,
  });
  for (const [tool, words] of Object.entries({
    mention: 'Saved',
    skill: 'Noted',
    plain: 'Quoted',
    thrown: 'Cannot read',
  })) {
    await button(tool).click();
    await sees(words);
  }
  expect(requests).toEqual([]);
});

const guarded = () =>
  RichContent.table([{ name: 'web' }])
    .withActions([{ label: 'Delete', tool: 'act' }])
    .withRefresh({ tool: 'act', everyMs: 100 });
/** An `intercept` by which the answers of these tools seem to be of another version. */
const otherVersion =
  (...names) =>
  (forward) =>
  async (method, params, signal) => {
    const result = await forward(method, params, signal);
    return names.includes(params.name) ? JSON.parse(JSON.stringify(result).replaceAll(pageHash, 'other')) : result;
  };

test.each(['standard', 'content-only', 'no-proxy'])(
  '%s: a scene of another version offers nothing, and the view says to reopen it',
  async (host) => {
    let runs = 0;
    const intercept = otherVersion('subject', 'vitrine_view');
    const tools = { act: () => guarded(runs++) };
    const { page, view, sees } = await openView(guarded, { host, intercept, tools, wait: false });
    await sees('Reopen the view.');
    await page.waitForTimeout(400);
    expect([await view.getByRole('button', { name: /Delete|Refresh/ }).count(), runs]).toEqual([0, 0]);
  },
);

test('a scene that a chat kept from before an upgrade is fetched anew', async () => {
  const { view, requests } = await openView(frames(3), { intercept: otherVersion('subject') });
  await view.getByRole('gridcell', { name: 'frame2' }).waitFor();
  expect(requests[0].ask).toBe('scene');
});
