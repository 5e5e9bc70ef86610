// biome-ignore-all lint/suspicious/noThenProperty: it is a keyword of JSON Schema.
// What a form sends and refuses, worked out without a browser.
import { Validator } from '@cfworker/json-schema';
import { type } from 'arktype';
import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { filler } from './testing/filler.suite.ts';
import { accepts } from './view/check/faults.ts';

afterEach(() => vi.unstubAllEnvs());

function typed(schema, text, given) {
  const whole = schema._zod ? z.object({ a: schema }) : { properties: { a: schema } };
  const form = filler(whole, { values: { a: given } });
  if (text !== undefined) form.type('a', text);
  return form;
}
const outcome = (form, lenient) => form.problems(lenient).a ?? form.args();

test.each([
  ['an optional email', z.email().optional(), 'a@example.org', {}],
  ['an optional URL', z.url().optional(), 'https://example.org', {}],
  ['an optional date', z.iso.date().optional(), '2026-01-02', {}],
  ['an optional text', z.string().optional(), 'a', { a: '' }],
  ['a refined text', z.string().refine(Boolean).optional(), 'a', {}],
  ['a text with a default', z.string().default('a'), undefined, { a: '' }],
  ['a nullable number with a default', z.number().nullable().default(1), undefined, { a: null }],
  ['a number with a default', z.number().default(1), undefined, 'Required. Left empty, it would get its default.'],
  ['an email with a default', z.email().default('a@example.org'), undefined, expect.stringContaining('default')],
  [
    'a JSON field with a default',
    z.record(z.string(), z.int()).default({}),
    undefined,
    expect.stringContaining('default'),
  ],
])('clearing %s', (_, schema, given, expected) => {
  expect(outcome(typed(schema, '', given))).toEqual(expected);
});

test.each([
  [z.number(), '1234567890123456789', '1234567890123456789 has too many digits to be sent exactly.'],
  [z.number(), '1e-400', '1e-400 has too many digits to be sent exactly.'],
  [z.number(), '0010.50e1', { a: 105 }],
  [z.number(), ' −0,125 ', { a: -0.125 }],
  [z.number(), '１２．５', { a: 12.5 }],
  ...['1/2', '2k', '0x10', '1.234,56', '1 500', '10²'].map((text) => [
    z.number(),
    text,
    expect.stringContaining('Enter a number'),
  ]),
  [z.unknown(), '{"id": 9007199254740993}', '9007199254740993 has too many digits to be sent exactly.'],
  [z.unknown(), '["9007199254740993", 0.1]', { a: ['9007199254740993', 0.1] }],
  [z.record(z.string(), z.int()), '{"k": "1"}', 'k: Must be a whole number.'],
  [z.string().startsWith('sk-'), 'x', 'Must start with "sk-".'],
  [z.string().endsWith('.png').includes('v'), 'a.png', 'Must contain "v".'],
  [z.string().regex(/^[a-z]{3}$/i), 'US', 'Use 3 characters from: a to z'],
  [z.string().regex(/^\d{4,6}$/), '1', 'Use 4 to 6 digits.'],
  [z.string().regex(/^(a|b)+c$/), 'x', 'This is not in the expected format.'],
  [z.string().regex(/^(a|b)+c$/, 'End with c'), 'x', 'End with c'],
  [z.iso.time({ precision: 0 }), '9', 'Enter a time, such as 14:30:00.'],
  [z.email(), 'a@example.org ', 'Remove the space at the start or end.'],
  [z.string().trim().email(), 'nope', 'Enter a valid email.'],
  [z.union([z.email(), z.string().max(3)]), 'abc', { a: 'abc' }],
  [{ type: 'string', pattern: '^\\w+$' }, 'Köln', { a: 'Köln' }],
  [{ type: 'string', format: 'time' }, '14:30', { a: '14:30:00' }],
])('typing %#: $1', (schema, text, expected) => {
  expect(outcome(typed(schema, text))).toEqual(expected);
});

