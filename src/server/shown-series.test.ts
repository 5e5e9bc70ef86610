// What the model's lines and heat maps do with several rows in one place.
import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { APPS, call, connect, handleOf, textOf } from '../../test/support/connect.ts';

const ORDERS = [
  ['North', 2023, 'web', 1],
  ['North', 2023, 'shop', 20],
  ['North', 2024, 'web', 3],
  ['North', 2024, 'shop', 40],
];

async function show(op, groupBy, chart) {
  const vitrine = new Vitrine();
  vitrine.registerTool('a', {}, () => RichContent.table(['region', 'year', 'way', 'total'], ORDERS));
  const client = await connect(vitrine, { capabilities: APPS });
  const question = groupBy && { groupBy, aggregate: [{ op, column: 'total', as: 'total' }] };
  const shown = await call(client, 'vitrine_show_result', {
    handle: handleOf(await call(client, 'a')),
    ...question,
    chart,
  });
  const drawn = async () => textOf(await call(client, 'vitrine_read_result', { handle: handleOf(shown), drawn: true }));
  return { text: textOf(shown), isError: shown.isError, drawn };
}

const line = { mark: 'line', x: 'year', y: 'total' };
const heat = { mark: 'rect', x: 'region', y: 'year', color: 'total' };

test('each group of a line is a series of its own', async () => {
  const { text, drawn } = await show('mean', ['year', 'way'], line);
  expect(text).toContain('one line would join them, so "way" is the colour.');
  expect(await drawn()).toContain('2024 | 40 | shop');
});

test('a line through rows that are not grouped says that it joins them', async () => {
  expect((await show(undefined, undefined, line)).text).toContain('the line joins them all');
});

test('a cell of a heat map has the sum of its rows, and is refused if they do not add up', async () => {
  const keys = ['region', 'year', 'way'];
  const { drawn } = await show('sum', keys, heat);
  expect((await drawn()).split('\n').slice(2)).toEqual(['North | 2023 | 21', 'North | 2024 | 43']);
  expect(await show('mean', keys, heat)).toMatchObject({
    isError: true,
    text: expect.stringContaining('only one of them'),
  });
});
