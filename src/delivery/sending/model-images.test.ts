import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { blob, RichContent, skillSuccessWithImage, Vitrine } from 'mcp-vitrine';
import { file } from 'mcp-vitrine/node';
import { expect, test } from 'vitest';
import { call, connect, handleOf, read, textOf } from '../../../test/support/connect.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';

/** Six by four pixels, as Blender saves them. */
const red = (extension) => readFileSync(`test/fixtures/images/red.${extension}`);
const png = (width, height) => Buffer.from(encode({ width, height, data: new Uint8Array(width * height * 4) }));
const gif = Buffer.from('R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=', 'base64');
const comment = Buffer.concat([Buffer.of(0xff, 0xfe, 0xff, 0xff), red('jpg')], 65_537);
const wordyJpeg = Buffer.concat([red('jpg').subarray(0, 2), ...Array(8).fill(comment), red('jpg').subarray(2)]);
const exif = Buffer.from('ffe100224578696600004d4d002a00000008000101120003000000010006000000000000', 'hex');
const turnedJpeg = Buffer.concat([red('jpg').subarray(0, 2), exif, red('jpg').subarray(2)]);

/** What the model gets for the bytes from a tool, and from `vitrine_read_resource`. */
async function deliver(bytes, mime) {
  const vitrine = new Vitrine({ resourceTools: true });
  vitrine.registerTool('image', {}, () => RichContent.image(bytes, mime));
  vitrine.resource('x://image', 'image', '', () => blob(bytes, mime)).add();
  const client = await connect(vitrine);
  const result = await call(client, 'image');
  const viaTool = await call(client, 'vitrine_read_resource', { uri: 'x://image' });
  const [held] = await read(client, `vitrine://results/${handleOf(result)}`);
  return { result, held, blocks: [...result.content.slice(1), ...viaTool.content] };
}

test.each([
  ['JPEG called PNG', red('jpg'), 'image/png', 'image/jpeg, 6×4'],
  ['JPEG called image/jpg', red('jpg'), 'image/jpg', 'image/jpeg, 6×4'],
  ['JPEG after 500 KB of metadata', wordyJpeg, undefined, 'image/jpeg, 6×4'],
  ['WebP called GIF', red('webp'), 'image/gif', 'image/webp, 6×4'],
  ['JPEG on its side', turnedJpeg, undefined, 'image/jpeg, 4×6'],
  ['GIF with a line break after it', Buffer.concat([gif, Buffer.from('\n')]), undefined, 'image/gif, 1×1'],
  ['GIF called TIFF', gif, 'image/tiff', 'image/gif, 1×1'],
  ['PNG of 8,000 pixels', png(8_000, 1), 'image/jpeg', 'image/png, 8000×1'],
])('%s has the type of its bytes everywhere', async (_, bytes, label, facts) => {
  const { result, held, blocks } = await deliver(bytes, label);
  const [mimeType] = facts.split(',');
  expect(blocks).toEqual(Array(2).fill({ type: 'image', data: bytes.toString('base64'), mimeType }));
  expect(textOf(result)).toContain(`Image: ${facts}`);
  expect([held.mimeType, result._meta['mcp-vitrine/scene'].root.view?.mime ?? mimeType]).toEqual([mimeType, mimeType]);
});

test.each([
  ['a wide PNG', png(8_001, 1), 'image/png', 'it is 8001×1'],
  ['a tall PNG', png(1, 8_001), 'image/png', 'at most 8,000 pixels'],
  ['a TIFF', red('tif'), 'image/tiff', 'this is image/tiff'],
  ['a TIFF with its directory out of reach', red('tif').subarray(0, 30), 'image/tiff', 'this is image/tiff'],
  ['an EXR', red('exr'), 'image/x-exr', 'this is image/x-exr'],
  ['a BMP', red('bmp'), 'image/bmp', 'this is image/bmp'],
  ['an error page', Buffer.from('<html>404</html>'), 'image/png', 'none of those'],
  ['part of a PNG', png(9, 9).subarray(0, -12), 'image/png', 'cut short'],
  ['part of a JPEG with a thumbnail', wordyJpeg.subarray(0, -4), 'image/jpeg', 'cut short'],
  ['part of a WebP', red('webp').subarray(0, -4), 'image/webp', 'cut short'],
  ['part of a GIF', gif.subarray(0, -3), 'image/gif', 'cut short'],
])('%s goes as a link that says why', async (_, bytes, mimeType, reason) => {
  const { held, blocks } = await deliver(bytes, 'image/png');
  const link = { type: 'resource_link', mimeType, size: bytes.length, description: expect.stringContaining(reason) };
  expect(blocks).toMatchObject([link, link]);
  expect(held).toMatchObject({ mimeType, blob: bytes.toString('base64') });
});

test('the model is told when the person may see no picture', async () => {
  expect(textOf((await deliver(red('exr'))).result)).toContain('most browsers cannot draw');
  expect(textOf((await deliver(Buffer.from('404'))).result)).toContain('not recognised as an image');
  expect(textOf((await deliver(red('bmp'))).result)).toMatch(/^Image: image\/bmp, 6×4, \d+ bytes\.\n/);
});

test("a file's type is that of its bytes, and a rendered EXR keeps its message", async () => {
  const misnamed = join(await scratchFolder(), 'photo.png');
  await writeFile(misnamed, red('jpg'));
  const vitrine = new Vitrine();
  vitrine.resource('x://photo', 'photo', '', () => file(misnamed)).add();
  vitrine.registerTool('render', {}, () =>
    skillSuccessWithImage('Rendered 250 frames', { imagePath: 'test/fixtures/images/red.exr' }),
  );
  const client = await connect(vitrine);
  expect((await read(client, 'x://photo'))[0].mimeType).toBe('image/jpeg');
  expect((await RichContent.imageFromFile(misnamed)).toDict().mime).toBe('image/jpeg');
  const result = await call(client, 'render');
  expect([result.isError, textOf(result)]).toEqual([
    undefined,
    expect.stringMatching(/^Rendered 250 frames\n\nImage "red.exr": image\/x-exr.*cannot draw/),
  ]);
});
