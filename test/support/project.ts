// Installs the package as a stranger would, outside the checkout.
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { run } from './processes.ts';
import { scratchFolder } from './scratch.ts';

export const SLOW = { timeout: 600_000 };
// Without the settings that `npm test` hands down, such as this project's own prefix.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name)),
);

export async function succeed(cwd, command, ...args) {
  const { code, stdout, stderr } = await run(command, args, { cwd, env });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

/** An empty project with the README's example and these packages. */
export async function project(...packages) {
  const folder = await scratchFolder();
  const [, example] = /```ts.*\n([^`]+)```/.exec(await readFile('README.md', 'utf8'));
  await writeFile(join(folder, 'package.json'), '{"type":"module"}');
  for (const name of ['server.ts', 'server.js']) await writeFile(join(folder, name), example);
  await succeed(folder, 'npm', 'install', '--no-audit', '--no-fund', ...packages);
  return folder;
}

export const callThrough = (folder) =>
  succeed(folder, 'node_modules/.bin/mcp-vitrine', 'call', 'list_objects', '--', 'node', 'server.js');

/** Installs the optional peers, and runs a program that uses each entry. */
export async function useEveryEntry(folder) {
  const program = await readFile('test/fixtures/every-entry.js', 'utf8');
  const { exports } = JSON.parse(await readFile('package.json'));
  for (const path of Object.keys(exports).filter((path) => !path.endsWith('.json')))
    expect(program).toContain(`from '${path.replace('.', 'mcp-vitrine')}'`);
  await writeFile(join(folder, 'every-entry.js'), program);
  await cp('test/fixtures/files', folder, { recursive: true });
  await succeed(folder, 'npm', 'install', '--no-audit', '--no-fund', '@modelcontextprotocol/sdk@1', '@resvg/resvg-js');
  expect(await succeed(folder, process.execPath, 'every-entry.js')).toBe('All entries work.\n');
}
