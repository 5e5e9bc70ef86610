// Rows that are hard to tell apart: equal ones, and those whose key repeats.
import { RichContent, skillSuccess } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { expect, onTestFinished, test } from 'vitest';
import { many, openView } from '../../../../test/support/browser.ts';
import { startDuckdb } from '../../../../test/support/engines/duckdb.ts';
import { holding } from '../../../../test/support/engines/serve.ts';
import { rowsIn } from '../../../../test/support/tables.ts';

async function openWithAction(make, prepare) {
  const calls = [];
  const take = ({ selection }) => skillSuccess(`Took ${calls.push(selection)}`);
  const subject = () =>
    make()
      .withActions([{ label: 'Take', tool: 'take', confirm: 'Take {count}?' }])
      .withRefresh({ tool: 'subject' });
  const opened = await openView(subject, { prepare, tools: { take }, vitrine: { onError() {} } });
  const { view, button, sees } = opened;
  const scrollTo = (row) => view.getByRole('grid').evaluate((grid, top) => grid.scrollTo({ top }), (row - 3) * 32);
  return {
    ...opened,
    scrollTo,
    /** Rows count from 1. */
    async click(row, ...modifiers) {
      await scrollTo(row);
      await view
        .locator(`[aria-rowindex="${row + 1}"] bdi`)
        .first()
        .click({ modifiers });
    },
    /** What the tool gets, once the confirmation has named this many items. */
    async taken(size) {
      const before = calls.length;
      await button('Take').click();
      await expect.poll(() => view.getByRole('alertdialog').innerText()).toContain(`Take ${size}?`);
      await button('Confirm').click();
      await sees(`Took ${before + 1}`);
      return calls.at(-1);
    },
  };
}

async function openLog(rows, sql, { held, key } = {}) {
  const { exec, run, stop } = await startDuckdb();
  onTestFinished(stop);
  await exec(`create table log as select n, ${rows} from range(1, 1201) t(n)`);
  let source: unknown;
  const prepare = (vitrine) => {
    source = vitrine.source('log', sqlSource({ dialect: 'duckdb', run: holding(run, held).run }));
  };
  return { exec, ...(await openWithAction(() => source.table({ sql }, { key }), prepare)) };
}

const STATES = "if(n % 100 = 0, 'down', 'up') as state";
const stateAt = (index) => ({ state: (index + 1) % 100 === 0 ? 'down' : 'up' });

test('with no key, a range has each of its equal rows, also after a sort and a refresh', async () => {
  const { view, click, sees, taken, told, button, exec } = await openLog(STATES, 'select state from log order by n');
  await click(1);
  await click(500, 'Shift');
  await sees('500 selected');
  await told('Model context').toContain('selected 500 rows');
  await click(450);
  const chosen = many(500, stateAt).toSpliced(449, 1);
  expect(await taken(499)).toEqual(chosen);
  await view.getByRole('columnheader').click();
  await rowsIn(view).toSatisfy(([first]) => first === 'down');
  await expect.poll(() => view.locator('[aria-selected="true"]', { hasText: 'down' }).count()).toBe(5);
  await exec("insert into log values (2000, 'up')");
  await button('Refresh').click();
  await sees('1,201 rows');
  expect(await taken(499)).toEqual(chosen);
});

test('selecting all does not stop at the rows that have been counted so far', async () => {
  const { view, sees, taken } = await openLog(STATES, 'select state from log order by n', { held: /count\(\*\)/ });
  await sees('More than 200 rows');
  await view.getByRole('grid').press('Control+a');
  expect(await taken('1,000')).toEqual(many(1_000, stateAt));
});

test('a row whose key is on a later page too is not swapped for that one', async () => {
  const rows = "if(n = 700, 3, n) as id, 'row ' || n as name";
  const { click, scrollTo, sees, taken } = await openLog(rows, 'select id, name from log order by n', { key: 'id' });
  await click(3);
  await scrollTo(700);
  await sees('The key "id" repeats 3.');
  expect(await taken(1)).toEqual([{ id: 3, name: 'row 3' }]);
});

test('a refresh does not move the selection to a new row with the same key', async () => {
  const opened = await openLog("n as id, 'row ' || n as name", 'select id, name from log order by n', { key: 'id' });
  await opened.click(700);
  await opened.exec("insert into log values (0, 700, 'another')");
  await opened.click(2);
  await opened.button('Refresh').click();
  await opened.sees('The key "id" repeats 700.');
  await opened.sees('2 left the selection');
});

test('in memory, equal rows stay selected while there are as many, and a range starts at its own row', async () => {
  let names = ['ping', 'ping', 'ping', 'a', 'b', 'c'];
  const make = () => RichContent.table(names.map((name) => ({ name })));
  const { click, button, sees, taken } = await openWithAction(make);
  await click(1);
  await click(2);
  await click(5);
  names = ['x', 'y', ...names];
  await button('Refresh').click();
  await sees('8 rows · 3 selected');
  await click(8, 'Shift');
  expect((await taken(4)).map(({ name }) => name)).toEqual(['ping', 'ping', 'b', 'c']);
  names = names.toSpliced(2, 1);
  await button('Refresh').click();
  await sees('7 rows · 2 selected · 2 left the selection');
});
