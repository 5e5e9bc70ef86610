// The rows that the page lays out from pages of an outline are those that a plain walk over the whole content gives.

import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { many, rootOf } from '../../../test/support/content.ts';
import { rounds } from '../../../test/support/thorough.ts';
import { pathTo } from '../../base/json.ts';
import { Layout, queryFor } from './layout.ts';
import { Outline } from './outline.ts';

/** Nodes with unique labels, in which some lists are longer than a page and some subtrees have over 1,000 nodes. */
function forestOf(sizes) {
  let count = 0;
  const grow = (depth) =>
    many(depth < 4 && count < 2_500 ? sizes[count % sizes.length] : 0, () => ({
      label: `n${count++}`,
      children: grow(depth + 1),
    }));
  return grow(0);
}

const walk = (nodes) => nodes.flatMap((node) => [node, ...walk(node.children)]);
const objectOf = (nodes) => Object.fromEntries(nodes.map(({ label, children }) => [label, objectOf(children)]));

// `listed` gives the nodes that a search lists, each with whether it starts open.
const KINDS = {
  tree: {
    content: (nodes) => RichContent.tree(nodes),
    keyOf: ({ key }) => key,
    labelOf: ({ label }) => label,
    listed(nodes, isMatch) {
      return nodes.flatMap((node) => {
        const children = this.listed(node.children, isMatch);
        if (children.length > 0) return { ...node, children, leads: true };
        return isMatch(node) ? node : [];
      });
    },
  },
  JSON: {
    content: (nodes) => RichContent.json(objectOf(nodes)),
    keyOf: ({ path, step }, parent) => path ?? pathTo(parent, step),
    labelOf: ({ step }) => step,
    listed: (nodes, isMatch) => walk(nodes).filter(isMatch),
  },
};

async function outlineOf(kind, root, query) {
  const ask = async (request) => JSON.parse(JSON.stringify(await root.page(request)));
  return new Outline({ ...kind, ask }, query, await ask({ want: 'top', ...query }));
}

/** Loads the rows as the list does, until nothing is missing. */
async function loaded(outline, openNodes, rowsOf) {
  for (;;) {
    const layout = new Layout(outline, openNodes);
    if (!layout.lacks(rowsOf(layout))) return layout;
    await layout.load(rowsOf(layout));
  }
}

describe.each(Object.entries(KINDS))('%s', (name, kind) => {
  test('any rows, fetched in any order, are those of a walk, whatever is searched for, open or closed', async () => {
    const shares = fc.array(fc.nat(999), { maxLength: 6 });
    const cases = fc.record({
      sizes: fc.array(fc.constantFrom(0, 0, 0, 1, 2, 5, 130), { minLength: 5, maxLength: 9 }),
      search: fc.constantFrom('', '', 'n1', '77'),
      levels: fc.constantFrom(0, 'all', 'matches'),
      toggled: shares,
      looked: shares,
    });
    const agrees = async ({ sizes, search, levels, toggled, looked }) => {
      fc.pre(name === 'tree' || search === '' || levels !== 'all');
      const nodes = forestOf([3, ...sizes]);
      const root = rootOf(kind.content(nodes));
      const pick = (list, share) => list[Math.floor((share / 1_000) * list.length)];

      // The keys come from another outline of the same content, as they do after a reload.
      const everything = await outlineOf(kind, root, { search: '', open: 'all' });
      const all = await new Layout(everything, { levels: 'all', open: [], closed: [] }).between(
        0,
        walk(nodes).length - 1,
        Infinity,
        () => true,
      );
      expect(all.map(({ node }) => kind.labelOf(node))).toEqual(walk(nodes).map(({ label }) => label));
      const parents = all.filter(({ size }) => size > 0);
      const chosen = new Map(parents.length > 0 ? toggled.map((share) => [pick(parents, share), share % 2 === 0]) : []);
      const keysOf = (isOpen) => [...chosen].flatMap(([{ key }, is]) => (is === isOpen ? key : []));
      const openNodes = { levels, open: [...keysOf(true), 'gone', '[["'], closed: keysOf(false) };

      const chosenByLabel = new Map([...chosen].map(([{ node }, isOpen]) => [kind.labelOf(node), isOpen]));
      const isOpen = ({ label, leads }) => chosenByLabel.get(label) ?? (levels === 'all' || (levels !== 0 && leads));
      const shown = (some) => some.flatMap((node) => [node.label, ...(isOpen(node) ? shown(node.children) : [])]);
      const expected = shown(search ? kind.listed(nodes, ({ label }) => label.includes(search)) : nodes);

      const outline = await outlineOf(kind, root, queryFor(search, openNodes));
      // A match of JSON that is also inside another match is known to be open there only once its page has come.
      const hasTwins = name === 'JSON' && search !== '';
      const rows = expected.length > 0 ? looked.map((share) => pick([...expected.keys()], share)) : [];
      const layout = await loaded(outline, openNodes, ({ length }) => (hasTwins ? many(length, (row) => row) : rows));
      expect(layout.length).toBe(expected.length);
      for (const row of rows) {
        const slot = layout.slotAt(row);
        expect([kind.labelOf(slot.node), layout.rowOf(slot)]).toEqual([expected[row], row]);
        const text = expected[row];
        const next = expected.findIndex((label, at) => at >= row - 150 && label.startsWith(text));
        if (!hasTwins) expect(layout.rowOf(await layout.nextStarting(Math.max(0, row - 150), text))).toBe(next);
      }
    };
    await fc.assert(fc.asyncProperty(cases, agrees), { seed: 3, numRuns: rounds(40) });
  });

  test('a view fits its room, and a bad request gets a clear error', async () => {
    const root = rootOf(kind.content(forestOf([130, 2, 0])));
    for (const room of [400, 5_000, 80_000]) {
      expect(JSON.stringify((await root.view(room)).view).length).toBeLessThanOrEqual(room);
    }
    await expect(root.page({ want: 'rows', way: [130] })).rejects.toThrow('There is no such node.');
    await expect(root.page({ want: 'rows', way: [-1] })).rejects.toThrow('must be a whole number');
    await expect(root.page({ want: 'top', open: 'some' })).rejects.toThrow('must be one of: none, matches, all');
  });
});

test.each([
  [
    'its unique id, wherever it moves',
    [{ id: 1, label: 'a' }],
    [{ label: 'p', children: [{ id: 1, label: 'b' }] }],
    'b',
  ],
  [
    'its label, if its id is shared',
    [
      { id: 1, label: 'a' },
      { id: 1, label: 'b' },
    ],
    [
      { id: 1, label: 'b' },
      { id: 1, label: 'a' },
    ],
    'a',
  ],
  ['its label, whatever its detail', [{ label: 'a', detail: '1' }], [{ label: 'a', detail: '2' }], 'a'],
  [
    'its place among equals, while there are as many',
    [{ label: 'a' }, { label: 'a' }],
    [{ label: 'b' }, { label: 'a' }, { label: 'a' }],
    'a',
  ],
  ['nothing, once one of its equals has gone', [{ label: 'a' }, { label: 'a' }], [{ label: 'a' }], undefined],
  ['nothing, under another parent', [{ label: 'a' }], [{ label: 'p', children: [{ label: 'a' }] }], undefined],
])("a tree's node is known again by %s", async (_, before, after, label) => {
  const [first, second] = await Promise.all(
    [before, after].map((nodes) =>
      outlineOf(KINDS.tree, rootOf(RichContent.tree(nodes)), { search: '', open: 'none' }),
    ),
  );
  const { key } = first.top.members.get(0);
  await second.locate([key]);
  expect(second.find(key)?.node.label).toBe(label);
});
