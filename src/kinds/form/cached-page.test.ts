import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { hasRelease, RELEASE_FOLDER } from '../../../scripts/release.ts';
import { openView } from '../../../test/support/browser.ts';

test.skipIf(!hasRelease())('the released page, which hosts cache, asks for consent too', async () => {
  const { html } = await import(/* @vite-ignore */ `${RELEASE_FOLDER}/src/server/page.generated.ts`);
  const intercept = (forward) => async (method, params, signal) => {
    const result = await forward(method, params, signal);
    return params.uri?.startsWith('ui://') ? { contents: [{ ...result.contents[0], text: html }] } : result;
  };
  const { view, button, sees, told } = await openView(() => RichContent.form({ accept: z.literal(true) }), {
    intercept,
  });
  await button('Submit').click();
  await sees('Required.');
  await view.getByLabel('Accept').selectOption('true');
  await button('Submit').click();
  await told('Chat message').toContain('"accept": true');
  expect(await view.getByRole('checkbox').count()).toBe(0);
});
