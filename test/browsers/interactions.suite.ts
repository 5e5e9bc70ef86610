// What leans most on an engine's own scrolling, focus and pointer events.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { DAYS, SALES, specOf, sum } from '../support/charts.ts';
import { many } from '../support/content.ts';
import { openView } from './view.ts';

const SERVERS = ['web', 'db', 'mail'].map((name, id) => ({ id, name }));
const DELETE = { label: 'Delete', tool: 'remove', needs: 'some', confirm: 'Delete {count} servers?', danger: true };

/** Polls the rows that are wholly in sight, each as `a | b`. */
const rowsInSight = (view) =>
  expect.poll(() =>
    view.run(() => {
      const grid = document.querySelector('[role="grid"]');
      const top = grid.querySelector('.table-head').getBoundingClientRect().bottom;
      const { bottom } = grid.getBoundingClientRect();
      const rows = [...grid.querySelectorAll('.table-body [role="row"]')]
        .filter((row) => row.getBoundingClientRect().top >= top - 1 && row.getBoundingClientRect().bottom <= bottom + 1)
        .map((row) => [...row.children].map((cell) => cell.textContent).join(' | '));
      return { first: rows[0], last: rows.at(-1) };
    }),
  );

export function testInteractions(browser) {
  async function openServers() {
    const view = await openView(browser, () => RichContent.table(SERVERS, { key: 'id' }).withActions([DELETE]), {
      tools: ['remove'],
    });
    await view.click('[role="gridcell"]', 'web');
    await view.click('[role="gridcell"]', 'mail');
    await view.click('button', 'Delete');
    await view.sees('Delete 2 servers?');
    return view;
  }

  async function openChart(spec) {
    const chart = () => RichContent.chart(spec).withActions([{ label: 'Use', tool: 'use' }]);
    const view = await openView(browser, chart, { tools: ['use'] });
    const given = async () => {
      await view.click('button', 'Use');
      await view.sees('use was called.');
      return view.calls[0].selection;
    };
    return { ...view, given };
  }

  test('a confirmed action gets the selected rows', async () => {
    const { click, sees, told, calls } = await openServers();
    expect(calls).toEqual([]);
    await click('button', 'Confirm');
    await sees('remove was called.');
    expect(calls).toEqual([{ selection: [SERVERS[0], SERVERS[2]] }]);
    await told('Model context').toContain('The person ran "Delete" on 2 selected items');
  });

  test('Escape takes back the question, and the focus returns to its button', async () => {
    const { press, texts, calls } = await openServers();
    await press('Escape');
    await expect.poll(() => texts('[role="alertdialog"]')).toEqual([]);
    expect(await texts(':focus')).toEqual(['Delete']);
    expect(calls).toEqual([]);
  });

  test('a table of 100,000 rows scrolls to its end, sorts and filters', async () => {
    const rows = many(100_000, (id) => ({ name: `row${id}`, rank: (id * 7) % 100_000 }));
    const view = await openView(browser, () => RichContent.table(rows));
    await view.run(() => document.querySelector('[role="grid"]').scrollTo(0, 1e7));
    await rowsInSight(view).toMatchObject({ last: 'row99999 | 99993' });

    await view.click('.table-title', 'rank');
    await rowsInSight(view).toMatchObject({ first: 'row0 | 0' });
    await view.click('.table-title', 'rank');
    await rowsInSight(view).toMatchObject({ first: 'row42857 | 99999' });

    await view.click('[aria-label="Filter columns"]');
    await view.click('[aria-label="Filter rank"]');
    await view.press(...'>=50001');
    await view.sees('49,999 of 100,000 rows');
    await view.run(() => document.querySelector('[role="grid"]').scrollTo(0, 1e7));
    await rowsInSight(view).toMatchObject({ last: 'row7143 | 50001' });
  });

  test('a click picks a mark of a Vega-Lite chart', async () => {
    const { click, told, given } = await openChart(specOf('bar', SALES, { x: 'quarter', y: sum('sales') }));
    await click('.role-mark > path:nth-child(2)');
    await told('Model context').toContain('selected 1 mark');
    expect(await given()).toEqual([
      { $readable: {}, $marks: [{ quarter: 'Q2', 'sum of sales': 80 }], $records: SALES.slice(3, 6) },
    ]);
  });

  test('a drag selects the months that it covers', async () => {
    const { drag, told, given } = await openChart(
      specOf('bar', DAYS, { x: { field: 'day', timeUnit: 'yearmonth' }, y: sum('n') }),
    );
    await drag('.chart-frame', 0.3, 0.9);
    await told('Model context').toContain('yearmonth_day: from 2024-02 to 2024-03');
    expect((await given())[0].$records).toEqual(DAYS.slice(31));
  });

  test('a click picks a mark of a Chart.js chart', async () => {
    const { click, told, given } = await openChart({
      type: 'bar',
      data: { labels: ['a', 'b', 'c'], datasets: [{ label: 'n', data: [1, 4, 2] }] },
    });
    await click('canvas');
    await told('Model context').toContain('1 mark');
    expect((await given())[0].$marks).toEqual([{ series: 'n', label: 'b', value: 4 }]);
  });

  test('code is coloured by an engine that is inflated only when it is needed', async () => {
    const engines = (view) => view.run(() => ['syntax', 'vega'].filter((name) => `vitrine_${name}` in window));
    const view = await openView(browser, () => RichContent.code('def render():\n    return 1', { language: 'python' }));
    await expect.poll(() => view.texts('.code-keyword')).toEqual(['def', 'return']);
    expect(await engines(view)).toEqual(['syntax']);
  });
}