test('a pattern that may have lost its flags is left to the tool, if there is one', () => {
  const form = typed({ type: 'string', pattern: '^[a-z]{3}$' }, 'USD');
  expect([outcome(form, true), outcome(form, false)]).toEqual([{ a: 'USD' }, 'Use 3 characters from: a to z']);
});

test('line breaks stay as they were prefilled', () => {
  expect(typed(z.string(), undefined, 'a\rb\r\n').args()).toEqual({ a: 'a\rb\r\n' });
  expect(typed(z.string(), 'a\nb\nc', 'a\r\nb').args()).toEqual({ a: 'a\r\nb\r\nc' });
});

describe('times', () => {
  const instant = { type: 'string', format: 'date-time' };

  test.each([
    ['Europe/Berlin', '2026-03-29T02:30', 'There is no such time here: the clocks skip it.'],
    ['America/New_York', '2026-03-29T02:30', { a: '2026-03-29T06:30:00Z' }],
    ['Asia/Kathmandu', '2026-01-01T00:00:07', { a: '2025-12-31T18:15:07Z' }],
    ['Europe/Berlin', '1850-01-01T12:00', { a: '1850-01-01T11:06:32Z' }],
    ['UTC', '20266-01-01T00:00', 'The year must have four digits.'],
  ])('in %s, picking %s', (zone, text, expected) => {
    vi.stubEnv('TZ', zone);
    expect(outcome(typed(z.iso.datetime({ precision: 0 }), text))).toEqual(expected);
  });

  test.each([
    ['2024-11-03T06:30:00Z', '2024-11-03T06:31:00Z'],
    ['2024-11-03T05:30:00Z', '2024-11-03T05:31:00Z'],
  ])('an edit within the repeated hour keeps the offset of %s', (given, a) => {
    vi.stubEnv('TZ', 'America/New_York');
    expect(outcome(typed(z.iso.datetime({ precision: 0 }), '2024-11-03T01:31', given))).toEqual({ a });
  });

  test.each([
    [instant, '2026-10-25T02:30:00+01:00', 'datetime-local', '2026-10-25T02:30'],
    [instant, '2026-01-02T03:04:05.250Z', 'datetime-local', '2026-01-02T04:04:05.25'],
    [instant, '2026-01-02T03:04:05', 'datetime-local', '2026-01-02T03:04:05'],
    [instant, '2026-01-02T03:04:05.123456Z', 'line', '2026-01-02T03:04:05.123456Z'],
    [{ type: 'string', format: 'time' }, '10:00:00+02:00', 'line', '10:00:00+02:00'],
    [z.iso.date(), '2026-02-30', 'line', '2026-02-30'],
  ])('a prefilled one is shown whole, and sent as it came: $1', (schema, given, box, text) => {
    vi.stubEnv('TZ', 'Europe/Berlin');
    const form = typed(schema, undefined, given);
    expect(form.at('a')).toMatchObject({ box, text, value: given });
  });
});

test('a raw shape is an object, with its references and optional keys', () => {
  const Node = z.object({
    name: z.string(),
    get next() {
      return Node.optional();
    },
  });
  const form = filler({ 'a/b': Node, size: z.int().default(2), note: z.string().optional(), count: type('number') });
  form.type(['a/b', 'name'], 'first');
  form.edit(['a/b', 'next'], { included: true });
  expect(form.problems()).toEqual({ 'a/b.next.name': 'Required.', count: 'Required.' });
  expect(() => RichContent.form({ a: z.string(), b: 'text' })).toThrow('Invalid form: "b" is not a schema');
});

test('a Zod schema that JSON Schema describes in full gets no hints', () => {
  const schema = z.object({ a: z.email(), b: z.int().default(1), c: z.string().regex(/a/).nullable() });
  expect(RichContent.form(schema).toDict().schema).toEqual({ ...z.toJSONSchema(schema, { io: 'input' }) });
});

