import { RichContent } from 'mcp-vitrine';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { many, openView } from '../../../../test/support/browser.ts';
import { ballPng } from '../../image/examples.ts';

const png = ballPng([0, 114, 178]);
const gallery = () =>
  RichContent.gallery(many(500, (index) => RichContent.image(png, 'image/png', { alt: `Frame ${index}` })));

test('only thumbnails in view are fetched', async () => {
  const { view, requests } = await openView(gallery, { width: 360, wait: false });
  await expect.poll(() => view.locator('img').count()).toBeGreaterThan(7);
  expect(requests.filter(({ part }) => Number(part) > 19)).toEqual([]);
});

test('the large view steps by keyboard and gives the focus back, and a selection reaches the model', async () => {
  const { view, sees, press, button, told } = await openView(gallery);
  await button('Frame 1').focus();
  await press('Enter');
  await sees('2 of 500');
  await press('ArrowRight');
  await sees('Frame 2');
  await button('Previous').click();
  await sees('2 of 500');
  await press('ArrowLeft');
  await sees('1 of 500');
  await press('Escape');
  await expect.poll(() => view.locator(':focus').innerText()).toBe('Frame 0');
  await press('Tab', 'Space');
  await told('Model context').toBe('The person selected 1 image in the gallery:\n- Frame 0 (index 0)');
});

test('a swatch is selected by keyboard', async () => {
  const { view, press, told } = await openView(() => RichContent.swatches([{ label: 'Oak', color: '#9c6b3f' }]));
  await view.getByRole('button', { name: /Oak/ }).focus();
  await press('Space');
  await told('Model context').toContain('- Oak (#9c6b3f)');
});

test('a photograph comes as a small upright thumbnail, and whole in the large view', async () => {
  const create = { width: 1_500, height: 1_000, channels: 3, noise: { type: 'gaussian', mean: 128, sigma: 30 } };
  const photo = await sharp({ create }).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const { view, button, sees, requests } = await openView(() =>
    RichContent.gallery([RichContent.image(photo, 'image/jpeg', { alt: 'Photo' })]),
  );
  const [width, height, length] = await view
    .locator('img')
    .evaluate((img) => [img.naturalWidth, img.naturalHeight, img.src.length]);
  expect([width, height, requests.length, length < photo.length / 10]).toEqual([200, 300, 1, true]);
  await button('Photo').click();
  await sees('1000 × 1500');
});

test('the large view opens on screen from the last tile, and selects', async () => {
  const browser = { viewport: { width: 1_000, height: 600 } };
  const { view, button, sees, told, press } = await openView(gallery, { width: 360, wait: false, browser });
  await button('Frame 23').click();
  await sees('24 of 500');
  const isOnScreen = ({ y, height }) => y >= -1 && y + height <= 601;
  await expect.poll(() => view.getByRole('group', { name: 'Large view' }).boundingBox()).toSatisfy(isOnScreen);
  await press('Space', 'ArrowRight');
  await view.getByRole('checkbox', { name: 'Select Frame 24' }).check();
  await told('Model context').toContain('- Frame 23 (index 23)\n- Frame 24 (index 24)');
});
