import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';
import { ballPng } from './sample.ts';

const png = ballPng([213, 94, 0]);

function render(): RichContent {
  // #region docs
  return RichContent.image(png, 'image/png', { alt: 'Terracotta, frame 12' });
  // #endregion
}

export const examples: Example[] = [
  { name: 'render', content: render, says: ['Image "Terracotta, frame 12": image/png, 320×240'], shows: ['320 × 240'] },
  {
    name: 'large',
    content: () => RichContent.image(ballPng([0, 114, 178], 0.1, 1600)),
    says: ['1600×1200'],
    shows: ['1600 × 1200'],
  },
  ...textExamples((alt) => RichContent.image(png, 'image/png', { alt })),
];
