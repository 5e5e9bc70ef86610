import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { hasRelease, RELEASE_FOLDER } from '../../scripts/release.ts';
import { newClient } from '../support/connect.ts';
import { scratchFolder } from '../support/scratch.ts';

export const lacksRelease = !hasRelease();
export const ROOTS = { release: RELEASE_FOLDER, today: resolve() };

let copied: string | undefined;

/** A program's path inside a build's package, where `mcp-vitrine` names that build. */
export function programIn(build, name) {
  if (build === 'today') return resolve('test/released/programs', name);
  if (!copied) {
    copied = join(RELEASE_FOLDER, `programs-${process.env.VITEST_POOL_ID}`);
    cpSync('test/released/programs', copied, { recursive: true });
  }
  return join(copied, name);
}

/** Starts the released server program on a build. Options: the `results` folder, `user`, `sdk` and `era`. */
export async function serve(build, { results, user = 'ann', sdk = 'v2', era = '2025' } = {}) {
  const args = [programIn(build, 'server.js'), results ?? (await scratchFolder()), user, sdk];
  const client = newClient(era);
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  return client;
}
