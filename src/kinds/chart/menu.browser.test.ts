import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { settled } from '../../../scripts/stage.ts';
import { openActing } from '../../../test/support/acting.ts';
import { many, openView, saved } from '../../../test/support/browser.ts';
import { SALES, specOf } from '../../../test/support/charts.ts';

const stacked = specOf('bar', SALES, { x: 'quarter', y: 'sales', color: 'region' }, { title: 'Sales' });
const barsIn = (view) =>
  view
    .locator('.mark-rect.role-mark path')
    .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().toJSON()));
const countOf = async (view, side) => new Set((await barsIn(view)).map((bar) => Math.round(bar[side]))).size;

test('the person unstacks, swaps and changes the mark, and the model is told until it is as it was', async () => {
  const { view, fromMenu, told } = await openView(() => RichContent.chart(stacked));
  expect(await countOf(view, 'left')).toBe(3);
  await fromMenu('Stack');
  await expect.poll(() => countOf(view, 'left')).toBe(9);
  expect(await countOf(view, 'bottom')).toBe(1);
  await fromMenu('Swap axes');
  await expect.poll(() => countOf(view, 'left')).toBe(1);
  await told('Model context').toContain(
    'chart "Sales" from stacked bars with the figures along y to unstacked bars with the figures along x.',
  );
  await fromMenu('Line');
  await expect.poll(() => view.locator('.mark-line.role-mark path').count()).toBe(3);
  await told('Model context').toContain('to lines with');
  for (const item of ['Bars', 'Stack', 'Swap axes']) await fromMenu(item);
  await expect.poll(() => countOf(view, 'left')).toBe(3);
  await told('Model context').not.toContain('has changed');
});

test('bars that were turned to fit stand up when the person swaps their axes', async () => {
  const values = many(30, (at) => ({ name: `Store ${at}`, n: at + 1 }));
  const { view, fromMenu } = await openView(() => RichContent.chart(specOf('bar', values, { x: 'name', y: 'n' })), {
    width: 375,
  });
  expect(await countOf(view, 'left')).toBe(1);
  await fromMenu('Swap axes');
  await expect.poll(() => countOf(view, 'left')).toBe(30);
  expect(await view.locator('.role-axis-label text[opacity="1"]').filter({ hasText: 'Store' }).count()).toBe(30);
});

test('the menu works by keyboard, and gives the focus back', async () => {
  const { view, button, press, sees } = await openView(() => RichContent.chart(stacked));
  const focused = () => view.locator(':focus').evaluate((each) => each.ariaLabel ?? each.textContent);
  await button('Chart menu').press('Enter');
  expect(await focused()).toBe('Bars');
  await press('ArrowUp');
  expect(await focused()).toBe('Save SVG');
  await press('Escape');
  expect([await focused(), await view.getByRole('menu').count()]).toEqual(['Chart menu', 0]);
  await press('Enter', 'End', 'ArrowUp', 'ArrowUp', 'Enter');
  await sees('9 rows');
  expect(await focused()).toBe('Chart menu');
});

test('a selected mark stays selected in another form, and an action gets the same', async () => {
  const spec = specOf('bar', SALES, { x: 'quarter', y: 'sales' });
  const { view, fromMenu, got } = await openActing(RichContent.chart(spec), [
    { label: 'Use', tool: 'use', needs: 'some' },
  ]);
  await view.locator('.mark-rect.role-mark path').first().click();
  const before = await got();
  for (const [item, mark] of [
    ['Pie', 'arc'],
    ['Line', 'line'],
    ['Bars', 'rect'],
  ]) {
    await fromMenu(item);
    await view.locator(`.mark-${mark}.role-mark`).waitFor();
    expect(await got()).toEqual(before);
  }
  expect(before[0].$records).toEqual(SALES.slice(0, 3));
});

test('a Chart.js chart changes its form too, and keeps it in another theme', async () => {
  const datasets = ['North', 'South'].map((label) => ({ label, data: [30, 40] }));
  const config = { type: 'bar', data: { labels: ['Q1', 'Q2'], datasets } };
  const { page, view, fromMenu, told } = await openView(() => RichContent.chart(config));
  const savedSvg = async () => String(await saved({ page, fromMenu }, 'SVG'));
  expect(await savedSvg()).not.toContain('>80<');
  await fromMenu('Stack');
  await told('Model context').toContain('from unstacked bars with the figures along y to stacked bars');
  await page.getByLabel('Theme').selectOption('dark');
  await settled(page, view);
  await expect.poll(savedSvg).toMatch(/#1c1c1f.*>80</s);
});

test('a range over the bars of months takes those whose middles it covers, under the name of the field', async () => {
  const values = many(6, (at) => ({ date: `2025-0${at + 1}-01`, n: at + 1 }));
  const chart = RichContent.chart(specOf('line', values, { x: 'date', y: 'n' }));
  const { page, view, fromMenu, got } = await openActing(chart, [{ label: 'Use', tool: 'use', needs: 'some' }]);
  await fromMenu('Bars');
  const [april, may] = await Promise.all(
    [3, 4].map((at) => view.locator('.mark-rect.marks path').nth(at).boundingBox()),
  );
  await page.mouse.move(april.x + 3, may.y);
  await page.mouse.down();
  await page.mouse.move(may.x + may.width + 16, may.y, { steps: 4 });
  await page.mouse.up();
  expect((await got())[0]).toEqual({
    date: { from: Date.UTC(2025, 3), to: Date.UTC(2025, 5) - 1 },
    $readable: { date: { from: '2025-04-01', to: '2025-05-01' } },
    $marks: values.slice(3, 5),
    $records: values.slice(3, 5),
  });
});

test('the model is told what the person hides or shows in a legend of Chart.js', async () => {
  const datasets = [
    { label: 'North', data: [1] },
    { label: 'Plan', data: [2], hidden: true },
  ];
  const { view, press, told } = await openView(() =>
    RichContent.chart({ type: 'bar', data: { labels: ['Q1'], datasets } }),
  );
  await view.locator('.chart-frame').focus();
  await press('Home', 'Enter');
  await told('Model context').toContain('the person has hidden "North".');
  await press('ArrowDown', 'Enter');
  await told('Model context').toContain('the person has hidden "North" and shown "Plan".');
});
