import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { encode } from 'fast-png';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { openView } from '../../../test/support/browser.ts';
import { summarize } from '../../../test/support/content.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';

test('a file gives its MIME type and name', async () => {
  const folder = await scratchFolder();
  const types = { 'a b.PNG': 'png', 'é.jpg': 'jpeg', 'c.JpEg': 'jpeg', 'd.webp': 'webp', 'e.gif': 'gif' };
  for (const name of [...Object.keys(types), 'f.bmp']) await writeFile(join(folder, name), 'abc');
  for (const [alt, type] of Object.entries(types)) {
    const image = await RichContent.imageFromFile(pathToFileURL(join(folder, alt)));
    expect(image.toDict()).toEqual({ kind: 'image', data: 'YWJj', mime: `image/${type}`, alt });
  }
  await expect(RichContent.imageFromFile(join(folder, 'f.bmp'))).rejects.toThrow('pass its MIME type');
  expect((await RichContent.imageFromFile(join(folder, 'f.bmp'), 'image/bmp', { alt: 'A' })).toDict()).toMatchObject({
    mime: 'image/bmp',
    alt: 'A',
  });
  await expect(RichContent.imageFromFile(join(folder, 'gone.png'))).rejects.toThrow('ENOENT');
  await expect(RichContent.imageFromFile(folder)).rejects.toThrow('is not a file');
});

test('base64 with line breaks or no padding is the same image', () => {
  const dicts = ['YWJj\r\nZA==\n', 'YWJjZA'].map((data) =>
    RichContent.fromDict({ kind: 'image', data, mime: 'image/png' }).toDict(),
  );
  expect(dicts.map(({ data }) => data)).toEqual(['YWJjZA==', 'YWJjZA==']);
});

test.each([
  [() => RichContent.image('YWJj'), 'takes a Uint8Array'],
  [() => RichContent.image(new Uint8Array()), 'it is empty'],
  [() => RichContent.image(new Uint8Array(41 * 2 ** 20)), 'limit of 40 MiB'],
  [() => RichContent.image(Uint8Array.of(1), 'text/html'), 'such as image/png'],
  [() => RichContent.fromDict({ kind: 'image', data: "b'YWJj'", mime: 'image/png' }), 'expected base64'],
])('bad input %# is refused', (make, message) => {
  expect(make).toThrow(message);
});

test('a 20 MB image draws, fits, zooms and downloads', async () => {
  const png = encode({ width: 2300, height: 2200, data: randomBytes(2300 * 2200 * 4) }, { zlib: { level: 0 } });
  const { view, sees, button, told } = await openView(() => RichContent.image(png, 'image/png', { alt: 'noise.png' }));
  await sees('2300 × 2200');
  const height = async () => Math.round((await view.locator('img').boundingBox()).height);
  expect(await height()).toBe(398);
  await button('Zoom in').click();
  await expect.poll(height).toBe(597);
  await button('Fit').click();
  await expect.poll(height).toBe(398);
  await button('Download image').click();
  await told('Download').toBe(`noise.png, ${png.length} bytes`);
});

test('a damaged image says so, and a script in an SVG does not run', async () => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="console.error('ran')"/>`;
  const { sees } = await openView(() =>
    RichContent.dashboard([RichContent.image(Uint8Array.of(1)), RichContent.image(Buffer.from(svg), 'image/svg+xml')]),
  );
  await sees('it is damaged');
  await sees('9 × 9');
});

test('a format that the browser cannot draw is named, and downloads', async () => {
  const { sees, button, told } = await openView(() => RichContent.imageFromFile('test/fixtures/images/red.exr'));
  await sees('most browsers cannot draw image/x-exr');
  await button('Download image').click();
  await told('Download').toBe('red.exr, 688 bytes');
});

const svg = (attributes) =>
  RichContent.image(
    Buffer.from(
      `<?xml version="1.0"?>\n<!-- A plan -->\n<svg xmlns="http://www.w3.org/2000/svg" ${attributes}><circle r="90"/></svg>`,
    ),
    'image/svg+xml',
  );

test.each(['viewBox="0 0 800 400"', 'width="800" height="400"', 'width="100%" height="100%" viewBox="0,0,800,400"'])(
  'an SVG with %s has the size that the model is told',
  async (attributes) => {
    const { view, sees } = await openView(() => svg(attributes));
    await sees('800 × 400');
    expect(await summarize(svg(attributes), 200)).toContain('800×400');
    const { width, height } = await view.locator('img').boundingBox();
    expect([width > 600, Math.round(width / height)]).toEqual([true, 2]);
  },
);

test('an SVG that states no size is given none', async () => {
  const { text } = await openView(() => svg(''));
  expect(await text()).not.toContain('×');
});

test('a zoomed image is dragged', async () => {
  const { page, view, button } = await openView(() => svg('viewBox="0 0 800 400"'));
  for (const _ of [1, 2]) await button('Zoom in').click();
  const frame = view.getByRole('group', { name: 'Image frame' });
  const place = () => frame.evaluate(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]);
  const [[left, top], { x, y }] = [await place(), await frame.boundingBox()];
  await page.mouse.move(x + 200, y + 200);
  await page.mouse.down();
  await page.mouse.move(x + 150, y + 230, { steps: 2 });
  await page.mouse.up();
  await expect.poll(place).toEqual([left + 50, top - 30]);
});
