import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { openView } from '../../../../test/support/browser.ts';

test('links open through the host, and only those of the web', async () => {
  const { view, told, press } = await openView(() =>
    RichContent.markdown('[Web](https://example.org/?a=1&amp;b=2) [Local](file:///etc/hosts) <b>raw</b>'),
  );
  expect(await view.locator('.markdown').innerText()).toBe('Web Local <b>raw</b>');
  await view.getByRole('link').focus();
  await press('Enter');
  await told('Link').toBe('https://example.org/?a=1&b=2');
});

test('a long text is drawn in steps', async () => {
  const { text, button, sees } = await openView(() => RichContent.markdown(`${'word '.repeat(6000)}END`));
  expect(await text()).not.toContain('END');
  await button('Show more').click();
  await sees('END');
});

test('a list that counts from 0 keeps its numbers', async () => {
  const { view } = await openView(() => RichContent.markdown('0. Ground floor\n1. First floor'));
  expect(await view.locator('ol').getAttribute('start')).toBe('0');
});

test('a footnote is not lost', async () => {
  const { text } = await openView(() => RichContent.markdown('Sales[^1]\n\n[^1]: Unaudited'));
  expect(await text()).toContain('[^1]: Unaudited');
});
