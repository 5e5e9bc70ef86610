import { skillSuccess } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { openView } from '../../test/support/browser.ts';

test('the person sees the start of a long text, as text', async () => {
  const message = '# *Not* <b>marked</b> &amp; https://example.org/a_b_c\n    indented';
  const { view, sees } = await openView(() => skillSuccess(message, { log: 'word '.repeat(9_000) }));
  await sees(`${message.replace('    ', '\u00a0'.repeat(4))}\nContext: {"log":"word word`);
  await sees('(Cut from 45,086 characters.)');
  expect(await view.locator('h1, h2, h3, em, b, [role="link"]').count()).toBe(0);
});
