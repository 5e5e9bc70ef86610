// What does and does not make an item the same one after a refresh, in each kind.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { openActing } from '../../test/support/acting.ts';
import { many } from '../../test/support/browser.ts';
import { ballPng } from '../kinds/image/examples.ts';

const USE = [{ label: 'Use', tool: 'use' }];
const NODE = '[role="treeitem"]';
const BLANKS = ['', ' \t'];
const BLANK_IDS = [...BLANKS, {}, []];

const image = (alt, name) => RichContent.image(ballPng([0, 114, 178], 0.35, 20 * name.length), 'image/png', { alt });

test.each([
  ['a tree id', NODE, BLANK_IDS, (id, label) => RichContent.tree([{ id, label }])],
  ['a tree label', NODE, BLANKS, (label, detail) => RichContent.tree([{ label, detail }])],
  ['a JSON id', NODE, BLANK_IDS, (id, name) => RichContent.json([{ id, name }, 3])],
  ['an alt', '.gallery-tile input', BLANKS, (alt, name) => RichContent.gallery([image(alt, name)])],
  ['a swatch label', '.swatch', BLANKS, (label, detail) => RichContent.swatches([{ label, detail, color: 'red' }])],
])('%s that is blank does not pass a selection on to another item', async (_, target, blanks, show) => {
  const { view, sees, turnTo, got } = await openActing(show(blanks[0], 'Lamp'), USE);
  for (const blank of blanks) {
    await turnTo(show(blank, 'Lamp'));
    await view.locator(target).first().click();
    await sees('1 selected');
    await turnTo(show(blank, 'Couch'));
    expect(await got()).toEqual([]);
  }
});

test.each(BLANKS)('a table refuses the key %j', (id) => {
  expect(() => RichContent.table([{ id: 'a' }, { id }], { key: 'id' })).toThrow('the key "id" is empty in row 2');
});

test.each([3, 6_000])('a row with no key stays selected when its columns change places, among %i', async (total) => {
  const table = (recordOf) => RichContent.table(many(total, (n) => recordOf(`job${n}`, n)));
  const { view, turnTo, got } = await openActing(
    table((name, n) => ({ name, n })),
    USE,
  );
  await view.getByRole('gridcell', { name: 'job1', exact: true }).click();
  await turnTo(table((name, n) => ({ n, name })));
  expect(await got()).toEqual([{ name: 'job1', n: 1 }]);
});

test('a JSON item stays selected when its keys change places, but not when its values do', async () => {
  const { view, turnTo, got } = await openActing(RichContent.json([{ a: { x: 1 }, b: { x: 2 } }, 3]), USE);
  await view.locator(NODE).first().click();
  await turnTo(RichContent.json([3, { b: { x: 2 }, a: { x: 1 } }]));
  expect(await got()).toEqual([{ path: '[1]', value: { a: { x: 1 }, b: { x: 2 } } }]);
  await turnTo(RichContent.json([3, { b: { x: 1 }, a: { x: 2 } }]));
  expect(await got()).toEqual([]);
});
