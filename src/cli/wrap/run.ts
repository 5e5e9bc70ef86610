// The `wrap` command: it goes through the servers of a host's configuration, saves the file, and says what it did.
import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { UsageError } from '../errors.ts';
import { findServers, readConfiguration, saveConfiguration } from './configuration.ts';
import { LeftAlone, type Setting, unwrapEntry, wrapEntry } from './entry.ts';
import { JsonText } from './json-text.ts';
import { isInCache } from './programs.ts';

export interface WrapOptions {
  undo?: boolean;
}

/** With no names, it takes every server. */
export function runWrap(file: string, names: string[], { undo }: WrapOptions): void {
  const setting: Setting = {
    node: process.execPath,
    script: realpathSync(process.argv[1] as string),
    isStdioOnly: basename(file) === 'claude_desktop_config.json',
  };
  if (!undo && isInCache(setting.script))
    throw new UsageError(
      'This copy of mcp-vitrine is in the cache of npx or its like, and your servers would not start once that is ' +
        'cleared. Install it with "npm install --global", and run "mcp-vitrine wrap" from there.',
    );
  const before = readConfiguration(file);
  const servers = findServers(file, before);
  const known = servers.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`${file} has no server "${unknown}". It has ${known.join(', ')}.`);

  const lines: string[] = [];
  let [after, done] = ['', 0];
  for (const { name, start, end } of servers) {
    if (names.length > 0 && !names.includes(name)) continue;
    const entry = new JsonText(before.slice(start, end));
    try {
      lines.push(`${name}: ${undo ? unwrapEntry(entry, setting) : wrapEntry(entry, setting)}`);
      [after, done] = [after + before.slice(done, start) + entry.text, end];
    } catch (error) {
      if (!(error instanceof LeftAlone)) throw error;
      lines.push(`${name}: left alone, because ${error.message}`);
    }
  }
  after += before.slice(done);

  lines.push('');
  if (after === before) lines.push(`${file} is unchanged.`);
  else {
    const backup = saveConfiguration(file, after);
    if (!undo) lines.push(`The proxy runs as ${setting.node} ${setting.script}. If either moves, run wrap again.`);
    lines.push(`Saved ${file}, with a backup in ${backup}. Restart the host to use it.`);
  }
  console.log(lines.join('\n'));
}
