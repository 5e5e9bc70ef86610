import { readFile } from 'node:fs/promises';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView } from '../../../../test/support/browser.ts';

const frames = (length) => () =>
  RichContent.table(
    ['File', 'Seconds'],
    many(length, (index) => [`frame${index}`, index % 100]),
    { title: 'Frames' },
  );
const column = (view, index) =>
  expect.poll(() =>
    view
      .locator(`[role="gridcell"][aria-colindex="${index}"]`)
      .allInnerTexts()
      .then((cells) => cells.slice(0, 3)),
  );

test('it scrolls to the last of 1,000,000 rows, under a header that stays', async () => {
  const { view, sees, requests, press } = await openView(frames(1_000_000));
  const grid = view.getByRole('grid');
  await sees('1,000,000 rows');
  expect(requests).toEqual([]);
  await grid.evaluate((element) => element.scrollTo(0, 1e9));
  await sees('frame999999');
  const [frame, header, last] = await Promise.all(
    [grid, view.getByRole('columnheader').first(), view.getByRole('row').last()].map((each) => each.boundingBox()),
  );
  expect([header.y - frame.y, frame.y + frame.height - last.y - last.height]).toEqual([1, 1]);
  expect(await view.getByRole('row').count()).toBeLessThan(30);

  await grid.focus();
  await press('Control+End', ...Array(3).fill('PageUp'), 'ArrowUp', 'Home');
  const active = view.locator('[data-active]');
  await expect.poll(() => active.innerText()).toBe('frame999965');
  const cell = await active.boundingBox();
  expect(cell.y >= header.y + header.height && cell.y + cell.height <= frame.y + frame.height).toBe(true);
  expect(await grid.getAttribute('aria-activedescendant')).toBe(await active.getAttribute('id'));
});

test('it sorts, searches and filters, by pointer and by keyboard', async () => {
  const { view, sees, button, press } = await openView(frames(5000));
  await view.getByRole('columnheader', { name: 'File' }).click();
  await press('Enter');
  await column(view, 1).toEqual(['frame4999', 'frame4998', 'frame4997']);
  expect(await view.getByRole('columnheader', { name: 'File' }).getAttribute('aria-sort')).toBe('descending');
  await view.getByRole('searchbox').fill('FRAME12');
  await sees('111 of 5,000 rows');
  await button('Filter columns').click();
  await view.getByLabel('Filter Seconds').fill('20..21');
  await column(view, 1).toEqual(['frame1221', 'frame1220', 'frame121']);
  await button('Remove filters').click();
  await sees('111 of 5,000 rows');
});

test('a slow reply never overwrites a newer one', async () => {
  let release = () => {};
  const held = new Promise((resolve) => (release = resolve));
  const intercept = (forward) => async (method, params) => {
    if (params.arguments?.query?.search === 'frame1') await held;
    return forward(method, params);
  };
  const { view, sees, requests, text } = await openView(frames(5000), { intercept, host: 'no-meta' });
  await view.getByRole('searchbox').fill('frame1');
  await expect.poll(() => requests.at(-1).query?.search).toBe('frame1');
  await view.getByRole('searchbox').fill('frame4999');
  await sees('1 of 5,000');
  await view.locator('body').evaluate(() => {
    window.late = new Promise((resolve) =>
      addEventListener('message', ({ data }) => data.result?.content && resolve()),
    );
  });
  release();
  await view.locator('body').evaluate(() => window.late);
  await view.getByRole('gridcell').first().click();
  await sees('1 selected');
  expect(await text()).toContain('1 of 5,000');
});

test('a failed page can be tried again', async () => {
  let broken = false;
  const intercept = (forward) => (method, params) =>
    broken ? Promise.reject(new Error('down')) : forward(method, params);
  const { view, sees, button } = await openView(frames(5000), { intercept, host: 'no-meta' });
  broken = true;
  await view.getByRole('grid').evaluate((element) => element.scrollTo(0, 1e9));
  await sees('could not be fetched');
  broken = false;
  await button('Try again').click();
  await sees('frame4999');
});

