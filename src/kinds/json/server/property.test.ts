import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openResultOf, rootOf } from '../../../../test/support/content.ts';
import { rounds } from '../../../../test/support/thorough.ts';
import { pathTo } from '../../../base/json.ts';
import { readResult } from '../../../delivery/answering/read-result.ts';

const ODD_KEYS = [
  '',
  ' ',
  '*',
  '$',
  '$a',
  '0',
  '-1',
  'a.b',
  '/a',
  '#/',
  '"',
  "'",
  '\\',
  '[0]',
  '?',
  '1:2',
  '…',
  '\n',
  'é',
  '__proto__',
  '\ud800',
];
const valuesWith = (key) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.oneof(fc.integer(), fc.constantFrom(null, true, 'text', 1.5)),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
    ),
  })).value;
const oddValues = valuesWith(fc.oneof(fc.constantFrom(...ODD_KEYS), fc.string({ unit: 'binary', maxLength: 4 })));

function* walk(value, path = '') {
  yield [path, value];
  if (typeof value !== 'object' || value === null) return;
  for (const [step, member] of Array.isArray(value) ? value.entries() : Object.entries(value))
    yield* walk(member, pathTo(path, step));
}

test('every path that is written reads back its value, for the model and for the view', async () => {
  const readsBack = async (value) => {
    const root = rootOf(RichContent.json([value]));
    const all = [...walk([value])];
    for (const [path, member] of all) expect(await root.read({ path })).toBe(JSON.stringify(member));
    const values = await root.page({ want: 'values', paths: all.map(([path]) => path) });
    expect(JSON.stringify(values)).toBe(JSON.stringify(all.map(([, member]) => member)));
    const found = (await root.read({ search: 'text', limit: 100 })).split('\n').slice(1);
    expect(found).toEqual(all.filter(([, member]) => member === 'text').map(([path]) => `${path}: "text"`));
  };
  await fc.assert(fc.asyncProperty(oddValues, readsBack), { seed: 1, numRuns: rounds(300) });
});

test('a summary fits its room, and each list that it counts has that many rows', async () => {
  let checked = 0;
  const counts = async (values, room) => {
    const root = rootOf(RichContent.json({ padding: 'x'.repeat(2_000), values }));
    expect(await root.summarize(room)).not.toMatch(/…$/);
    const listed = (await root.summarize(1_800)).match(/^Records at: (.*)/m)?.[1] ?? '';
    for (const [, path, rows] of listed.matchAll(/(\S+) \((\d+)\)/g)) {
      expect([path, await (await root.tableAt(path)).count()]).toEqual([path, Number(rows)]);
      checked++;
    }
  };
  const values = fc.array(valuesWith(fc.constantFrom('a', 'ba', 'c.d', '0', '100', '200')), { minLength: 3 });
  await fc.assert(fc.asyncProperty(values, fc.integer({ min: 100, max: 1_800 }), counts), {
    seed: 2,
    numRuns: rounds(300),
  });
  expect(checked).toBeGreaterThan(rounds(300));
});

test('a key too long to write is found by its start', async () => {
  const root = rootOf(RichContent.json({ ['k'.repeat(20_000)]: 'found' }));
  const [, path] = (await root.read({ search: 'found' })).match(/\n(.*): "found"/);
  expect([path.length < 600, await root.read({ path })]).toEqual([true, '"found"']);
});

test('a table counts towards memory, and only the last one is kept', async () => {
  const result = openResultOf(RichContent.json(many(20, () => many(2_000, (id) => ({ id, name: `name ${id}` })))));
  const before = result.bytes;
  const added = [];
  for (let index = 10; index < 20; index++) {
    await readResult(result, { path: `[${index}]`, sort: { column: 'name' } });
    added.push(result.bytes - before);
  }
  expect(added[0]).toBeGreaterThan(2_000 * 10);
  expect(new Set(added).size).toBe(1);
});
