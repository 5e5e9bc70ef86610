import { RichContent, skillError, skillSuccess, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView } from '../../../test/support/browser.ts';
import { connect } from '../../../test/support/connect.ts';
import { REFRESH_ARGUMENT } from '../../protocol/live.ts';
import { backoff } from './following.ts';

const URI = 'jobs://all';

/** Shows a counter. `change` counts up and announces it, and `runs` has what each call of the tool saw. */
async function openCounter(refresh, { reply, intercept = (forward) => forward, ...options } = {}) {
  const state = { done: 0, runs: [], waiting: 0 };
  const make = () => {
    state.runs.push(state.done);
    const content = RichContent.metrics([{ label: 'Frames', value: state.done, max: 250 }]);
    return (
      reply?.(state) ??
      skillSuccess(`At ${state.done}`, { __rich__: content.withRefresh({ tool: 'subject', ...refresh }) })
    );
  };
  const counting = (forward) => async (method, params, signal) => {
    const waits = params.arguments?.ask === 'wait' ? 1 : 0;
    state.waiting += waits;
    return intercept(forward)(method, params, signal).finally(() => (state.waiting -= waits));
  };
  const opened = await openView(make, { wait: false, intercept: counting, ...options });
  await opened.sees('At 0');
  const change = () => {
    state.done++;
    opened.vitrine.notifyUpdated(URI);
  };
  return { ...opened, state, change, waits: (count) => expect.poll(() => state.waiting).toBe(count) };
}

test.each(['standard', 'content-only', 'echo', 'echo-late'])('%s: a view follows its URI', async (host) => {
  const { view, state, change, sees, told, waits } = await openCounter({ on: URI }, { host });
  for (const done of [1, 2]) {
    await waits(1);
    change();
    await sees(`At ${done}`);
  }
  await told('Model context').toMatch(
    /^The view has refreshed .*\nAt 2\n\nMetrics: 1 item\.\n- Frames: 2 of 250 \(1%\)/,
  );
  await waits(1);
  expect(state.runs).toEqual([0, 1, 2]);
  expect(await view.getByRole('progressbar', { name: 'Frames' }).evaluate(({ position }) => position)).toBe(2 / 250);
});

test('an update during a refresh brings another, and a burst brings only one', async () => {
  const reply = ({ done }) => (done === 1 && many(50, change) ? skillSuccess('At 1') : undefined);
  const { state, change, sees, waits } = await openCounter({ on: URI }, { reply });
  await waits(1);
  change();
  await sees('At 51');
  await waits(1);
  expect(state.runs).toEqual([0, 1, 51]);
});

test('a period refreshes, and the view says when its data is from', async () => {
  const before = Date.now();
  const { view, state, sees } = await openCounter(
    { everyMs: 100 },
    { browser: { locale: 'de-DE', timezoneId: 'Asia/Kolkata' } },
  );
  state.done = 7;
  await sees('At 7');
  const [stamp, shown] = await view.locator('time').evaluate((time) => [time.dateTime, time.textContent]);
  expect(Date.parse(stamp)).toBeGreaterThan(before);
  expect(shown).toBe(new Date(stamp).toLocaleTimeString('de-DE', { timeZone: 'Asia/Kolkata' }));
});

const frameStyle = (page, style) =>
  page.locator('.frame').evaluate((frame, given) => Object.assign(frame.style, given), style);
