// Puts the proxy before one server of a host's configuration, and takes it out again. Values move and keys are renamed,
// but nothing is copied, so the way back needs no record and keeps later edits. The little that a wrapped entry could
// not tell of the original, such as an empty `args`, is noted after `--was`, which the proxy ignores.
import { isObject, type JsonObject, listOf, objectOf, stringOf } from '../../base/json.ts';
import { isUsualPath } from '../../proxy/remote/secrets.ts';
import { fromEnvironment, HEADER, variableIn } from '../from-environment.ts';
import { wordsOf } from '../server-command.ts';
import { type JsonText, property, quoted } from './json-text.ts';
import { folderToAdd, isOurs } from './programs.ts';

export interface Setting {
  /** The full path of Node. */
  node: string;
  /** The full path of our command's script. */
  script: string;
  /** Whether the host's file is for stdio servers alone, as Claude Desktop's is. Undoing then brings no new `url`. */
  isStdioOnly: boolean;
}

/** Thrown with the reason why an entry stays as it is. */
export class LeftAlone extends Error {}

/** An option of the proxy, with the word after it as its value. */
interface ProxyOption {
  name: string;
  value: string;
  source: string;
  /** Its indexes in `args`, last first. */
  places: number[];
}

interface Header {
  name: string;
  /** The key in `env` that has its value. */
  variable: string | undefined;
  source: string;
}

/** The parts of an entry that runs the proxy. Places are indexes in `args`. */
interface Wrapped {
  proxyAt: number;
  /** Where the server's command is, if it follows `--`. */
  serverAt: number | undefined;
  options: ProxyOption[];
}

const URL_VARIABLE = 'MCP_URL';
const HEADER_PREFIX = 'MCP_HEADER_';
/** An origin with no variable of the host's, and no part so long that it may be a key. */
const PLAIN_ORIGIN = /^https?:\/\/[\w:[\]-]{1,24}(\.[\w:-]{1,24})*(?=\/|$)/i;
const SIGN_IN_KEYS = ['auth', 'oauth', 'headersHelper'];

/** Changes the entry, and says how in words that hold no argument, variable or URL, since any may be a secret. */
export function wrapEntry(entry: JsonText, setting: Setting): string {
  const fields = fieldsOf(entry);
  const wrapped = readWrapped(entry);
  if (!wrapped) return 'url' in fields ? wrapRemote(entry, fields, setting) : wrapLocal(entry, fields, setting);
  const added = wrapped.serverAt === undefined ? takeAddedHeaders(entry, fields) : [];
  const news = [
    ...(added.length > 0 ? [`it now sends ${added.join(', ')} from "headers"`] : []),
    ...(mend(entry, wrapped, setting) ? ['its paths are now up to date'] : []),
  ];
  return ['already wrapped', ...news].join(', and ');
}

/** The reverse of `wrapEntry`. */
export function unwrapEntry(entry: JsonText, setting: Setting): string {
  const wrapped = readWrapped(entry);
  if (!wrapped) return 'not wrapped';
  const fields = fieldsOf(entry);
  if (wrapped.serverAt === undefined) unwrapRemote(entry, fields, wrapped, setting);
  else unwrapLocal(entry, wrapped, wrapped.serverAt);
  const names = new Set(wrapped.options.map(({ name }) => name));
  const dropped = [...names].filter((name) => !['--url', '--header', '--path', '--was'].includes(name));
  return dropped.length > 0 ? `unwrapped, which drops ${dropped.join(', ')}` : 'unwrapped';
}

function fieldsOf(entry: JsonText): JsonObject {
  const fields = entry.value([]);
  if (!isObject(fields)) throw new LeftAlone('it is not an object');
  if ('command' in fields && 'url' in fields) throw new LeftAlone('it has both "command" and "url"');
  if (!stringOf(fields.command ?? fields.url)?.trim()) throw new LeftAlone('it has no text as its "command" or "url"');
  if ('args' in fields && !Array.isArray(fields.args)) throw new LeftAlone('its "args" is not a list');
  return fields;
}

function argsOf(entry: JsonText): string[] {
  return listOf(entry.value(['args'])).map((arg) => stringOf(arg) ?? '');
}

