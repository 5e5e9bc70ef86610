// Examples for the shared test suite and the demo, and the drawing of a ball that other kinds' examples use too.
import { encode } from 'fast-png';
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';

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

/** A PNG of a lit ball on a clear background, for examples. `turn` moves the light, from 0 to 1. */
export function ballPng([red, green, blue]: [number, number, number], turn = 0.35, width = 320): Uint8Array {
  const height = (width * 3) / 4;
  const radius = height * 0.42;
  const light = [Math.cos(turn * 2 * Math.PI) * 0.6, -0.5, 0.62] as const;
  const data = new Uint8ClampedArray(width * height * 4);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [x, y] = [((pixel % width) - width / 2) / radius, (Math.floor(pixel / width) - height / 2) / radius];
    const facing = Math.max(0, x * light[0] + y * light[1] + Math.sqrt(Math.max(0, 1 - x * x - y * y)) * light[2]);
    const shade = (channel: number): number => channel * (0.25 + 0.8 * facing) + 150 * facing ** 60;
    const cover = (1 - Math.hypot(x, y)) * radius;
    if (cover > 0) data.set([shade(red), shade(green), shade(blue), cover * 255], pixel * 4);
  }
  return encode({ width, height, data });
}