test('a form of one value takes it from `value`, and a tuple may end early', () => {
  expect(filler(z.string(), { values: { value: 'a' } }).args()).toEqual({ value: 'a' });
  const form = filler(z.tuple([z.int().optional(), z.int().optional()]), { values: { value: [1] } });
  expect(form.args()).toEqual({ value: [1] });
  form.type('1', '2');
  form.type('0', '');
  expect(form.problems()).toEqual({ 0: 'Required.' });
});

test('the check agrees with a general validator on the keywords that Zod never writes', () => {
  const small = fc.nat(2);
  const key = fc.constantFrom('a', 'b');
  const { value, schema } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(null, true, 0, 1, 1.5, '', 'a'),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value')),
    ),
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.boolean(),
      fc.record({ type: fc.constantFrom('object', 'array', 'integer', 'string') }),
      fc.record({ const: tie('value') }),
      fc.record({ minProperties: small, maxItems: small, uniqueItems: fc.boolean(), exclusiveMinimum: small }),
      fc.record({ required: fc.array(key), dependentRequired: fc.dictionary(key, fc.array(key)) }),
      ...['not', 'contains', 'items', 'propertyNames'].map((name) => fc.record({ [name]: tie('schema') })),
      ...['allOf', 'anyOf', 'oneOf', 'prefixItems'].map((name) =>
        fc.record({ [name]: fc.tuple(tie('schema'), tie('schema')) }),
      ),
      ...['properties', 'patternProperties', 'dependentSchemas'].map((name) =>
        fc.record({ [name]: fc.dictionary(key, tie('schema')), additionalProperties: tie('schema') }),
      ),
      fc.record({ if: tie('schema'), then: tie('schema'), else: tie('schema') }),
    ),
  }));
  const agrees = fc.property(schema, value, (given, data) => {
    expect(accepts(data, given, {})).toBe(new Validator(structuredClone(given), '2020-12').validate(data).valid);
  });
  fc.assert(agrees, { seed: 1, numRuns: 3_000, endOnFailure: true });
});

test('a required map starts as an empty one', () => {
  expect(outcome(typed(z.record(z.string(), z.int())))).toEqual({ a: {} });
});

test('a union that is its own branch still shows its value', () => {
  const form = typed({ anyOf: [{ $ref: '#/properties/a' }, { type: 'string' }] }, undefined, 'text');
  expect([form.at('a').branch, outcome(form)]).toEqual([1, { a: 'text' }]);
});

describe('defaults inside a JSON field', () => {
  const user = z.object({ sudo: z.boolean().default(true), note: z.string().nullable().default(null) });
  const word = z.string().default('SECRET').meta({ format: 'password' });

  test.each([
    [user, { ann: {}, bob: { sudo: false } }, ['ann.sudo is true']],
    [z.array(user).nullable(), { ops: [{ sudo: true }, {}] }, ['ops.1.sudo is true']],
    [z.union([z.object({ id: z.int(), on: z.int().default(1) }), user]), { ann: {} }, ['ann.sudo is true']],
    [z.object({ size: z.string().transform(Number).default(7) }), { ann: {} }, ['ann.size is 7']],
    [z.object({ word }), { ann: {} }, ['ann.word is its default']],
  ])('are named: $2', (member, value, expected) => {
    const form = typed(z.record(z.string(), member), JSON.stringify(value));
    expect([form.at('a').defaults, outcome(form)]).toEqual([expected, { a: value }]);
  });
});

test('a prefilled value that is no longer an option is shown among the options, and refused', () => {
  const tier = z.enum(['free', 'pro']);
  const form = filler({ tier, past: z.array(tier) }, { values: { tier: 'gold', past: ['pro', 'gold'] } });
  const labels = ['free', 'pro', '"gold" (not listed)'];
  expect(['tier', 'past'].map((name) => form.at(name).options.map(({ label }) => label))).toEqual([labels, labels]);
  expect(form.problems()).toEqual({ tier: 'Must be one of free, pro.', past: 'Item 2: Must be one of free, pro.' });
  form.pick('tier', 'pro');
  form.pick('past', ['pro']);
  expect([form.problems(), form.args()]).toEqual([{}, { tier: 'pro', past: ['pro'] }]);
});