function readWrapped(entry: JsonText): Wrapped | undefined {
  const command = stringOf(entry.value(['command'])) ?? '';
  const args = argsOf(entry);
  const words = [command, ...args];
  const proxyAt = args.findIndex((arg, at) => arg === 'proxy' && isOurs(words[at] as string));
  const isUnderNode = /(node|npx)[^\\/]*$/i.test(command) && args.slice(0, proxyAt - 1).every(isOption);
  const isInOneWord = words.some((word) => /mcp-vitrine\S* +proxy\b/.test(word));
  if (isInOneWord || (proxyAt > 0 && !isUnderNode)) throw new LeftAlone('it runs the proxy within another command');
  if (proxyAt < 0) return undefined;

  const options: ProxyOption[] = [];
  let at = proxyAt + 1;
  for (; at < args.length && args[at] !== '--'; at++) {
    const [, name, joined] = /^(--[\w-]+)(?:=(.*))?$/s.exec(args[at] as string) ?? [];
    if (!name) continue;
    const isNext = joined === undefined && at + 1 < args.length;
    const value = joined ?? args[at + 1] ?? '';
    const source = isNext ? entry.source(['args', at + 1]) : quoted(value);
    options.push({ name, value, source, places: isNext ? [at + 1, at] : [at] });
  }
  const wrapped = { proxyAt, serverAt: at + 1 < args.length ? at + 1 : undefined, options };
  if (wrapped.serverAt === undefined && valuesOf(wrapped, '--url').length === 0)
    throw new LeftAlone('it runs a proxy with neither --url nor a command after --');
  return wrapped;
}

function isOption(arg: string): boolean {
  return arg.startsWith('-');
}

function valuesOf({ options }: Wrapped, option: string): string[] {
  return options.filter(({ name }) => name === option).map(({ value }) => value);
}

function each(option: string, values: string[]): string[] {
  return values.flatMap((value) => [option, value]);
}

function pathOption(command: string, known: string[] = []): string[] {
  const folder = folderToAdd(command, known);
  return folder ? ['--path', folder] : [];
}

/** Brings the paths of a wrapped entry up to date, and keeps its options. Says whether any changed. */
function mend(entry: JsonText, wrapped: Wrapped, { node, script }: Setting): boolean {
  const { proxyAt, serverAt } = wrapped;
  const [command, args] = [entry.value(['command']) as string, argsOf(entry)];
  // Whoever starts the proxy through npx has chosen not to depend on a path.
  if (/npx(\.\w+)?$/.test(command)) return false;
  const before = entry.text;
  const path = serverAt === undefined ? [] : pathOption(args[serverAt] as string, valuesOf(wrapped, '--path'));
  entry.insertAfter(['args', proxyAt], path.map(quoted));
  if (proxyAt === 0) entry.prepend(['args'], [quoted(script)]);
  else if (args[proxyAt - 1] !== script) entry.replace(['args', proxyAt - 1], quoted(script));
  if (command !== node) entry.replace(['command'], quoted(node));
  return entry.text !== before;
}

function wrapLocal(entry: JsonText, fields: JsonObject, { node, script }: Setting): string {
  if (fields.sandboxEnabled === true) throw new LeftAlone('its sandbox would keep the proxy from storing results');
  if (objectOf(fields.dev).debug) throw new LeftAlone('"dev.debug" would debug the proxy in place of the server');
  const command = fields.command as string;
  const path = pathOption(command);
  const notes = 'args' in fields && listOf(fields.args).length === 0 ? ['args=[]'] : [];
  const ours = [script, 'proxy', ...path, ...each('--was', notes), '--'];
  if (!('args' in fields)) entry.insertAfter(['command'], [property('args', '[]')]);
  entry.prepend(['args'], [...ours.map(quoted), entry.source(['command'])]);
  entry.replace(['command'], quoted(node));
  const [program] = wordsOf(command);
  const shown = /[\s=]/.test(program) ? [] : [program];
  return `wrapped, as ${['proxy', ...path, '--', ...shown, '…'].join(' ')}`;
}

function unwrapLocal(entry: JsonText, wrapped: Wrapped, serverAt: number): void {
  entry.replace(['command'], entry.source(['args', serverAt]));
  for (let left = serverAt; left >= 0; left--) entry.remove(['args', 0]);
  removeIfEmpty(entry, 'args', wrapped);
}

