import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { openActing } from '../../../../test/support/acting.ts';
import { violationsIn } from '../../../../test/support/axe.ts';
import { pageWidth, rowsOfBoxes } from '../../../../test/support/boxes.ts';
import { many, openView } from '../../../../test/support/browser.ts';
import { openWithWidgetState } from '../../../../test/support/widget-state.ts';
import { SAMPLES } from '../../example.ts';

const tabsOf = (...parts) => RichContent.dashboard(parts, { layout: 'tabs' });
const table = (title, length = 3) =>
  RichContent.table(
    many(length, (index) => ({ id: `${title[0]}${index}` })),
    { title, key: 'id' },
  );
const tab = (view, name) => view.getByRole('tab', { name, exact: true });
const openTab = (view) => expect.poll(() => view.getByRole('tab', { selected: true }).innerText());
const cell = (view, name) => view.getByRole('gridcell', { name, exact: true });

test('the keys move among many tabs at 340 px, and keep the open one in sight', async () => {
  const titles = [SAMPLES.long, ...many(20, (index) => `Region ${index}`)];
  const { view, press, told } = await openView(() => tabsOf(...titles.map((title) => table(title))), { width: 340 });
  // A title that its tab cuts short is also drawn in full.
  expect(await view.getByRole('heading').allInnerTexts()).toEqual([SAMPLES.long]);
  await view.getByRole('tab').first().focus();
  for (const [key, index] of [
    ['ArrowLeft', 20],
    ['ArrowRight', 0],
    ['End', 20],
    ['Home', 0],
    ['ArrowRight', 1],
  ]) {
    await press(key);
    await openTab(view).toBe(titles[index]);
    const [[{ left, right }]] = await rowsOfBoxes(view.locator('[aria-selected="true"]:focus'));
    expect([left >= 16, right <= 324]).toEqual([true, true]);
  }
  expect(await view.getByRole('heading').count()).toBe(0);
  await told('Model context').toContain('The person has the tab "Region 0" (part "1") of the dashboard open');
  expect(await pageWidth(view)).toBe(340);
  expect(await violationsIn(view.locator('main'), 'main')).toEqual([]);
});

test('a tab is neither fetched nor drawn until it is opened', async () => {
  const long = RichContent.markdown(`# Long\n\n${'word '.repeat(30_000)}`);
  const { view, requests, sees } = await openView(() => tabsOf(table('First'), long));
  expect([requests, await view.locator('[data-kind="markdown"]').count()]).toEqual([[], 0]);
  await tab(view, 'Long').click();
  await sees('word word');
  expect(requests[0]).toMatchObject({ ask: 'part', part: '1' });
});

test('search, scrolling, selection and input outlast a change of tab', async () => {
  const form = RichContent.form({ type: 'object', properties: { name: { type: 'string', title: 'Name' } } });
  const { view, sees, text } = await openView(() => tabsOf(table('Jobs', 500), form));
  await view.getByRole('searchbox').fill('J1');
  await sees('111 of 500 rows');
  await cell(view, 'J10').click();
  await view.getByRole('grid').evaluate((grid) => grid.scrollTo(0, 900));
  await tab(view, 'Form').click();
  await view.getByLabel('Name').fill('kitchen');
  expect(await text()).not.toContain('rows');
  await tab(view, 'Jobs').click();
  await sees('111 of 500 rows · 1 selected');
  expect(await view.getByRole('grid').evaluate((grid) => grid.scrollTop)).toBe(900);
  await tab(view, 'Form').click();
  expect(await view.getByLabel('Name').inputValue()).toBe('kitchen');
});

test('a chart has the width of its tab, also after the frame was resized behind another', async () => {
  const chart = RichContent.chart({ data: { values: [{ n: 1 }] }, mark: 'bar', encoding: { x: { field: 'n' } } });
  const { page, view } = await openView(() => tabsOf(table('First'), chart));
  const width = () => expect.poll(async () => (await view.locator('.chart-frame svg').boundingBox())?.width);
  await tab(view, 'Chart').click();
  await width().toBe(688);
  await tab(view, 'First').click();
  await page.getByLabel('Width').selectOption('360');
  await tab(view, 'Chart').click();
  await width().toBe(328);
});

test("the dashboard's action gets only the open tab's selection, and the person is told so", async () => {
  const actions = [
    { label: 'Use', tool: 'use' },
    { label: 'Delete', tool: 'use', confirm: 'Delete {count}?' },
  ];
  const nested = RichContent.dashboard([table('Staging')], { title: 'Staging' });
  const { view, got, button, sees, text, calls } = await openActing(tabsOf(nested, table('Production')), actions);
  await cell(view, 'S1').click();
  expect(await text()).not.toContain('other tabs');
  await tab(view, 'Production').click();
  await sees('These buttons act on the open tab, and leave out 1 selected in other tabs.');
  expect(await got()).toEqual([]);
  await cell(view, 'P2').click();
  expect(await got()).toEqual([{ id: 'P2' }]);
  await button('Delete').click();
  await sees('Delete 1?');
  await tab(view, 'Staging').click();
  await sees('The selection changed, so "Delete" was not run.');
  expect(await got()).toEqual([{ id: 'S1' }]);
  expect(calls).toHaveLength(3);
});

test('the open tab follows its part through a refresh, and gives way to the first if that goes', async () => {
  const { view, turnTo, told } = await openActing(tabsOf(table('Done'), table('Late (3)')), []);
  await tab(view, 'Late (3)').click();
  await turnTo(tabsOf(table('New'), table('Done'), table('Late (4)')));
  await openTab(view).toBe('Late (4)');
  await told('Model context').toContain('the tab "Late (4)" (part "2")');
  await turnTo(tabsOf(table('New'), table('Done')));
  await openTab(view).toBe('New');
  await told('Model context').toContain('the tab "New" (part "0")');
});

test('a reload brings back the open tab, and the search of one that is closed', async () => {
  const { view, reload, saves, sees } = await openWithWidgetState(() => tabsOf(table('First'), table('Second')));
  await view.getByRole('searchbox').fill('F1');
  await tab(view, 'Second').click();
  await saves('table Second');
  await reload();
  await openTab(view).toBe('Second');
  await tab(view, 'First').click();
  await sees('1 of 3 rows');
});
