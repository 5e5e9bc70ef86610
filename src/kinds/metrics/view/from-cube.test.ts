import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, rootOf } from '../../../../test/support/content.ts';
import { spanFilters } from '../../../data/narrowing.ts';
import { fromCube } from './from-cube.ts';

const data = RichContent.table(
  many(3_000, (n) => ({
    at: new Date(Date.UTC(2024, 0, 1) + n * 5_400_000),
    delay: (n * 37) % 200,
    cost: n % 9 === 0 ? null : (n * 13) % 70,
  })),
);
const trend = { column: 'at', unit: 'month' };
const sum = { op: 'sum', column: 'cost' };

async function opened(values) {
  const items = values.map((value) => ({ label: 'A', value, trend }));
  const part = rootOf(RichContent.metrics(items, { data }), { timeZone: 'America/New_York' });
  return { part, view: (await part.view(50_000)).view };
}

test.each([
  [{ column: 'delay', step: 10 }, 30, 120],
  [{ column: 'delay', step: 10 }, 900, 910],
  [{ column: 'at', unit: 'day' }, '2024-01-20', '2024-05-10'],
  [{ column: 'at', unit: 'month' }, '2024-02', '2024-03'],
])('a cube by %j gives from %s to %s what the server gives', async (key, first, last) => {
  const { part, view } = await opened([
    { op: 'count' },
    ...['sum', 'mean', 'min', 'max'].map((op) => ({ ...sum, op })),
    { ...sum, per: { op: 'count' } },
  ]);
  const among = { filters: spanFilters(key, first, last) };
  const cube = JSON.parse(JSON.stringify(await part.page({ by: [key] })));
  const { answer, isComplete } = fromCube(view, cube, ([step]) => step >= first && step <= last, among);
  expect(answer.figures).toEqual((await part.page(among)).figures);
  // A ratio with empty cells on one side has a note, which only the server can count for these rows.
  expect([isComplete, answer.notes.length]).toEqual([false, 1]);
});

test('only the figures that a cube cannot give wait for the server', async () => {
  const { part, view } = await opened([{ op: 'median', column: 'cost' }, sum]);
  const cube = await part.page({ by: [{ column: 'delay', step: 10 }] });
  expect(fromCube(view, cube, () => true, {})).toMatchObject({
    answer: { awaited: ['value', undefined] },
    isComplete: false,
  });
});

test('a cube of plain figures needs no answer from the server', async () => {
  const { part, view } = await opened([sum]);
  const cube = await part.page({ by: [{ column: 'delay', step: 10 }] });
  expect(fromCube(view, cube, () => true, {}).isComplete).toBe(true);
});