const inTab = (view, state) =>
  view.locator('main').evaluate((_, value) => {
    Object.defineProperty(document, 'visibilityState', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, state);

test.each([
  ['paused', ({ button }, isOff) => button(isOff ? 'Pause' : 'Resume').click()],
  ['hidden', ({ page }, isOff) => frameStyle(page, { display: isOff ? 'none' : '' })],
  ['scrolled away', ({ page }, isOff) => frameStyle(page, { marginTop: isOff ? '5000px' : '' })],
  ['in a tab at the back', ({ view }, isOff) => inTab(view, isOff ? 'hidden' : 'visible')],
])('while %s it makes no calls, and afterwards it catches up', async (_, turn) => {
  const opened = await openCounter({ on: URI });
  await opened.waits(1);
  await turn(opened, true);
  await opened.waits(0);
  opened.change();
  await opened.page.waitForTimeout(400);
  expect([opened.state.runs, opened.state.waiting]).toEqual([[0], 0]);
  await turn(opened, false);
  await opened.sees('At 1');
});

test('it stops at teardown', async () => {
  const { page, state, change, waits } = await openCounter({ on: URI, everyMs: 100 });
  await waits(1);
  await page.locator('.frame').evaluate(({ contentWindow }) => {
    contentWindow.postMessage({ jsonrpc: '2.0', id: 'end', method: 'ui/resource-teardown', params: {} }, '*');
  });
  await waits(0);
  await page.waitForTimeout(200);
  change();
  await page.waitForTimeout(400);
  expect([state.runs.includes(1), state.waiting]).toEqual([false, 0]);
});

test.each(['standard', 'content-only'])('%s: a failure keeps the data, says so, and is tried later', async (host) => {
  const reply = ({ done }) => (done === 1 ? { ...skillError('Farm down', 'EIO'), prompt: 'Apologise' } : undefined);
  const { state, change, sees, text, told, page } = await openCounter({ everyMs: 100, on: URI }, { reply, host });
  change();
  await sees('The refresh failed, so this may be out of date. Farm down\nError: EIO');
  await told('Model context').toContain('The last refresh failed');
  await page.waitForTimeout(600);
  expect(await text()).toMatch(/^At 0(?!.*Apologise).*Retrying/s);
  const failures = state.runs.filter((done) => done === 1).length;
  state.done = 2;
  await sees('At 2');
  expect([failures < 4, (await text()).includes('failed')]).toEqual([true, false]);
  expect([1, 2, 3, 7, 5_000].map(backoff)).toEqual([1_000, 2_000, 4_000, 60_000, 60_000]);
});

test('an update while polls fail is not lost', async () => {
  let isDown = true;
  const intercept = (forward) => async (method, params, signal) =>
    isDown && params.arguments?.ask === 'wait'
      ? Promise.reject(new Error('Bad gateway'))
      : forward(method, params, signal);
  const { change, sees, text } = await openCounter({ on: URI }, { intercept });
  await sees('Changes cannot be followed');
  change();
  isDown = false;
  await sees('At 1');
  expect(await text()).toContain('Live');
});

test('a view whose result has gone gets another, and follows that', async () => {
  const forgetful = { put: async () => {}, get: async () => undefined };
  const { state, change, sees, waits } = await openCounter({ on: URI }, { vitrine: { store: forgetful } });
  await expect.poll(() => state.runs).toEqual([0, 0]);
  await waits(1);
  change();
  await sees('At 1');
});

test.each([
  ['drops _meta', false, 2],
  ['also refuses unknown arguments', true, 5],
])('on a host that %s, refreshes work and are stored as seldom as can be', async (_, isStrict, expected) => {
  const kept = new Map();
  const store = {
    put: async (handle, result) => void kept.set(handle, result),
    get: async (handle) => kept.get(handle),
  };
  const intercept =
    (forward) =>
    async (method, { _meta, ...params }, signal) =>
      isStrict && params.arguments?.[REFRESH_ARGUMENT]
        ? { isError: true, content: [] }
        : forward(method, params, signal);
  const { change, sees } = await openCounter({ on: URI }, { intercept, vitrine: { store } });
  for (const done of [1, 2, 3, 4]) {
    change();
    await sees(`At ${done}`);
  }
  expect(kept.size).toBe(expected);
});

test('across nodes whose store cannot replace, a view comes to have its results stored', async () => {
  const kept = new Map();
  const store = {
    put: async (handle, result) => void kept.set(handle, result),
    get: async (handle) => kept.get(handle),
  };
  const node = new Vitrine({ store });
  node.registerTool('any', {}, () => RichContent.markdown(''));
  const other = await connect(node);
  const intercept = (forward) => (method, params, signal) =>
    params.arguments?.ask === 'scene' ? other.callTool(params) : forward(method, params, signal);
  const { state, change, sees } = await openCounter({ on: URI }, { host: 'no-meta', intercept, vitrine: { store } });
  change();
  await sees('At 1');
  expect([state.runs, kept.size]).toEqual([[0, 1, 1], 2]);
});

test('the parts of a page share one poll, and each refreshes for its own URI', async () => {
  const runs = many(8, () => 0);
  const part = ({ id }) =>
    RichContent.markdown(`Part ${id} run ${++runs[id]}`).withRefresh({
      tool: 'part',
      arguments: { id },
      on: `jobs://${id}`,
    });
  const { vitrine, requests, sees } = await openView(() => RichContent.dashboard(many(8, (id) => part({ id }))), {
    tools: { part },
  });
  vitrine.notifyUpdated('jobs://5');
  await sees('Part 5 run 2');
  expect([runs, requests.at(-1).query.followed.length]).toEqual([[1, 1, 1, 1, 1, 2, 1, 1], 8]);
});

test('live parts inside one another show the later data, tell it last, and pause together', async () => {
  let [version, opened] = [1, Promise.resolve()];
  const inner = () =>
    RichContent.markdown(`Data v${version}`).withRefresh({
      tool: 'inner',
      arguments: { after: version },
      on: 'a://inner',
    });
  let outerRuns = 0;
  const outer = async () => {
    const board = RichContent.dashboard([inner()], { title: `Board ${++outerRuns}` });
    await opened;
    return board.withRefresh({ tool: 'subject', on: 'a://outer' });
  };
  const { vitrine, page, view, button, sees, told, text } = await openView(outer, { tools: { inner } });
  let release = () => {};
  opened = new Promise((resolve) => (release = resolve));
  vitrine.notifyUpdated('a://outer');
  await expect.poll(() => outerRuns).toBe(2);
  version = 2;
  vitrine.notifyUpdated('a://inner');
  await sees('Data v2');
  release();
  await sees('Board 2');
  await told('Model context').toMatch(/Board 2.*Data v1.*Data v2/s);
  await button('Pause').first().click();
  await expect.poll(() => view.getByRole('button', { name: 'Resume' }).count()).toBe(2);
  version = 3;
  for (const uri of ['a://inner', 'a://outer']) vitrine.notifyUpdated(uri);
  await page.waitForTimeout(400);
  expect(await text()).toContain('Data v2');
});

test('the model is told if more parts have refreshed than it can hear of', async () => {
  const part = () => RichContent.markdown('Part').withRefresh({ tool: 'part', on: URI });
  const { vitrine, told } = await openView(() => RichContent.dashboard(many(12, part)), { tools: { part } });
  vitrine.notifyUpdated(URI);
  await told('Model context').toSatisfy((text) => text?.startsWith('3 more notes') && text.length <= 2_000);
});

test('a result that is only text takes the place of the content, and the view goes on', async () => {
  const reply = ({ done }) => (done === 1 ? skillSuccess('No jobs') : undefined);
  const { change, sees, text } = await openCounter({ on: URI }, { reply });
  change();
  await sees('No jobs');
  expect(await text()).not.toMatch(/At 0|Frames/);
  change();
  await sees('At 2');
});
