// What one engine has drawn wrongly, though the page was the same.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { many } from '../support/content.ts';
import { openView } from './view.ts';

export function testLooks(browser) {
  test('a frame that the host cuts short has a scroll bar, until it fits again', async () => {
    const view = await openView(browser, () => RichContent.markdown(many(20, (at) => `Line ${at}`).join('\n\n')));
    const bars = () => expect.poll(() => view.run(() => getComputedStyle(document.documentElement).scrollbarWidth));
    await view.styleFrame({ maxHeight: '200px' });
    await bars().toBe('auto');
    await view.styleFrame({ maxHeight: '' });
    await bars().toBe('none');
  });

  test('a menu has the colours of the other fields', async () => {
    const schema = z.object({ name: z.string(), engine: z.enum(['Cycles', 'Eevee']) });
    const view = await openView(browser, () => RichContent.form(schema), { theme: 'dark' });
    const points = [(await view.locate('input'))(0.7), (await view.locate('select'))(0.7)];
    await expect.poll(() => colorsAt(browser, points)).toEqual(['1c1c1f', '1c1c1f']);
  });

  test('transparency is shown on squares', async () => {
    const view = await openView(browser, () => RichContent.swatches([{ label: 'Clear', color: '#00000000' }]));
    const corner = (await view.locate('.checkered'))(0, 0);
    // The middles of the four quarters of each square, along two squares.
    const points = many(8, (at) => ({ x: corner.x + 19 + 4 * (at >> 1), y: corner.y + 19 + 4 * (at % 2) }));
    await expect
      .poll(() => colorsAt(browser, points))
      .toEqual([...many(4, () => 'ffffff'), ...many(4, () => 'efefef')]);
  });
}

async function colorsAt({ driver }, points) {
  const { data, width, channels } = await driver.screenshot();
  return points.map(({ x, y }) => {
    const at = (y * width + x) * channels;
    return Buffer.from(data.subarray(at, at + 3)).toString('hex');
  });
}
