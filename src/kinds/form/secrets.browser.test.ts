import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { callTool } from 'mcp-vitrine/testing';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { openView } from '../../../test/support/browser.ts';
import { call, connect, handleOf, read, textOf } from '../../../test/support/connect.ts';
import { clientOf, inBlocks, originalOf, PLAIN, proxied } from '../../../test/support/proxy.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { viewUri } from '../../protocol/view-protocol.ts';
import { openForm } from './testing/open-form.suite.ts';

const secret = { type: 'string', format: 'password' };
const object = (properties, more) => ({ type: 'object', properties: { user: {}, ...properties }, ...more });
const LEAK = /SECRET|987654321/;

function mapStore() {
  const held = new Map();
  return {
    held,
    store: { put: async (handle, result) => held.set(handle, result), get: async (handle) => held.get(handle) },
  };
}

/** What a client can get of a dashboard whose first part is a form: its rows, its view, and the page to save. */
const allOf = (client, handle) =>
  Promise.all([
    call(client, 'vitrine_read_result', { handle, part: '0' }),
    call(client, 'vitrine_view', { handle, ask: 'scene' }),
    read(client, viewUri({ handle, ask: 'all' })),
  ]);

test.each([
  ['a field', object({ a: secret }), { a: 'SECRET' }],
  ['a Zod field', z.object({ user: z.string(), a: z.string().meta(secret).nullish() }), { a: 'SECRET' }],
  ['a write-only field', object({ a: { writeOnly: true } }), { a: { b: 'SECRET' } }],
  ['a default', object({ a: { ...secret, default: 'SECRET' } }), {}],
  ["a group's default", object({ a: object({ b: secret }, { default: { b: 'SECRET' } }) }), {}],
  ['a group', object({ a: object({ b: secret }) }), { a: { b: 'SECRET' } }],
  ['a list', object({ a: { type: 'array', items: object({ b: secret }) } }), { a: [{ b: 'SECRET' }] }],
  ['a tuple', object({ a: { type: 'array', prefixItems: [{}, secret] } }), { a: [1, 'SECRET'] }],
  ['an old tuple', object({ a: { items: [secret, {}], additionalItems: secret } }), { a: ['SECRET', 1, 'SECRET'] }],
  ['a map', object({ a: { type: 'object', additionalProperties: secret } }), { a: { b: 'SECRET' } }],
  ['a pattern', object({ a: { patternProperties: { '^b': secret } } }), { a: { b: 'SECRET' } }],
  ['a union', object({ a: { oneOf: [{ type: 'number' }, object({ b: secret })] } }), { a: { b: 'SECRET' } }],
  [
    'a cycle',
    object({ a: { $ref: '#' }, b: secret }, { allOf: [{ $ref: '#/$defs/b' }] }),
    { a: { a: { b: 'SECRET' } } },
  ],
  [
    'a definition whose name is percent-encoded',
    object({ a: { $ref: '#/$defs/Login%3CUser%3E' } }, { $defs: { 'Login<User>': object({ b: secret }) } }),
    { a: { b: 'SECRET' } },
  ],
  ['an anchor', object({ a: { $ref: '#word' } }, { $defs: { b: { ...secret, $anchor: 'word' } } }), { a: 'SECRET' }],
  [
    'a definition that is named by its $id',
    object({ a: { $ref: 'Login' } }, { $defs: { b: object({ b: secret }, { $id: 'Login' }) } }),
    { a: { b: 'SECRET' } },
  ],
  ['a condition', object({ a: {} }, { if: false, else: object({ a: secret }) }), { a: 'SECRET' }],
  ['an overridden allOf', { allOf: [object({ a: secret }), object({ a: { title: 'A' } })] }, { a: 'SECRET' }],
  ['a form of one value', { ...secret, description: 'ann' }, { value: 'SECRET' }],
  ['other keys', object({ a: { unevaluatedProperties: secret } }), { a: { b: 'SECRET' } }],
  ['a number', object({ a: { type: 'integer', writeOnly: true } }), { a: 987654321 }],
  ['a Zod default', z.object({ user: z.string(), a: z.string().meta(secret).nullable().default('SECRET') }), {}],
  ['a Zod default after a transform', z.object({ a: z.string().meta(secret).transform(String).default('SECRET') }), {}],
  ['examples', object({ a: { ...secret, examples: ['SECRET'], example: 'SECRET' } }), {}],
  [
    "the form's own default and examples",
    object({ a: secret }, { default: { a: 'SECRET' }, examples: [{ a: 'SECRET' }] }),
    {},
  ],
  ['a constant', object({ a: { ...secret, const: 'SECRET' }, b: { writeOnly: true, enum: ['SECRET'] } }), {}],
  ['a choice of passwords', object({ a: { ...secret, oneOf: [{ const: 'SECRET' }, { enum: ['SECRET', 'b'] }] } }), {}],
  ['a default inside a secret', object({ a: object({ b: { default: 'SECRET' } }, { writeOnly: true }) }), {}],
  [
    'a default that is referred to',
    object({ a: { ...secret, $ref: '#/$defs/a' } }, { $defs: { a: { default: 'SECRET' } } }),
    {},
  ],
  ['a default in another allOf', { allOf: [object({ a: secret }), object({ a: { default: 'SECRET' } })] }, {}],
  ["a list's default", object({ a: { type: 'array', items: object({ b: secret }), default: [{ b: 'SECRET' }] } }), {}],
  ['an unused definition', object({}, { $defs: { a: { ...secret, default: 'SECRET' } } }), {}],
])('a password in %s is neither stored nor sent', async (_, schema, values) => {
  const { store, held } = mapStore();
  const vitrine = new Vitrine({ store });
  const form = RichContent.form(schema, { values: { user: 'ann', ...values } });
  vitrine.registerTool('login', {}, () => RichContent.dashboard([form, RichContent.json({ form })]));
  const client = await connect(vitrine);
  const result = await call(client, 'login');
  expect(JSON.stringify(form)).toMatch(LEAK);
  expect(JSON.stringify(result._meta)).toContain('"user":');
  expect(JSON.stringify([result, [...held.values()], await allOf(client, handleOf(result))])).not.toMatch(LEAK);
});

