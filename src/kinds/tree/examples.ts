// Examples of trees, for the manual, the demo and the suite that every kind goes through.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';

function scene(): RichContent {
  // #region docs
  return RichContent.tree(
    [
      {
        label: 'Kitchen',
        children: [
          { label: 'Teapot', detail: '6,320 faces', children: [{ label: 'Lid', detail: '812 faces' }] },
          { label: 'Floor', detail: '1 face' },
        ],
      },
      { label: 'Camera', detail: '50 mm' },
    ],
    { title: 'Scene' },
  );
  // #endregion
}

function forest(): RichContent {
  const many = <Item>(length: number, make: (index: number) => Item): Item[] =>
    Array.from({ length }, (_, index) => make(index + 1));
  return RichContent.tree(
    many(100, (grove) => ({
      label: `Grove ${grove}`,
      children: many(999, (tree) => ({ label: `Tree ${grove}.${tree}` })),
    })),
  );
}

export const examples: Example[] = [
  { name: 'scene', content: scene, says: ['5 nodes in 3 levels', '    - Lid (812 faces)'], shows: ['Lid', '50 mm'] },
  {
    name: 'large',
    content: forest,
    says: ['100,000 nodes', '- Grove 1 [999 inside]'],
    shows: ['Grove 1', '100,000 nodes'],
  },
  { name: 'empty', content: () => RichContent.tree([]), says: ['0 nodes'], shows: ['no nodes'] },
  ...textExamples((text) =>
    RichContent.tree([{ label: text, detail: text, children: [{ label: 'Plain', detail: text }] }], { title: text }),
  ),
];
