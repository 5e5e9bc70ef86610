import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { gridOf, rootOf } from '../../test/support/content.ts';
import { rounds } from '../../test/support/thorough.ts';
import { RichContent, RichContentKind } from './rich-content.ts';

const spec = { mark: 'bar', data: { values: [{ a: 1 }] } };
const schema = { type: 'object', properties: { name: { type: 'string' } } };
const image = RichContent.image(Uint8Array.of(1, 2, 3));
const imageDict = { kind: 'image', data: 'AQID', mime: 'image/png' };

describe('payloads', () => {
  test.each([
    [RichContent.chart(spec), { kind: 'chart', spec }],
    [RichContent.form(schema), { kind: 'form', schema }],
    [RichContent.form(schema, { title: 'T' }), { kind: 'form', schema, title: 'T' }],
    [image, imageDict],
    [
      RichContent.image(Uint8Array.of(1, 2, 3), 'image/gif', { alt: 'A' }),
      { ...imageDict, mime: 'image/gif', alt: 'A' },
    ],
    [RichContent.table(['a'], [[1]]), { kind: 'table', headers: ['a'], rows: [[1]] }],
    [RichContent.table(['a'], [], { title: 'T' }), { kind: 'table', headers: ['a'], rows: [], title: 'T' }],
    [
      RichContent.dashboard([RichContent.dashboard([image])]),
      { kind: 'dashboard', components: [{ kind: 'dashboard', components: [imageDict] }] },
    ],
    [
      RichContent.tree([{ label: 'a', children: [{ label: 'b', detail: 'c' }] }]),
      { kind: 'tree', nodes: [{ label: 'a', children: [{ label: 'b', detail: 'c' }] }] },
    ],
    [RichContent.gallery([image], { title: 'T' }), { kind: 'gallery', images: [imageDict], title: 'T' }],
    [
      RichContent.swatches([
        { label: 'a', color: '#f00' },
        { label: 'b', image },
      ]),
      {
        kind: 'swatches',
        items: [
          { label: 'a', color: '#f00' },
          { label: 'b', image: imageDict },
        ],
      },
    ],
    [
      RichContent.metrics([{ label: 'a', value: 1, unit: 's', delta: -2 }]),
      { kind: 'metrics', items: [{ label: 'a', value: 1, unit: 's', delta: -2 }] },
    ],
    [RichContent.markdown('# a'), { kind: 'markdown', text: '# a' }],
  ])('$kind has exactly its documented keys', (content, dict) => {
    expect(content.kind).toBe(dict.kind);
    expect(content.toDict()).toStrictEqual(dict);
    expect(content.toJSON()).toStrictEqual(dict);
    expect(RichContent.fromDict(dict).toDict()).toStrictEqual(dict);
  });
});

test('content is unchanged by later changes to its input or to its dict', () => {
  const rows = [[1]];
  const table = RichContent.table(['a'], rows);
  rows[0][0] = 2;
  table.toDict().rows[0][0] = 3;
  expect(table.toDict().rows).toEqual([[1]]);
});

test('controls are added to a copy, and survive a round trip', () => {
  const controls = { actions: [{ label: 'Go', tool: 'go', arguments: { n: 1 } }], refresh: { tool: 'again' }, span: 2 };
  const controlled = image.withActions(controls.actions).withRefresh(controls.refresh).withSpan(2);
  expect(RichContent.fromDict(controlled.toDict()).toDict()).toStrictEqual({ ...imageDict, ...controls });
  expect(image.toDict()).toStrictEqual(imageDict);
});

test.each([
  [() => RichContent.fromDict(null), 'expected an object, got null'],
  [() => RichContent.fromDict({ kind: 'toString' }), 'expected one of chart, code, dashboard'],
  [
    () => RichContent.dashboard([image, { kind: 'table', headers: ['a'], rows: [[]] }]),
    'row 1 has 0 cells, not 1 (at components[1].rows[0])',
  ],
  [() => RichContent.dashboard([Promise.resolve(image)]), 'is an await missing?) (at components[0])'],
  [() => image.withActions([{ label: 'Go' }]), 'expected a string, got undefined (at actions[0].tool)'],
  [() => image.withActions(Array(13).fill({ label: 'a', tool: 'b' })), 'more actions than the limit of 12'],
  [() => image.withRefresh({ tool: '' }), 'it is empty (at refresh.tool)'],
  [() => image.withSpan(0), 'expected a whole number from 1 to 12, got 0 (at span)'],
])('bad input names its place and cause: %#', (make, message) => {
  expect(make).toThrow(message);
});

test('fromDict either refuses with its own error or gives content that can be summarised, read and viewed', async () => {
  const leaf = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('AQID', 'image/png', '#fff', 'bar', spec, schema),
  );
  const list = (item) =>
    fc.oneof({ weight: 5, arbitrary: fc.array(item, { maxLength: 2 }) }, { weight: 1, arbitrary: leaf });
  const text = fc.oneof({ weight: 5, arbitrary: fc.string() }, { weight: 1, arbitrary: leaf });
  const { dict } = fc.letrec((tie) => ({
    item: fc.record(
      { label: text, value: leaf, detail: text, children: fc.array(tie('item'), { maxLength: 1 }) },
      { requiredKeys: ['label'] },
    ),
    inner: fc.oneof({ maxDepth: 2 }, fc.constant(imageDict), tie('dict')),
    dict: fc.record({
      kind: fc.constantFrom(...Object.values(RichContentKind)),
      title: text,
      text,
      spec: leaf,
      schema: leaf,
      data: leaf,
      mime: leaf,
      headers: list(text),
      rows: list(list(leaf)),
      nodes: list(tie('item')),
      items: list(tie('item')),
      images: list(fc.constant(imageDict)),
      components: list(tie('inner')),
    }),
  }));
  let accepted = 0;
  await fc.assert(
    fc.asyncProperty(dict, async (given) => {
      let parsed: object;
      try {
        parsed = RichContent.fromDict(given).toDict();
      } catch (error) {
        expect(error.message).toMatch(/^Invalid /);
        return;
      }
      accepted++;
      expect(RichContent.fromDict(parsed).toDict()).toEqual(parsed);
      const root = rootOf(RichContent.fromDict(parsed));
      expect((await root.summarize(300)).length).toBeLessThanOrEqual(300);
      expect((await root.view(5000)).kind).toBe(parsed.kind);
      const { headers, rows } = await gridOf(RichContent.fromDict(parsed));
      expect(rows.every((row) => row.length === headers.length)).toBe(true);
    }),
    { seed: 1, numRuns: rounds(1500) },
  );
  expect(accepted).toBeGreaterThan(100);
});