test('all but the passwords stays as it was written', async () => {
  const properties = {
    host: { type: 'string', default: 'localhost', examples: ['db'] },
    role: { enum: ['reader', 'writer'], writeOnly: true },
    notify: { type: 'boolean', default: true, writeOnly: true },
    login: object({ kind: { const: 'basic' } }, { writeOnly: true }),
    pass: { ...secret, minLength: 8, default: '' },
  };
  const vitrine = new Vitrine();
  const form = (pass) => RichContent.form(object(properties), { values: { user: 'ann', pass } });
  vitrine.registerTool('login', {}, () => form('SECRET'));
  expect((await callTool(vitrine, 'login')).content).toEqual(form('(hidden)'));
});

test('a schema whose references combine in too many ways loses all its defaults', async () => {
  // The schemas that apply at a path tell which of its last 30 steps were `a`.
  const to = (index) => ({ $ref: `#/$defs/${index}` });
  const $defs = { 30: { ...secret, default: 'SECRET' } };
  for (let index = 0; index < 30; index++) $defs[index] = { properties: { a: to(index + 1), b: to(index + 1) } };
  const properties = { a: { allOf: [{ $ref: '#' }, to(0)] }, b: { $ref: '#' }, host: { default: 'localhost' } };
  const vitrine = new Vitrine();
  vitrine.registerTool('login', {}, () => RichContent.form({ properties, $defs }));
  expect(JSON.stringify((await callTool(vitrine, 'login')).content)).not.toMatch(/SECRET|localhost/);
});

const LOGIN = { kind: 'form', schema: object({ pass: secret }), values: { user: 'ann', pass: 'SECRET' } };

test('a result that was stored with a password opens without it', async () => {
  const { store, held } = mapStore();
  const handle = 'a'.repeat(32);
  const original = JSON.stringify({ result: JSON.stringify({ success: true, __rich__: LOGIN }) });
  const content = { kind: 'dashboard', components: [LOGIN] };
  held.set(handle, { format: 2, owner: null, expiresAt: Date.now() + 60_000, bytes: 1, content, original });
  const vitrine = new Vitrine({ store });
  vitrine.registerTool('login', {}, () => {});
  const client = await connect(vitrine);
  const told = [...(await allOf(client, handle)), await originalOf(client, handle)].map((each) => JSON.stringify(each));
  expect(told).toEqual(told.map(() => expect.stringContaining('(hidden)')));
  expect(told.join()).not.toMatch(LEAK);
});

test('the proxy neither stores nor sends a password, in the form or in the original', async () => {
  const folder = await scratchFolder();
  const client = await clientOf(await proxied(PLAIN, '--store', folder));
  const skill = { success: true, context: { __rich__: LOGIN } };
  const given = { ...inBlocks(JSON.stringify(skill)), structuredContent: skill };
  const result = await call(client, 'give', { result: given });
  const original = await originalOf(client, handleOf(result));
  expect(JSON.parse(original).context.__rich__.values).toEqual({ user: 'ann', pass: '(hidden)' });
  const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(files.join()).toContain('ann');
  expect(JSON.stringify([result, files])).not.toMatch(LEAK);
});

test("a password is not in a skill's structured content, nor in a context that passes through", async () => {
  const vitrine = new Vitrine();
  vitrine.registerTool('typed', { outputSchema: z.looseObject({}) }, () => skillSuccess('m', { next: LOGIN }));
  vitrine.registerTool('mixed', {}, () => ({ ...skillSuccess('m', { __rich__: LOGIN }), ...inBlocks('m') }));
  const client = await connect(vitrine);
  const values = { user: 'ann', pass: '(hidden)' };
  expect((await call(client, 'typed')).structuredContent.next.values).toEqual(values);
  expect((await call(client, 'mixed')).context.__rich__.values).toEqual(values);
});

