// A cell is read alike, and a doubt is said, in the model's answers, in what is drawn from them and in the page.
import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView } from '../../test/support/browser.ts';
import { APPS, call, connect, handleOf, textOf } from '../../test/support/connect.ts';
import { downloadedLines, footerOf, rowsIn } from '../../test/support/tables.ts';

const tableOf = (headers, rows, more) => RichContent.fromDict({ kind: 'table', headers, rows, ...more });
const sumOf = (column) => ({ aggregate: [{ op: 'sum', column }] });
const BARS = { mark: 'bar', x: 'k', y: 'n' };

async function serve(content) {
  const vitrine = new Vitrine();
  vitrine.registerTool('a', {}, () => content);
  const client = await connect(vitrine, { capabilities: APPS });
  const askerOf = (result) => {
    const ask = (tool, question) => call(client, tool, { handle: handleOf(result), ...question });
    return {
      text: textOf(result),
      read: async (question) => textOf(await ask('vitrine_read_result', question)),
      show: async (question) => askerOf(await ask('vitrine_show_result', question)),
    };
  };
  return askerOf(await call(client, 'a'));
}

test.each([
  ['1,100', '12,00', {}, 1_100],
  ['1.100', '12.5', { locale: 'de' }, 1_100],
  ['£4.00', '£9.00 CR', {}, -5],
])('%s and %s are read in a drawn table or chart as they were among all rows', async (usual, odd, origin, sum) => {
  const rows = [['a', odd], ...many(200, (row) => [`k${row}`, usual])];
  const table = await serve(tableOf(['k', 'n'], rows, origin));
  for (const chart of [undefined, BARS]) {
    expect(await (await table.show({ limit: 2, chart })).read(sumOf('n'))).toMatch(new RegExp(`\\n${sum}$`));
  }
});

test('a long fraction is drawn at its size', async () => {
  const table = await serve(
    RichContent.table([
      { k: 'a', n: '3.3333333333333333' },
      { k: 'b', n: '10.6666666666666667' },
    ]),
  );
  expect((await table.show({ chart: BARS })).text).toMatch(/a \| 3\.333.*\nb \| 10\.66/);
});

test.each([
  ['a caution', ['1', '2', '3'], { facts: { caution: 'The last row may be a total.' } }, 'may be a total.'],
  ['an open convention', ['1.000', '2.500', '3.000'], { delimiter: ';' }, '1.000 is read as 1000 and may mean 1.'],
])('%s is said once in each answer, and in answers about what is drawn', async (_, cells, more, doubt) => {
  const table = await serve(
    tableOf(
      ['k', 'n'],
      cells.map((cell, row) => [`k${row}`, cell]),
      more,
    ),
  );
  const grouped = { groupBy: ['k'], aggregate: [{ op: 'sum', column: 'n', as: 'n' }] };
  const texts = [await table.read(sumOf('n'))];
  for (const question of [{}, grouped, { chart: BARS }, { ...grouped, chart: BARS }]) {
    const drawn = await table.show(question);
    texts.push(drawn.text, await drawn.read(sumOf('n')));
  }
  for (const text of texts) expect(text.split(doubt), text).toHaveLength(2);
});

test('a page that has every row reads them by the locale, and draws a caution once', async () => {
  const rows = [
    ['a', '2.500'],
    ['b', '1.000'],
    ['c', '300'],
  ];
  const caution = 'The last row may be a total.';
  const { view } = await openView(() => tableOf(['k', 'n'], rows, { locale: 'de', facts: { caution } }));
  await view.getByRole('columnheader', { name: 'n', exact: true }).click();
  await rowsIn(view).toEqual(['c | 300', 'b | 1.000', 'a | 2.500']);
  expect(await view.getByText(caution).count()).toBe(1);
});

const TWICE = [
  ['k', 'n', 'n'],
  [
    ['a', 1, 20],
    ['b', 2, 10],
  ],
];

test('of two columns with one name, the model must say which it means', async () => {
  const table = await serve(tableOf(...TWICE));
  expect(table.text).toContain('- n (column 2): number\n- n (column 3): number');
  for (const question of [sumOf('n'), { sort: { column: 'N' } }, { filters: [{ column: 'n', op: '>', value: 1 }] }]) {
    expect(await table.read(question)).toMatch(
      /2 columns are named "n". Ask for "n \(column 2\)" or "n \(column 3\)"/i,
    );
  }
  const aggregate = ['n (column 2)', 'n (column 3)'].map((column) => ({ op: 'sum', column }));
  expect(await table.read({ aggregate })).toMatch(/\n3 \| 30$/);
  expect((await table.show({ chart: { ...BARS, y: 'n (column 3)' } })).text).toContain('a | 20\nb | 10');
});

test('the person sorts and totals each of two columns with one name, and saves them under it', async () => {
  const columns = ['k', { name: 'n', total: 'sum' }, { name: 'n', total: 'max' }];
  const opened = await openView(() => tableOf(...TWICE, { columns }));
  const { view } = opened;
  await view.getByRole('columnheader', { name: 'n', exact: true }).nth(1).click();
  await rowsIn(view).toEqual(['b | 2 | 10', 'a | 1 | 20']);
  await footerOf(view).toEqual(['', expect.stringMatching(/3$/), expect.stringMatching(/20$/)]);
  expect(await downloadedLines(opened)).toEqual(['k,n,n', 'b,2,10', 'a,1,20']);
});
