// A host's configuration file: reading it, finding its servers, and saving it with a backup.
import { accessSync, constants, copyFileSync, existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { messageOf } from '../../base/text.ts';
import { UsageError } from '../errors.ts';
import { endOf } from './json-text.ts';

/** Claude Desktop and Cursor use the first. The others are VS Code's mcp.json, settings.json and .code-workspace. */
const PLACES = [
  ['mcpServers'],
  ['servers'],
  ['mcp', 'servers'],
  ['mcp.servers'],
  ['settings', 'mcp', 'servers'],
  ['settings', 'mcp.servers'],
];

/** A server's name, and where its entry is in the text. */
export interface Server {
  name: string;
  start: number;
  end: number;
}

/** The text keeps its byte order mark. */
export function readConfiguration(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    const isEncoding = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw new UsageError(`Could not read ${file}: ${isEncoding ? 'it is not saved as UTF-8.' : messageOf(error)}`);
  }
}

/** The servers in the order of the file. An error quotes no value, since any may be a secret. */
export function findServers(file: string, text: string): Server[] {
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  if (errors[0]) {
    const fault = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw new UsageError(`${file} is not JSON: ${fault.toLowerCase()} on line ${lineAt(errors[0].offset)}.`);
  }

  /** A key that is there twice is refused, since we might change the one that the host passes over. */
  function propertiesOf(object: Node | undefined, only?: string): Map<string, Node> {
    const properties = new Map<string, Node>();
    for (const { children } of object?.type === 'object' ? (object.children ?? []) : []) {
      const [{ value: key, offset }, value] = children as [Node, Node];
      if (properties.has(key))
        throw new UsageError(`${file} has the key "${key}" a second time on line ${lineAt(offset)}. Remove one.`);
      if (only === undefined || key === only) properties.set(key, value);
    }
    return properties;
  }

  const servers: Server[] = [];
  for (const place of PLACES) {
    const list = place.reduce((object, key) => propertiesOf(object, key).get(key), root);
    for (const [name, entry] of propertiesOf(list)) {
      for (const value of propertiesOf(entry).values()) propertiesOf(value);
      servers.push({ name, start: entry.offset, end: endOf(entry) });
    }
  }
  if (servers.length === 0)
    throw new UsageError(
      `${file} has no servers under "mcpServers", "servers", "mcp.servers" or "settings.mcp.servers".`,
    );
  return servers.sort((a, b) => a.start - b.start);
}

/** Gives the backup's path. The file is written in place, so that it keeps its owner, its permissions and its links. */
export function saveConfiguration(file: string, text: string): string {
  let backup: string | undefined;
  try {
    accessSync(file, constants.W_OK);
    backup = backUp(realpathSync(file));
    writeFileSync(file, text);
    return backup;
  } catch (error) {
    const state = backup ? `What it held is in ${backup}.` : 'It is unchanged.';
    throw new Error(`Could not save ${file}: ${messageOf(error)}. ${state}`);
  }
}

/** A copy has the file's permissions. An earlier backup is never overwritten, and serves again if it is the same. */
function backUp(file: string): string {
  for (let number = 1; ; number++) {
    const backup = number === 1 ? `${file}.bak` : `${file}.${number}.bak`;
    if (!existsSync(backup)) copyFileSync(file, backup, constants.COPYFILE_EXCL);
    if (readFileSync(backup).equals(readFileSync(file))) return backup;
  }
}
