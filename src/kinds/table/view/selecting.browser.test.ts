import { RichContent, skillSuccess } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView } from '../../../../test/support/browser.ts';
import { gate, rowsIn } from '../../../../test/support/tables.ts';

const LONG = `${'word '.repeat(100)}END`;
const recordOf = (index) => ({
  id: `r${index + 1}`,
  shuffled: (index * 7_919) % 50_021,
  ...Object.fromEntries(many(6, (column) => [`c${column}`, `cell ${index} of column ${column}`])),
  note: index === 4 ? LONG : 'short',
});

async function openTable(length, options) {
  const calls = [];
  const table = RichContent.table(many(length, recordOf), {
    columns: ['id', 'shuffled', { name: 'c0', hidden: true }],
  });
  const take = ({ selection }) => skillSuccess(`Took ${calls.push(selection)}`);
  const make = () =>
    RichContent.dashboard([RichContent.markdown('Above'), table.withActions([{ label: 'Take', tool: 'take' }])]);
  const opened = await openView(make, { tools: { take }, ...options });
  const click = (id, ...modifiers) => opened.view.getByRole('gridcell', { name: id, exact: true }).click({ modifiers });
  const selected = () =>
    expect.poll(() => opened.view.locator('[aria-selected="true"] > :first-child').allInnerTexts());
  return { ...opened, calls, click, selected };
}

test('a range has its first row, shrinks, and leaves what was selected before it', async () => {
  const { view, press, click, selected, sees } = await openTable(40);
  await view.getByRole('grid').focus();
  await press('ArrowDown', 'Space', 'ArrowDown', 'ArrowDown', 'Shift+ArrowDown', 'Shift+ArrowDown');
  await selected().toEqual(['r1', 'r3', 'r4', 'r5']);
  await press('Shift+ArrowUp');
  await selected().toEqual(['r1', 'r3', 'r4']);
  await click('r2', 'Shift');
  await selected().toEqual(['r1', 'r2', 'r3']);
  await click('r7');
  await click('r9', 'Shift');
  await click('r8', 'Shift');
  await selected().toEqual(['r1', 'r2', 'r3', 'r7', 'r8']);
  await press('Control+a');
  await sees('40 selected');
  expect(await view.locator('body').evaluate(() => String(getSelection()))).toBe('');
});

test('an action waits for long cells, and for rows that are still on their way', async () => {
  const { intercept, hold, release } = gate();
  const { click, button, sees, calls, press } = await openTable(3_000, { intercept });
  hold();
  await click('r1');
  await click('r8', 'Shift');
  await sees('8 selected');
  await button('Take').click();
  await sees('Working');
  expect(calls).toEqual([]);
  release();
  await sees('Took 1');
  expect(calls[0]).toEqual(many(8, recordOf));

  hold();
  await click('r1');
  await press('Control+a');
  await button('Take').click();
  await sees('selecting…');
  release();
  await sees('Took 2');
  expect(calls[1]).toEqual(many(1_000, recordOf));
});

test('an action is not run on part of a selection', async () => {
  const { click, button, sees, calls } = await openTable(3_000, {
    intercept: (forward) => (method, params) =>
      params.arguments?.query?.ids
        ? { content: [{ type: 'text', text: 'Gone' }], isError: true }
        : forward(method, params),
    host: 'tools-only',
  });
  await click('r5');
  await button('Take').click();
  await sees('"Take" was not run');
  expect(calls).toEqual([]);
});

test('the model can read 20 rows of nine columns whole', async () => {
  const { click, press, told, asModel } = await openTable(3_000);
  await click('r1');
  await press(...Array(19).fill('Shift+ArrowDown'));
  await told('Model context').toMatch(/^The person selected 20 rows.*"part":"1","rows":"1-20"}$/s);
  expect((await asModel({ limit: 5 })).at(-2)).toContain('cell 4 of column 5 | word');
  expect((await asModel()).length).toBe(22);
  expect((await asModel({ search: 'END', columns: ['c0', 'note'] })).at(-1)).toBe(`cell 4 of column 0 | ${LONG}`);
});

test('a selection of all that match is told as its question, until the person changes it', async () => {
  const { view, press, click, told, asModel, sees, requests } = await openTable(3_000);
  await view.getByRole('searchbox').fill('7 of column');
  await sees('300 of 3,000 rows');
  await view.getByRole('grid').focus();
  await press('Control+a');
  await told('Model context').toMatch(/selected 300 rows.*To read them whole.*"search":"7 of column"/s);
  const counted = async () => (await asModel({ aggregate: [{ op: 'count' }] })).at(-1);
  expect(await counted()).toBe('300');
  expect(requests.map(({ ask }) => ask)).not.toContain('hold');
  await click('r8');
  await told('Model context').toContain('selected 299 rows');
  expect(await counted()).toBe('299');
});

test('the model can read 1,000 scattered rows, within its budget', async () => {
  const { view, press, told, asModel, sees } = await openTable(50_000);
  await view.getByRole('columnheader', { name: 'shuffled' }).click();
  await rowsIn(view).toSatisfy((rows) => rows[1].includes(' | 1 | '));
  await press('Control+a');
  await sees('1,000 selected, the most allowed');
  await told('Model context').toMatch(/^(?=.{0,2000}$).*sorted.*1,000 rows.*"rows":"[0-9a-f]{32}"}$/s);
  const lowest = many(50_000, (index) => recordOf(index).shuffled)
    .sort((one, other) => one - other)
    .slice(0, 1_000);
  const answer = await asModel({ aggregate: [{ op: 'count' }, { op: 'sum', column: 'shuffled' }] });
  expect(answer.at(-1)).toBe(`1000 | ${lowest.reduce((sum, each) => sum + each)}`);
});

test.each([40, 30_000])(
  'among %i rows, the person and the model are told of selected rows that a search hides',
  async (length) => {
    const { view, click, sees, told, text } = await openTable(length);
    await click('r1');
    await click('r3', 'Shift');
    await view.getByRole('searchbox').fill('r2');
    await sees('3 selected, 2 of them hidden by the search or filters');
    await told('Model context').toContain("The person's search or filters hide 2 of them.");
    await view.getByRole('searchbox').fill('');
    await expect.poll(text).not.toContain('hidden by');
  },
);

test('a range runs from the row that was selected to one that Go to row has brought into view', async () => {
  const { view, press, click, sees, button, calls } = await openTable(3_000);
  const goTo = async (row) => {
    await view.getByLabel('Go to row').fill(String(row));
    await press('Enter');
  };
  await click('r3');
  await goTo(100);
  await goTo(700);
  await click('r702', 'Shift');
  await sees('700 selected');
  await goTo(300);
  await click('r302', 'Shift');
  await sees('300 selected');
  await button('Take').click();
  await sees('Took 1');
  expect(calls[0].map(({ id }) => id)).toEqual(many(300, (index) => `r${index + 3}`));
});
