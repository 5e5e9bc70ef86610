import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../support/processes.ts';
import { proxied } from '../support/proxy.ts';
import { scratchFolder } from '../support/scratch.ts';
import { conformingServer } from './conforming-server.js';
import { CONFORMANCE, node22, serveSessions } from './support.ts';

/** These judge an HTTP endpoint, which through the proxy would be the bridge below. */
const ABOUT_HTTP = /^(dns-rebinding-protection|server-sse-)/;

/** The suite speaks only HTTP, so each of its sessions is joined to a process on stdio. */
function bridgeTo([command, ...args]) {
  let last: StdioClientTransport;
  onTestFinished(() => last.close());
  return serveSessions(() => ({
    async connect(http) {
      await last?.close();
      const stdio = new StdioClientTransport({ command, args });
      let relatedRequestId: unknown;
      http.onmessage = (message) => {
        if (message.method && 'id' in message) relatedRequestId = message.id;
        stdio.send(message).catch(() => {});
      };
      stdio.onmessage = (message) => http.send(message, message.method ? { relatedRequestId } : {}).catch(() => {});
      last = stdio;
      await stdio.start();
    },
  }));
}

/** Each check of each scenario, with its status. */
async function outcomesAt(url) {
  const folder = await scratchFolder();
  await run(node22(), [CONFORMANCE, 'server', '--url', url, '--suite', 'all', '-o', folder], { cwd: folder });
  const outcomes = {};
  for (const name of (await readdir(folder)).sort()) {
    const scenario = name.replace(/^server-|-\d{4}-\d\d-\d\dT.*/g, '');
    const checks = JSON.parse(await readFile(join(folder, name, 'checks.json'), 'utf8'));
    if (!ABOUT_HTTP.test(scenario)) outcomes[scenario] = checks.map(({ id, status }) => `${id}: ${status}`);
  }
  return outcomes;
}

test('the conformance scenarios end the same directly and through the proxy', { timeout: 600_000 }, async () => {
  const url = await serveSessions(conformingServer);
  const direct = await outcomesAt(url);
  expect(Object.keys(direct).length).toBeGreaterThanOrEqual(29);
  expect(
    Object.values(direct)
      .flat()
      .filter((check) => !check.endsWith('SUCCESS')),
  ).toEqual([]);
  for (const server of [url, [process.execPath, 'test/interop/conforming-server.js']]) {
    expect(await outcomesAt(await bridgeTo(await proxied(server)))).toEqual(direct);
  }
});