test('a password that is not shown is sent only once the person has typed or cleared it', async () => {
  const schema = object({
    user: { type: 'string' },
    word: secret,
    token: { ...secret, type: ['string', 'null'] },
    pin: { ...secret, default: 'SECRET' },
    keys: { type: 'object', writeOnly: true },
    hosts: { type: 'array', items: object({ user: { type: 'string' }, key: { ...secret, minLength: 1 } }) },
  });
  const values = { user: 'ann', word: 'SECRET', token: 'SECRET', keys: { a: 'SECRET' } };
  const hosts = [{ user: 'bo', key: 'SECRET' }];
  const { field, button, submit, sees } = await openForm(schema, { values: { ...values, hosts } });
  const rest = { user: 'ann', hosts: [{ user: 'bo' }] };
  expect(await field('Word').inputValue()).toBe('');
  await sees('It has a value that is not shown. Left empty, this is its default.');
  await field('Word').fill('x');
  await field('Word').fill('');
  await button('Clear Token').click();
  await button('Keep Token').click();
  expect(await submit()).toEqual(rest);
  await button('Clear Word').click();
  await button('Clear Token').click();
  await field('Pin').fill('new');
  expect(await submit()).toEqual({ ...rest, word: '', token: null, pin: 'new' });
});

test('a password that the tool needs, or would replace by a default, must be entered again', async () => {
  const properties = {
    word: secret,
    token: { ...secret, type: ['string', 'null'] },
    pin: { ...secret, default: '' },
    locked: { ...secret, readOnly: true },
    map: { type: 'object', additionalProperties: secret },
  };
  const values = { word: 'SECRET', token: 'SECRET', pin: 'SECRET', locked: 'SECRET', map: { a: 'SECRET' } };
  const schema = { type: 'object', properties, required: ['word', 'token', 'locked'] };
  const { field, button, submit, marks, calls } = await openForm(schema, { values });
  await button('Submit').click();
  await expect.poll(marks).toEqual(Array(5).fill(expect.stringContaining('Enter it again')));
  expect(calls).toEqual([]);
  for (const label of ['Word', 'Token', 'Pin', 'Locked']) await field(label).fill('new');
  await field('Map').fill('{"a":"new"}');
  expect(await submit()).toEqual({ word: 'new', token: 'new', pin: 'new', locked: 'new', map: { a: 'new' } });
});

test('a password goes to the submit tool, and not to the chat', async () => {
  const options = { values: { user: 'ann' } };
  const schema = object({ user: { type: 'string' }, pass: secret });
  const forms = [
    RichContent.form(schema, { ...options, submitLabel: 'Chat' }),
    RichContent.form(schema, { ...options, submitLabel: 'Tool', submitTool: 'save' }),
  ];
  const save = ({ pass }) => skillSuccess(`Got ${pass}`);
  const { view, button, told, sees } = await openView(() => RichContent.dashboard(forms), { tools: { save } });
  for (const index of [0, 1]) await view.getByLabel('Pass').nth(index).fill('SECRET');
  await button('Chat').click();
  await told('Chat message').toBe('Form submitted:\n{\n  "user": "ann",\n  "pass": "(hidden)"\n}');
  await button('Tool').click();
  await sees('Got SECRET');
});

test('a password is not told from a form that is among the facts, or whose values are text', async () => {
  const form = RichContent.form(object({ pass: secret }), { values: { user: 'ann', pass: 'SECRET' } });
  const vitrine = new Vitrine({ onError: () => {} });
  const __rich__ = { ...form.toDict(), values: '{"pass":"SECRET"}' };
  vitrine.registerTool('batch', {}, () => skillSuccess('m', { steps: [{ form }], __rich__ }));
  vitrine.registerTool('slip', {}, () => skillSuccess('m', form));
  const client = await connect(vitrine);
  expect(textOf(await call(client, 'slip'))).toContain('"pass":"(hidden)"');
  const told = textOf(await call(client, 'batch'));
  expect(told).toMatch(/"values":{"user":"ann","pass":"\(hidden\)"}.*expected an object, got a string/s);
  expect(told).not.toContain('SECRET');
});

test('a password that the tool trims or recases is still hidden in its answer', async () => {
  const reply = (_, { word }) => skillSuccess(`Saved [${word.trim()}] as [${word.trim().toLowerCase()}]`);
  const { field, submit, told } = await openForm(object({ word: secret }), { reply });
  await field('Word').fill(' Correct Horse ');
  await submit();
  await told('Model context').toContain('Saved [(hidden)] as [(hidden)]');
});
