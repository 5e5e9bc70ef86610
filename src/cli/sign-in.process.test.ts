import { expect, onTestFinished, test } from 'vitest';
import { call, textOf } from '../../test/support/connect.ts';
import { person, protectedServer, SECRET } from '../../test/support/oauth.ts';
import { launch, run } from '../../test/support/processes.ts';
import { clientOf, proxied } from '../../test/support/proxy.ts';

async function setUp() {
  const [server, user] = await Promise.all([protectedServer(), person()]);
  const { env } = user;
  const argsOf = (...words) => ['dist/cli.js', ...words, '--url', server.url];
  return {
    server,
    user,
    command: (...words) => run(process.execPath, argsOf(...words), { env: { ...process.env, ...env } }),
    host: async (options) => clientOf(await proxied(server.url, '--no-sql'), { env, ...options }),
    start(ready, ...words) {
      const started = launch(process.execPath, argsOf(...words), ready, { env });
      onTestFinished(() => started.stop());
      return started;
    },
  };
}

test.each(['2025', '2026'])('proxies of %s share a sign-in, refresh it, and make it again', async (era) => {
  const { server, user, host } = await setUp();
  const [one, two] = await Promise.all([host({ era }), host({ era }), user.visit()]);
  const both = async () => (await Promise.all([call(one, 'read'), call(two, 'read')])).map(textOf);
  expect(await both()).toEqual(['read ran', 'read ran']);
  server.issuer.expire();
  expect(await both()).toEqual(['read ran', 'read ran']);
  expect(server.issuer.asked).toEqual(['register', 'authorize', 'authorization_code', 'refresh_token']);
  server.issuer.revoke();
  expect((await Promise.all([both(), user.visit()]))[0]).toEqual(['read ran', 'read ran']);
  expect(textOf((await Promise.all([call(one, 'write'), user.visit()]))[0])).toBe('write ran');
  expect([server.ran.length, user.tabs().length]).toEqual([7, 3]);
  expect(one.stderr()).toContain(user.tabs()[2]);
  expect(one.stderr() + two.stderr()).not.toContain(SECRET);
});

test('a proxy outlives a sign-in that fails at its start, and takes up one from a terminal', async () => {
  const { server, user, host, command } = await setUp();
  server.issuer.redirect = { error: 'access_denied' };
  let changes = 0;
  const prepare = (client) => client.setNotificationHandler('notifications/tools/list_changed', () => changes++);
  const [client] = await Promise.all([host({ prepare }), user.visit()]);
  await expect(client.listTools()).rejects.toThrow(/Could not sign in to .*access_denied/);
  expect(await client.ping()).toEqual({});
  server.issuer.redirect = undefined;
  const [{ stdout }] = await Promise.all([command('sign-in'), user.visit()]);
  expect(stdout).toContain(`The tokens are in ${user.home}`);
  await expect.poll(() => changes).toBeGreaterThan(0);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('read');
  expect(textOf(await call(client, 'read'))).toBe('read ran');
  expect(user.tabs()).toHaveLength(2);
});

test('call signs in, and must do so again after sign-out', async () => {
  const { server, user, command } = await setUp();
  const [first] = await Promise.all([command('call', 'read'), user.visit()]);
  expect(first).toMatchObject({ code: 0, stdout: 'read ran\n', stderr: expect.stringContaining(user.tabs()[0]) });
  expect((await command('sign-out')).stdout).toContain('Signed out of');
  server.issuer.redirect = { error: 'access_denied' };
  const [second] = await Promise.all([command('call', 'read'), user.visit()]);
  expect(second).toMatchObject({ code: 3, stderr: expect.stringMatching(/error: .*Could not sign in.*access_denied/) });
});

test('the preview takes over a sign-in whose process was killed', async () => {
  const { user, start } = await setUp();
  const first = start(/Sign in to/, 'sign-in');
  await user.nextTab();
  const preview = start(/Preview of guarded/, 'preview');
  await new Promise((resolve) => preview.child.stderr.once('data', resolve));
  await first.stop();
  await user.visit();
  expect(await preview.started).toBe('Preview of guarded');
});
