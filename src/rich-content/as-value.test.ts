import { deepEqual, deepStrictEqual } from 'node:assert';
import { inspect } from 'node:util';
import { RichContent, RichContentKind, Vitrine } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { expect, test } from 'vitest';
import { many } from '../../test/support/content.ts';
import { examplesOf } from '../kinds/example.ts';

const JUDGES = [
  deepStrictEqual,
  (one, other) => expect(one).toEqual(other),
  (one, other) => expect(one).toStrictEqual(other),
  (one, other) => expect(one).to.deep.equal(other),
];

function verdicts(one, other, judges = JUDGES) {
  return judges.map((judge) => {
    try {
      judge(one, other);
      return 'equal';
    } catch {
      return 'different';
    }
  });
}

const all = (verdict) => JUDGES.map(() => verdict);
const table = (last) => RichContent.table(many(5_000, (id) => ({ id, name: id === 4_999 ? last : 'a' })));
const shop = new Vitrine().source('shop', sqlSource({ dialect: 'sqlite', run: () => [] }));

test.each([
  ['one cell of many', table],
  ['a cell inside a dashboard', (last) => RichContent.dashboard([RichContent.dashboard([table(last)])])],
  ['an action', (label) => table('a').withActions([{ label, tool: 't' }])],
  ['a refresh that only one has', (text) => (text === 'a' ? table('a') : table('a').withRefresh({ tool: 't' }))],
  ["a statement's parameter", (text) => RichContent.dashboard([shop.table({ sql: 'select ?', params: [text] })])],
])('equality follows %s', (_, make) => {
  expect([verdicts(make('a'), make('a')), verdicts(make('a'), make('b'))]).toEqual([all('equal'), all('different')]);
});

test.each(Object.values(RichContentKind))('each example of a %s equals its own copy and no other', async (kind) => {
  const [first, ...others] = await Promise.all((await examplesOf(kind)).map(({ content }) => content()));
  const judges = [deepStrictEqual, deepEqual];
  expect(verdicts(first, RichContent.fromDict(first.toDict()), judges)).toEqual(['equal', 'equal']);
  expect(new Set(others.flatMap((other) => verdicts(first, other, judges)))).toEqual(new Set(['different']));
  expect({ ...first }).toStrictEqual(first.toDict());
});

test('a failed assertion shows the cell that differs', () => {
  const [one, other] = ['Lamp', 'Teapot'].map((name) => RichContent.table([{ name }]));
  expect(() => deepStrictEqual(one, other)).toThrow(/\+ +'Lamp'\n- +'Teapot'/);
});

test('console.log shows the content, cut as any other value is', () => {
  const small = RichContent.table([{ name: 'Lamp' }]);
  expect(inspect(small)).toBe("RichContent {\n  kind: 'table',\n  headers: [ 'name' ],\n  rows: [ [ 'Lamp' ] ]\n}");
  expect(inspect({ in: small })).toContain('rows: [ [Array] ]');
  // Some test runners give the method no arguments.
  expect({ ...small[inspect.custom]() }).toEqual(small.toDict());
  expect(inspect(table('z'))).toContain('... 4900 more items');
});

test('what is read from it cannot change it, and its JSON has no SQL', () => {
  const rich = RichContent.table([{ name: 'Lamp' }]);
  rich.rows[0][0] = 'Teapot';
  expect(() => Object.assign(rich, { rows: [] })).toThrow(TypeError);
  expect(rich.toDict().rows).toEqual([['Lamp']]);
  expect(JSON.stringify({ ...shop.table({ sql: 'select 1' }) })).not.toContain('select');
});
