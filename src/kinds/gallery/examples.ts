// Examples for the shared test suite and the demo. The first is the picture in the manual.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';
import { ballPng } from '../image/examples.ts';

function turntable(): RichContent {
  const frames = Array.from({ length: 8 }, (_, frame) => ballPng([0, 158, 115], frame / 14));
  // #region docs
  return RichContent.gallery(
    frames.map((png, index) => RichContent.image(png, 'image/png', { alt: `Frame ${index + 1}` })),
    { title: 'Light sweep' },
  );
  // #endregion
}

export const examples: Example[] = [
  { name: 'sweep', content: turntable, says: ['8 images', '7: Frame 8 (image/png, 320×240'], shows: ['Frame 8'] },
  { name: 'empty', content: () => RichContent.gallery([]), says: ['0 images'], shows: ['no images'] },
  ...textExamples((text) =>
    RichContent.gallery(
      [text, undefined].map((alt) => RichContent.image(ballPng([230, 159, 0]), 'image/png', { alt })),
      { title: text },
    ),
  ),
];
