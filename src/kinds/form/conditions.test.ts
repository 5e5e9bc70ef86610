// biome-ignore-all lint/suspicious/noThenProperty: it is a keyword of JSON Schema.
import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { summarize } from '../../../test/support/content.ts';
import { filler } from './testing/filler.suite.ts';

describe('fields that depend on others', () => {
  const text = { type: 'string' };
  const when = (name, value, then, otherwise) => ({
    if: { properties: { [name]: { const: value } }, required: [name] },
    then,
    else: otherwise,
  });
  const needs = (name, schema = text) => ({ properties: { [name]: schema }, required: [name] });
  const names = (form) => form.form().children.map(({ slot }) => slot.name);

  test('come and go with if, then and else, in a chain, and keep their input', () => {
    const allOf = [when('country', 'US', needs('state'), needs('postcode')), when('state', 'CA', needs('permit'))];
    const form = filler({ properties: { country: text }, allOf }, { values: { postcode: 'N1' } });
    form.type('country', 'US');
    expect(form.problems()).toEqual({ state: 'Required.' });
    form.type('state', 'CA');
    form.type('permit', 'p');
    form.type('country', 'GB');
    expect(form.args()).toEqual({ country: 'GB', postcode: 'N1' });
    form.type('country', 'US');
    expect(form.args()).toEqual({ country: 'US', state: 'CA', permit: 'p' });
  });

  test.each([
    { dependentSchemas: { card: needs('address') } },
    { dependencies: { card: needs('address') } },
    {
      dependencies: {
        card: { oneOf: [needs('card', { const: '0' }), { allOf: [needs('card', { const: '1' }), needs('address')] }] },
      },
    },
    { dependencies: { card: ['address'] } },
    { dependentRequired: { card: ['address'] } },
  ])('appear with %j', (dependence) => {
    const form = filler({ properties: { card: text }, ...dependence });
    expect(names(form)).toEqual(['card']);
    form.type('card', '1');
    expect([names(form), form.at('card').control, form.problems()]).toEqual([
      ['card', 'address'],
      'box',
      { address: 'Required.' },
    ]);
  });

  test('may be narrowed, or taken away', () => {
    const rule = when('a', 'x', { properties: { b: { enum: ['p', 'q'] }, c: false } });
    const form = filler({ properties: { a: text, b: text, c: text }, ...rule }, { values: { a: 'x', c: 'gone' } });
    expect([form.at('b').control, form.args()]).toEqual(['menu', { a: 'x' }]);
  });

  test('may be one of two', () => {
    const form = filler({
      properties: { email: text, phone: text },
      anyOf: [{ required: ['email'] }, { required: ['phone'] }],
    });
    expect(form.problems()).toEqual({ '': 'Fill in Email or Phone.' });
  });

  test('are told to the model', async () => {
    const content = RichContent.form({ properties: { a: text }, ...when('a', 'x', needs('b')) });
    expect(await summarize(content, 500)).toContain('- b: string, depending on other fields');
  });
});
