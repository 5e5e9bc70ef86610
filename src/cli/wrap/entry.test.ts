// Undoing gives back every byte of an entry, however it is laid out.
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { unwrapEntry, wrapEntry } from './entry.ts';
import { JsonText } from './json-text.ts';

const setting = { node: '/opt/node', script: '/opt/mcp-vitrine/dist/cli.js', isStdioOnly: false };
const GAPS = ['', '', ' ', '\n  ', '\r\n\t', ' /* a, ] */ ', ' // b, }\n    '];

const env = fc.constantFrom({}, { A: '1' }, { MCP_URL: 'mine', MCP_HEADER_X_KEY: null });
const local = fc.record(
  {
    command: fc.constantFrom('python', 'npx  -y "a b"', '/a b/c'),
    args: fc.constantFrom([], ['a'], ['--', 'proxy', 3]),
    type: fc.constant('stdio'),
    env,
  },
  { requiredKeys: ['command'] },
);
const remote = fc.record(
  {
    url: fc.constantFrom(
      'https://example.org/mcp',
      'https://example.org/mcp?key=SECRET',
      'https://example.org/s/SECRET/mcp',
    ),
    headers: fc.constantFrom({}, { Authorization: 'SECRET' }, { 'X-Key': 'SECRET', x_key: '', 'MCP-Url': 'é' }),
    type: fc.constantFrom('http', 'streamable-http'),
    env,
  },
  { requiredKeys: ['url'] },
);

/** The value with its keys in any order, any space and comments between its tokens, and some trailing commas. */
function laidOut(value, pick) {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value).replaceAll('/', pick(['/', '\\/']));
  const gap = () => pick(GAPS);
  const isList = Array.isArray(value);
  const members = [];
  for (const [key, item] of Object.entries(value)) {
    const member = `${gap()}${isList ? '' : `"${key}"${gap()}:${gap()}`}${laidOut(item, pick)}${gap()}`;
    members[isList ? 'push' : pick(['push', 'unshift'])](member);
  }
  const inside = members.join(',') + (members.length > 0 ? pick(['', ',']) : '') + gap();
  return isList ? `[${inside}]` : `{${inside}}`;
}

test('a wrapped entry is sound JSON with all its comments, and unwraps to the same bytes', () => {
  const commentsIn = (text) => text.match(/\/\* a|\/\/ b/g);
  const property = fc.property(fc.oneof(local, remote), fc.gen(), (fields, draw) => {
    const original = laidOut(fields, (choices) => draw(fc.constantFrom, ...choices));
    const entry = new JsonText(original);
    expect(wrapEntry(entry, setting)).toMatch(/^wrapped/);
    const errors = [];
    const { command, args } = parse(entry.text, errors, { allowTrailingComma: true });
    expect([errors, command, ...args.slice(0, 2)]).toEqual([[], setting.node, setting.script, 'proxy']);
    expect(args.join()).not.toContain('SECRET');
    expect(commentsIn(entry.text)).toEqual(commentsIn(original));
    expect(wrapEntry(entry, setting)).toBe('already wrapped');
    unwrapEntry(entry, setting);
    expect(entry.text).toBe(original);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

function editedAfterWrapping(fields, edit) {
  const entry = new JsonText(JSON.stringify({ url: 'https://example.org/mcp', ...fields }));
  wrapEntry(entry, setting);
  const wrapped = JSON.parse(entry.text);
  edit(wrapped);
  return new JsonText(JSON.stringify(wrapped));
}

test.each([
  [{}, { Key: 'NEW' }],
  [{ headers: { Key: 'OLD', Team: 'a' } }, { Key: 'NEW', Team: 'a' }],
  [
    { headers: { Key: 'OLD', Team: 'a' }, env: { A: '1' } },
    { Key: 'NEW', Team: 'a' },
  ],
  [{ headers: { KEY: 'OLD' }, env: { A: '1' } }, { Key: 'NEW' }],
])('a header that is written after wrapping %j wins, in wrap and in undo', (fields, headers) => {
  const edit = (wrapped) => Object.assign(wrapped, { headers: { ...wrapped.headers, Key: 'NEW' } });
  const [undone, again] = [editedAfterWrapping(fields, edit), editedAfterWrapping(fields, edit)];
  expect(wrapEntry(again, setting)).toBe('already wrapped, and it now sends Key from "headers"');
  const { args, env } = JSON.parse(again.text);
  const sent = args.filter((_, at) => args[at - 1] === '--header').map((line) => line.split(': env:'));
  expect(Object.fromEntries(sent.map(([name, variable]) => [name, env[variable]]))).toEqual(headers);
  expect(wrapEntry(again, setting)).toBe('already wrapped');
  for (const entry of [undone, again]) {
    unwrapEntry(entry, setting);
    expect(JSON.parse(entry.text)).toEqual({ url: 'https://example.org/mcp', ...fields, headers });
  }
});

test('undo leaves an entry alone that has gained a URL', () => {
  const entry = editedAfterWrapping({}, (wrapped) => Object.assign(wrapped, { url: 'https://example.org/new' }));
  expect(() => unwrapEntry(entry, setting)).toThrow('both "command" and "url"');
});