test('a selection is described to the model, within bounds', async () => {
  const { view, told, press, button } = await openView(frames(5000));
  await view.getByText('frame1', { exact: true }).click();
  await press('Shift+ArrowDown');
  await told('Model context').toBe(
    'The person selected 2 rows in the table "Frames" (File | Seconds):\n- frame1 | 1\n- frame2 | 2',
  );
  await press('Control+Shift+End');
  await told('Model context').toMatch(/^(?=.{0,2000}$)The person selected 1,000 rows.*881 more.*"rows":"2-1001"}$/s);
  await button('Clear').click();
  await told('Model context').toBe('Nothing is selected.');
});

test('a wide table draws the columns in view, and a long cell can be read whole', async () => {
  const long = `${'word '.repeat(200)}END`;
  const { view, sees, press } = await openView(() =>
    RichContent.table(
      many(3000, (index) => `c${index}`),
      many(3, () => [...many(2999, Number), long]),
    ),
  );
  await view.getByRole('grid').focus();
  await press('Control+End');
  await sees(long);
  expect(await view.getByRole('columnheader').count()).toBeLessThan(20);
});

test('export downloads every filtered row', async () => {
  const { page, view, sees, button } = await openView(frames(200_000));
  await view.getByRole('searchbox').fill('frame1');
  await sees('111,111 of');
  const [download] = await Promise.all([page.waitForEvent('download'), button('Download CSV').click()]);
  const lines = (await readFile(await download.path(), 'utf8')).split('\r\n');
  expect([download.suggestedFilename(), lines.length, lines[0], lines.at(-2)]).toEqual([
    'Frames.csv',
    111_113,
    '\ufeffFile,Seconds',
    'frame199999,99',
  ]);
});

test("an export's error goes once the person asks for other rows", async () => {
  const intercept = (forward) => (method, params) =>
    params.arguments?.query?.csv
      ? { content: [{ type: 'text', text: 'Too busy' }], isError: true }
      : forward(method, params);
  const { view, sees, button, text } = await openView(frames(5_000), { intercept, host: 'tools-only' });
  await button('Download CSV').click();
  await sees('Too busy');
  await view.getByRole('searchbox').fill('frame4999');
  await sees('1 of 5,000 rows');
  expect(await text()).not.toContain('Too busy');
});

test('without downloads, the CSV can be copied', async () => {
  const { view, sees, button } = await openView(frames(2), { host: 'minimal' });
  await button('Copy as CSV').click();
  expect(await view.getByLabel('The table as CSV').inputValue()).toBe('File,Seconds\nframe0,0\nframe1,1\n');
  await button('Copy').click();
  await sees('Copied.');
});

test.each([
  ['answers for itself', 0],
  ['asks the server', 1_500],
])('a table that %s goes by the types and the zone that the model gets', async (_, padding) => {
  const records = [
    { name: 'José', total: '(5,00 €)', zip: 10_001, at: '2024-03-31T23:30:00Z' },
    { name: 'Ana', total: '1.200,50 €', zip: 94_105, at: '2024-03-31T12:00:00Z' },
    { name: 'Bo', total: 'TBD', zip: 60_601, at: null },
    ...many(padding, () => ({ name: null, total: 'N/A' })),
  ];
  const table = RichContent.table(records, { columns: ['name', 'total', { name: 'zip', type: 'text' }] });
  const { view, sees, button, press, requests } = await openView(() => table, {
    vitrine: { timeZone: 'Europe/Berlin' },
  });
  await column(view, 3).toEqual(['10001', '94105', '60601']);
  await sees('2024-04-01T01:30:00+02:00');
  await view.getByRole('columnheader', { name: 'total' }).click();
  await press('Enter');
  await column(view, 2).toEqual(['1.200,50 €', '(5,00 €)', 'TBD']);
  await button('Filter columns').click();
  await view.getByLabel('Filter total').fill('>10');
  await sees('Skipped 1 cell of "total" that is not a number (TBD).');
  await view.getByLabel('Filter total').fill('>lots');
  await sees('"lots" does not fit it');
  await view.getByLabel('Filter total').fill('');
  await view.getByLabel('Filter at').fill('>=2024-04');
  await view.getByRole('searchbox').fill('jose');
  await sees(`1 of ${(padding + 3).toLocaleString('en')} rows`);
  expect(requests.length > 0).toBe(padding > 0);
});
