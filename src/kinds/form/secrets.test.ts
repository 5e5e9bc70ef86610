import { RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { openView } from '../../../test/support/browser.ts';
import { call, connect, handleOf, read, textOf } from '../../../test/support/connect.ts';
import { viewUri } from '../../protocol/view-protocol.ts';
import { openForm } from './testing/open-form.suite.ts';

const secret = { type: 'string', format: 'password' };
const object = (properties, more) => ({ type: 'object', properties: { user: {}, ...properties }, ...more });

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
])('a password in %s reaches the view and not the model', async (_, schema, values) => {
  const vitrine = new Vitrine({ resourceTools: true });
  const form = RichContent.form(schema, { values: { user: 'ann', ...values } });
  vitrine.registerTool('login', {}, () => RichContent.dashboard([form]));
  const client = await connect(vitrine);
  const result = await call(client, 'login');
  const handle = handleOf(result);
  const rows = textOf(await call(client, 'vitrine_read_result', { handle, part: '0' }));
  expect([textOf(result), rows]).toEqual(Array(2).fill(expect.stringContaining('(hidden)')));
  expect(rows).toContain('ann');
  const told = [
    result.content,
    rows,
    await read(client, `vitrine://results/${handle}?part=0`),
    await call(client, 'vitrine_read_resource', { uri: viewUri({ handle, ask: 'all' }) }),
  ];
  expect(JSON.stringify(told)).not.toContain('SECRET');
  expect(textOf(await call(client, 'vitrine_read_result', { handle, part: '0', search: 'SECR' }))).toMatch(/^No rows/);
  expect(JSON.stringify(result._meta)).toContain('SECRET');
});

test('a password goes to the submit tool, and not to the chat', async () => {
  const options = { values: { user: 'ann', pass: 'SECRET' } };
  const schema = object({ user: { type: 'string' }, pass: secret });
  const forms = [
    RichContent.form(schema, { ...options, submitLabel: 'Chat' }),
    RichContent.form(schema, { ...options, submitLabel: 'Tool', submitTool: 'save' }),
  ];
  const save = ({ pass }) => skillSuccess(`Got ${pass}`);
  const { button, told, sees } = await openView(() => RichContent.dashboard(forms), { tools: { save } });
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
  const { submit, told } = await openForm(object({ word: secret }), { values: { word: ' Correct Horse ' }, reply });
  await submit();
  await told('Model context').toContain('Saved [(hidden)] as [(hidden)]');
});
