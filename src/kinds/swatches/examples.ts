// Examples for the shared test suite and the demo. The first is the picture in the manual.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';
import { ballPng } from '../image/examples.ts';

function materials(): RichContent {
  const brass = RichContent.image(ballPng([222, 170, 60]));
  // #region docs
  return RichContent.swatches(
    [
      { label: 'Porcelain', color: '#f1ede4' },
      { label: 'Oak', color: '#9c6b3f', detail: 'Roughness 0.6' },
      { label: 'Linen', color: 'oklch(62% 0.08 230)', detail: 'Sheen 0.4' },
      { label: 'Glass', color: '#7fd1c780', detail: 'IOR 1.45' },
      { label: 'Brass', image: brass, detail: 'Metallic' },
    ],
    { title: 'Materials' },
  );
  // #endregion
}

export const examples: Example[] = [
  { name: 'materials', content: materials, says: ['- Oak: #9c6b3f, Roughness 0.6'], shows: ['#f1ede4', 'Metallic'] },
  { name: 'empty', content: () => RichContent.swatches([]), says: ['0 items'], shows: ['no swatches'] },
  ...textExamples((text) =>
    RichContent.swatches(
      [
        { label: text, color: '#0072b2', detail: text },
        { label: 'Plain', color: text },
      ],
      { title: text },
    ),
  ),
];