function checkRemote(fields: JsonObject): void {
  const url = fields.url as string;
  const transport = fields.type ?? fields.transport ?? 'http';
  const headers = Object.entries(objectOf(fields.headers));
  if (transport === 'sse' || /\/sse\/?([?#]|$)/.test(url))
    throw new LeftAlone('it uses the old SSE transport, and the proxy needs Streamable HTTP');
  if (!/^(streamable[-_]?)?http$/i.test(stringOf(transport) ?? '')) throw new LeftAlone('its "type" is not "http"');
  if (!/^(https?:\/\/|\$\{)/i.test(url)) throw new LeftAlone('its URL does not start with http:// or https://');
  if (!url.includes('${') && !URL.canParse(url)) throw new LeftAlone('its URL is not valid');
  if (/^\w+:\/\/[^/?#]*@/.test(url)) throw new LeftAlone('its URL has a user name, which the proxy cannot send');
  const signIn = SIGN_IN_KEYS.find((key) => key in fields);
  if (signIn) throw new LeftAlone(`its "${signIn}" settings are for the host's own way of signing in`);
  if (/^https:\/\/api\.githubcopilot\.com\//i.test(url) && !headers.some(([name]) => /^authorization$/i.test(name)))
    throw new LeftAlone('GitHub signs in only hosts that it knows, so the proxy needs an Authorization header');
  if ('args' in fields) throw new LeftAlone('it has both "args" and "url"');
  checkHeaders(fields);
}

function checkHeaders(fields: JsonObject): void {
  const headers = Object.entries(objectOf(fields.headers));
  for (const key of ['headers', 'env'])
    if (key in fields && !isObject(fields[key])) throw new LeftAlone(`its "${key}" is not an object`);
  if (headers.some(([name, value]) => typeof value !== 'string' || HEADER.exec(`${name}: ${value}`)?.[1] !== name))
    throw new LeftAlone('one of its headers is not a name with one line of text');
}

/** Every user of a machine can see a command line, so the headers go in `env`, as does a URL that may hold a key. */
function wrapRemote(entry: JsonText, fields: JsonObject, { node, script, isStdioOnly }: Setting): string {
  checkRemote(fields);
  const notes = isStdioOnly ? ['url'] : [];
  if ('type' in fields && fields.type !== 'http') notes.push(`type=${fields.type}`);
  if ('env' in fields && Object.keys(objectOf(fields.env)).length === 0) notes.push('env={}');

  const names = Object.keys(objectOf(fields.headers));
  const isRenamed = names.length > 0 && !('env' in fields);
  if (isRenamed) entry.rename(['headers'], 'env');
  const headers = names.map((name) => {
    const variable = variableFor(entry, name);
    if (isRenamed) entry.rename(['env', name], variable);
    else moveToEnv(entry, ['headers', name], variable);
    return `${name}: ${fromEnvironment(variable)}`;
  });
  if (!isUsualPath((fields.url as string).replace(PLAIN_ORIGIN, '')))
    moveToEnv(entry, ['url'], newVariable(entry, URL_VARIABLE));

  const rest = [...each('--header', headers), ...each('--was', notes)];
  const args = [...[script, 'proxy', '--url'].map(quoted), entry.source(['url']), ...rest.map(quoted)];
  entry.insertAfter(['url'], [property('args', `[${args.join(', ')}]`)]);
  entry.replace(['url'], quoted(node));
  entry.rename(['url'], 'command');
  if ('type' in fields) entry.replace(['type'], '"stdio"');
  return `wrapped, as ${['proxy --url …', ...each('--header', headers.map(quoted))].join(' ')}`;
}

/**
 * A host sends no `headers` to a stdio server, so those that were written after wrapping are moved too. Each replaces any
 * `--header` of its name. Gives their names.
 */
function takeAddedHeaders(entry: JsonText, fields: JsonObject): string[] {
  const names = writtenHeaders(entry);
  if (names.length > 0) checkHeaders(fields);
  const options = (): ProxyOption[] => readWrapped(entry)?.options ?? [];
  for (const name of names) {
    for (const option of options().toReversed()) {
      const [, oldName = '', value = ''] = HEADER.exec(option.value) ?? [];
      if (option.name !== '--header' || !isSameHeader(oldName, name)) continue;
      for (const at of option.places) entry.remove(['args', at]);
      const old = ['env', variableIn(value) ?? ''];
      if (hasMoved(value) && entry.value(old) !== undefined) entry.remove(old);
    }
    const variable = variableFor(entry, name);
    moveToEnv(entry, ['headers', name], variable);
    const last = options().at(-1)?.places[0] as number;
    entry.insertAfter(['args', last], ['--header', `${name}: ${fromEnvironment(variable)}`].map(quoted));
  }
  return names;
}

/** The names in a wrapped entry's `headers` that have a value of their own. */
function writtenHeaders(entry: JsonText): string[] {
  const headers = objectOf(entry.value(['headers']));
  return Object.keys(headers).filter((name) => !hasMoved(headers[name]));
}

function isSameHeader(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** Whether a header's value is only the name of the variable to which we moved it. */
function hasMoved(value: unknown): boolean {
  return typeof value === 'string' && value.startsWith(fromEnvironment(HEADER_PREFIX));
}

function variableFor(entry: JsonText, header: string): string {
  return newVariable(entry, HEADER_PREFIX + header.toUpperCase().replaceAll('-', '_'));
}

function newVariable(entry: JsonText, wish: string): string {
  return entry.value(['env', wish]) === undefined ? wish : newVariable(entry, `${wish}_`);
}

/** Leaves the variable's name where the value was. */
function moveToEnv(entry: JsonText, path: string[], variable: string): void {
  const neighbour = entry.value(['url']) === undefined ? 'args' : 'url';
  if (entry.value(['env']) === undefined) entry.insertAfter([neighbour], [property('env', '{}')]);
  entry.prepend(['env'], [property(variable, entry.source(path))]);
  entry.replace(path, quoted(fromEnvironment(variable)));
}

function unwrapRemote(entry: JsonText, fields: JsonObject, wrapped: Wrapped, { isStdioOnly }: Setting): void {
  checkHeaders(fields);
  const notes = valuesOf(wrapped, '--was');
  if (isStdioOnly && !notes.includes('url')) throw new LeftAlone('this host cannot reach a URL without the proxy');
  const env = objectOf(entry.value(['env']));
  const variableOf = (value: string): string | undefined => {
    const variable = variableIn(value);
    if (variable && !(variable in env)) throw new LeftAlone(`it reads ${variable}, which is not in its "env"`);
    return variable;
  };

  const url = wrapped.options.findLast(({ name }) => name === '--url') as ProxyOption;
  const urlVariable = variableOf(url.value);
  entry.remove(['args']);
  entry.replace(['command'], urlVariable ? entry.source(['env', urlVariable]) : url.source);
  entry.rename(['command'], 'url');
  if (urlVariable) entry.remove(['env', urlVariable]);
  const type = notes.find((note) => note.startsWith('type='))?.slice('type='.length) ?? 'http';
  if (entry.value(['type']) !== undefined) entry.replace(['type'], quoted(type));

  const headers = valuesOf(wrapped, '--header').map((line) => {
    const [, name, value = ''] = HEADER.exec(line) ?? [];
    if (!name) throw new LeftAlone('one of its headers is not "Name: value"');
    const variable = variableOf(value);
    return { name, variable, source: variable ? entry.source(['env', variable]) : quoted(value) };
  });
  restoreHeaders(entry, headers);
  if (urlVariable || headers.some(({ variable }) => variable)) removeIfEmpty(entry, 'env', wrapped);
}

/**
 * A value that was written in `headers` after wrapping wins. An `env` of headers alone is renamed, which keeps its
 * comments and its place.
 */
function restoreHeaders(entry: JsonText, headers: Header[]): void {
  const has = (...path: string[]): boolean => entry.value(path) !== undefined;
  const written = writtenHeaders(entry);
  for (const [key, value] of Object.entries(objectOf(entry.value(['headers'])))) {
    const isSent = headers.some(({ name }) => name === key) && !written.some((name) => isSameHeader(name, key));
    if (hasMoved(value) && !isSent) entry.remove(['headers', key]);
  }
  const variables = Object.keys(objectOf(entry.value(['env'])));
  const headerIn = (key: string): string | undefined => headers.find(({ variable }) => variable === key)?.name;
  if (!has('headers') && variables.length > 0 && variables.every(headerIn)) {
    for (const variable of variables) entry.rename(['env', variable], headerIn(variable) as string);
    entry.rename(['env'], 'headers');
  }
  for (const { name, variable, source } of headers.toReversed()) {
    if (!has('headers')) entry.insertAfter(['url'], [property('headers', '{}')]);
    const keys = Object.keys(objectOf(entry.value(['headers'])));
    if (hasMoved(entry.value(['headers', name]))) entry.replace(['headers', name], source);
    else if (!keys.some((key) => isSameHeader(key, name))) entry.prepend(['headers'], [property(name, source)]);
    if (variable && has('env', variable)) entry.remove(['env', variable]);
  }
}

/** A key that has only comments left in it stays, as does one that was there before. */
function removeIfEmpty(entry: JsonText, key: string, wrapped: Wrapped): void {
  const wasThere = valuesOf(wrapped, '--was').some((note) => note.startsWith(`${key}=`));
  if (!wasThere && entry.value([key]) !== undefined && /^.\s*.$/.test(entry.source([key]))) entry.remove([key]);
}
