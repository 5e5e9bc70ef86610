import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { RichContent, skillSuccess } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { settled } from '../../../../scripts/stage.ts';
import { many, openPage, openView } from '../../../../test/support/browser.ts';
import { run } from '../../../../test/support/processes.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { openWithWidgetState } from '../../../../test/support/widget-state.ts';

const entry = (index) => `${index % 100 === 49 ? 'ERROR' : 'INFO'} job ${index + 1}.`;
const logOf = (length) => RichContent.code(many(length, entry).join('\n'), { language: 'log' });

/** The rows that are wholly in view, each as its numbers and its text. */
const inView = (view) =>
  view.locator('.code').evaluate((scroller) => {
    const { top, bottom } = scroller.getBoundingClientRect();
    return [...scroller.querySelectorAll('.code-row')]
      .filter((row) => row.getBoundingClientRect().top >= top && row.getBoundingClientRect().bottom <= bottom)
      .map((row) => [...row.querySelectorAll('.code-number, .code-text')].map((each) => each.textContent).join('|'));
  });
const showsRow = (view, row) => expect.poll(() => inView(view)).toContain(row);

const copied = (view) =>
  view.locator('.code').evaluate((scroller) => {
    const clipboardData = new DataTransfer();
    scroller.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true }));
    return clipboardData.getData('text/plain');
  });

test('1,000,000 lines scroll, and are searched and filtered on the server', async () => {
  const { view, press, sees, button, requests } = await openView(() => logOf(1_000_000));
  await view.locator('.code').focus();
  await press('End');
  await showsRow(view, '1000000|INFO job 1000000.');
  expect(requests.length).toBeLessThan(4);
  expect(await view.locator('.code-row').count()).toBeLessThan(40);
  await press('PageUp');
  await showsRow(view, '999970|INFO job 999970.');
  await view.getByRole('searchbox').fill('JOB 777777');
  await showsRow(view, '777777|INFO job 777777.');
  expect(await view.locator('mark').allInnerTexts()).toEqual(['job 777777']);
  await view.getByRole('searchbox').fill('');
  await button('Error 10,000').click();
  await sees('10,000 of 1,000,000 lines');
  await view.locator('.code').focus();
  await press('End');
  await showsRow(view, '999950|ERROR job 999950.');
});

describe.each([300, 3_000, 30_000])('a log of %i lines', (length) => {
  test('steps through the hits that the model is told of', async () => {
    const { view, press, sees, button, told, asModel } = await openView(() => logOf(length));
    const hits = length / 100;
    await view.getByRole('searchbox').fill('error');
    await sees(`1 of ${hits} matching lines`);
    await press('Enter', 'Enter');
    await showsRow(view, '250|ERROR job 250.');
    for (let times = 0; times < 3; times++) await button('Previous match').click();
    await sees(`${hits} of ${hits} matching lines`);
    await showsRow(view, `${length - 50}|ERROR job ${length - 50}.`);
    await told('Model context').toContain('The person has searched the log');
    expect((await asModel())[0]).toContain(`of ${hits} lines that match`);

    await view.getByRole('button', { name: /^Info/ }).click();
    await sees('Nothing matches');
    await told('Model context').toContain('searched and filtered the log, and found 0 of');
    expect((await asModel())[0]).toContain('No rows here');
  });

  test('stays at its end through a refresh, and elsewhere stays put', async () => {
    let lines = length;
    const make = () =>
      skillSuccess(`Has ${lines}`, { __rich__: logOf(lines).withRefresh({ tool: 'subject', on: 'a://b' }) });
    const { page, view, vitrine, press, sees } = await openView(make);
    const grow = async (more) => {
      lines += more;
      vitrine.notifyUpdated('a://b');
      await sees(`${lines.toLocaleString('en')} lines`);
      await settled(page, view);
    };
    await view.locator('.code').focus();
    await press('End');
    for (const more of [50, 2_000]) {
      await grow(more);
      await showsRow(view, `${lines}|${entry(lines - 1)}`);
    }
    await view.getByRole('searchbox').fill('job 120.');
    await showsRow(view, '120|INFO job 120.');
    await view.locator('.code').evaluate((scroller) => scroller.scrollBy(0, 1_000));
    await showsRow(view, '170|INFO job 170.');
    const before = await inView(view);
    await grow(500);
    expect(await inView(view)).toEqual(before);
    await sees('1 of 1 matching line');
  });
});

test('a text that came whole is searched and filtered with no server', async () => {
  const { view, sees, button } = await openView(() => logOf(3_000), { host: 'no-proxy' });
  await button('Error 30').click();
  await view.getByRole('searchbox').fill('2950');
  await sees('30 of 3,000 lines · 1 of 1 matching line');
  await showsRow(view, '2950|ERROR job 2950.');
});

test('the search and levels outlast a reload, unless they are of the wrong form', async () => {
  const { view, sees, button, saves, reload, reloadWith } = await openWithWidgetState(() => logOf(30_000));
  await button('Error 300').click();
  await view.getByRole('searchbox').fill('29950');
  await saves('29950');
  await reload();
  await sees('300 of 30,000 lines · 1 of 1 matching line');
  await showsRow(view, '29950|ERROR job 29950.');
  await reloadWith({ 'code search': ['x'], 'code levels': ['info', 'loud', 7], 'code wrap': 'yes' });
  await sees('29,700 of 30,000 lines');
  expect(await view.getByRole('searchbox').inputValue()).toBe('');
});

