import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView } from '../../../../test/support/browser.ts';
import { ballPng } from '../../image/sample.ts';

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
