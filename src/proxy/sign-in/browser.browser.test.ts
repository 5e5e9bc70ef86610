import { expect, test } from 'vitest';
import { person, protectedServer } from '../../../test/support/oauth.ts';
import { openPage } from '../../../test/support/pages.ts';
import { run } from '../../../test/support/processes.ts';

test('a browser follows the sign-in to a page that says how it ended, and the command then ends', async () => {
  const [server, user, page] = await Promise.all([protectedServer(), person(), openPage()]);
  const env = { ...process.env, ...user.env };
  const signingIn = run(process.execPath, ['dist/cli.js', 'sign-in', '--url', server.url], { env });
  await page.goto((await user.nextTab()).href);
  expect(await page.locator('main').innerText()).toBe(
    `Signed in\n\nmcp-vitrine can now use ${new URL(server.url).origin}. You can close this tab.`,
  );
  expect((await signingIn).code).toBe(0);
});