test('rows that cannot be fetched say why, and can be tried again', async () => {
  let isDown = true;
  const intercept = (forward) => (method, params, signal) =>
    isDown && (params.name === 'vitrine_view' || params.uri?.startsWith('vitrine:'))
      ? Promise.reject(new Error('Down'))
      : forward(method, params, signal);
  const { view, press, button } = await openView(() => logOf(30_000), { intercept, tolerate: /Failed to load/ });
  await view.locator('.code').focus();
  await press('End');
  await view.getByRole('alert').waitFor();
  isDown = false;
  await button('Try again').click();
  await showsRow(view, '30000|INFO job 30000.');
});

test.each([10, 8_000, 40_000])('code of %i blocks is highlighted from start to end', async (blocks) => {
  const source = 'x = """a\nif b"""\npass\n'.repeat(blocks);
  const { view, press } = await openView(() => RichContent.code(`${source}return`, { language: 'Python' }));
  expect(await view.locator('.code-string').nth(1).innerText()).toBe('if b"""');
  await view.locator('.code').focus();
  await press('End');
  await showsRow(view, `${3 * blocks + 1}|return`);
  if (blocks <= 8_000) expect(await view.locator('.code-keyword').last().innerText()).toBe('return');
});

test('a diff has old and new numbers', async () => {
  const { view } = await openView(() => RichContent.code('@@ -7,2 +9,2 @@\n a\n--- b\n+c', { language: 'diff' }));
  expect(await inView(view)).toEqual(['||@@ -7,2 +9,2 @@', '7|9| a', '8||--- b', '|10|+c']);
});

test('a colour that would vanish on the theme is moved', async () => {
  const text = RichContent.code('\x1b[38;2;255;255;0myellow\x1b[30;1mblack', { language: 'log' });
  const { page, view } = await openView(() => text);
  const style = (word, name) => view.getByText(word).evaluate((span, name) => getComputedStyle(span)[name], name);
  expect([await style('yellow', 'color'), await style('black', 'fontWeight')]).toEqual(['rgb(102, 102, 0)', '700']);
  await page.getByLabel('Theme').selectOption('dark');
  await expect.poll(() => style('yellow', 'color')).toBe('rgb(255, 255, 0)');
  expect(await style('black', 'color')).toBe('rgb(166, 166, 166)');
});

test('prose wraps, until the person says not to', async () => {
  const { view, button } = await openView(() => RichContent.code('Many words. '.repeat(50)), { width: 360 });
  const overflows = () => view.locator('.code').evaluate((each) => each.scrollWidth > each.clientWidth);
  expect(await overflows()).toBe(false);
  await button('Wrap').click();
  await expect.poll(overflows).toBe(true);
});

test('a hit deep in a minified line is brought into view, even across two rows', async () => {
  const line = `${'a;'.repeat(400_499)}needle${'b;'.repeat(9_000)}`;
  const { view } = await openView(() => RichContent.code(line, { language: 'js' }));
  await view.getByRole('searchbox').fill('needle');
  await expect.poll(() => view.locator('mark').allInnerTexts()).toEqual(['ne', 'edle']);
  const [hit, frame] = await Promise.all(['mark', '.code'].map((each) => view.locator(each).first().boundingBox()));
  expect(hit.x > frame.x && hit.x + hit.width <= frame.x + frame.width).toBe(true);
});

test('what is copied is the text alone', async () => {
  const text = `def a():\n\n\treturn 1\n${'x'.repeat(6_000)}\nend`;
  const { view, press } = await openView(() => RichContent.code(text, { language: 'python' }));
  await view.locator('.code').focus();
  await press('Control+a');
  expect(await copied(view)).toBe(text);
});

test.each(['A', 'ф'])('Ctrl+A selects all of the text where that key types %s', async (key) => {
  const { view } = await openView(() => RichContent.code('one\ntwo'));
  await view.locator('.code').dispatchEvent('keydown', { key, code: 'KeyA', ctrlKey: true });
  expect(await copied(view)).toBe('one\ntwo');
});

test('a selection outlasts scrolling', async () => {
  const { view } = await openView(() => logOf(30_000));
  await view.getByText('INFO job 3.').click({ position: { x: 8, y: 10 } });
  await view.locator('.code').evaluate((scroller) => scroller.scrollBy(0, 6_000));
  await view.getByText('INFO job 310.').click({ modifiers: ['Shift'] });
  expect(await copied(view)).toBe(many(310, entry).slice(2).join('\n'));
});

test('a saved page scrolls and searches with no server', async () => {
  const path = join(await scratchFolder(), 'view.html');
  const args = JSON.stringify({ kind: 'code', example: 'large' });
  const demo = [process.execPath, 'examples/demo/dist/server.js'];
  await run(process.execPath, ['dist/cli.js', 'call', 'show_kind', '--args', args, '--html', path, '--', ...demo]);
  const page = await openPage({ offline: true });
  await page.goto(pathToFileURL(path).href);
  const view = page.frameLocator('.frame');
  await view.getByRole('searchbox').fill('tile 75000');
  await showsRow(view, '75000|ERROR Tile 75000 timed out');
});
