// Node's fetch gives up after 300 seconds of silence, before the headers or within the body.
import { expect, test } from 'vitest';
import { textOf, watch } from '../../../test/support/connect.ts';
import { run } from '../../../test/support/processes.ts';
import { clientOf, proxied } from '../../../test/support/proxy.ts';
import { slowRemote } from '../../../test/support/remote.ts';

test('calls and the stream of notifications may be silent for 310 seconds', { timeout: 400_000 }, async () => {
  const [behindProxy, alone] = [await slowRemote(310_000), await slowRemote(310_000)];
  const client = await clientOf(await proxied(behindProxy.url));
  const heard = await watch(client, []);
  const answers = await Promise.all(
    ['json', 'stream'].flatMap((name) => [
      client.callTool({ name }, { timeout: 400_000 }).then(textOf),
      run(process.execPath, ['dist/cli.js', 'call', name, '--url', alone.url]).then(({ stdout }) => stdout.trim()),
    ]),
  );
  expect(answers).toEqual(Array(4).fill('At last'));
  await expect.poll(() => heard.listChanged).toBe(1);
  expect(behindProxy.all('GET')).toHaveLength(1);
});
