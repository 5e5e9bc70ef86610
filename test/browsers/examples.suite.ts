// Every kind's examples, found as the shared suite finds them.
import { RichContentKind } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { examplesOf } from '../../src/kinds/example.ts';
import { inkOfPictures, PICTURES } from './ink.ts';
import { openView } from './view.ts';

const PICTURE_KINDS = ['chart', 'image', 'gallery'];
const LEAST_INK = 100;

const examples = [];
for (const kind of Object.values(RichContentKind)) {
  const ofKind = await examplesOf(kind);
  examples.push(...ofKind.map((example) => ({ ...example, kind, theme: 'light' })), {
    ...ofKind[0],
    kind,
    theme: 'dark',
  });
}

export function testExamples(browser) {
  test.each(examples)('$kind $name draws and fits its frame, in the $theme theme', async (example) => {
    const { kind, name, content, shows, theme } = example;
    const view = await openView(browser, content, { theme });
    for (const words of shows) await view.sees(words);
    expect(await view.run(() => getComputedStyle(document.documentElement).colorScheme)).toBe(theme);
    if (PICTURE_KINDS.includes(kind) && name !== 'empty') expect(await view.texts(PICTURES)).not.toEqual([]);
    if (name !== 'empty')
      await expect.poll(async () => Math.min(...(await inkOfPictures(browser, view)))).toBeGreaterThan(LEAST_INK);
    for (const width of [720, 360]) {
      await view.resize(width);
      expect(await view.texts('[role="alert"]')).toEqual([]);
      await expect.poll(view.misfit).toEqual({ overflow: 0, scrollBars: 0 });
    }
  });
}
