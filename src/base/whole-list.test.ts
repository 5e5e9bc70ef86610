import { expect, test } from 'vitest';
import { wholeList } from './whole-list.ts';

const refusal = new Error('No');
const listOf = (pages, isSought?) =>
  wholeList(async (cursor = 'first') => {
    if (pages[cursor] instanceof Error) throw pages[cursor];
    return pages[cursor];
  }, isSought);

test.each([
  ['leads to a page', { first: [[1], ''], '': [[2], 'c'], c: [[3]] }, [1, 2, 3]],
  ['leads back to the start', { first: [[1], 'b'], b: [[2], ''], '': [[1], 'b'] }, [1, 2]],
  ['leads to nothing', { first: [[1], ''], '': [[], ''] }, [1]],
])('a list is whole if an empty cursor %s', async (_, pages, items) => {
  expect(await listOf(pages)).toEqual({ items });
});

test('a page that fails is no end of the list', async () => {
  await expect(listOf({ first: [[1], 'b'], b: refusal })).rejects.toThrow('No');
  expect(await listOf({ first: [[1], ''], '': refusal })).toEqual({
    items: [1],
    problem: expect.stringContaining('No'),
  });
});

test('a list in circles, or without end, stops and says so', async () => {
  expect((await listOf({ first: [[1], 'b'], b: [[2], 'b'] })).problem).toContain('same cursor twice');
  expect((await wholeList(async (cursor = '0') => [[1], String(+cursor + 1)])).problem).toContain('2,000 items');
});

test('no page is loaded after the one that has what is sought', async () => {
  expect(await listOf({ first: [[1, 2], 'b'], b: refusal }, (item) => item === 1)).toEqual({ items: [1, 2] });
});
