import { fromJsonSchema } from '@modelcontextprotocol/server';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { z } from 'zod';
import pydantic from '../../../test/fixtures/pydantic-schema.json' with { type: 'json' };
import { call, connect, textOf } from '../../../test/support/connect.ts';
import { byPath, filler } from './testing/filler.suite.ts';
import { toolFaults } from './view/problems.ts';

const refused = (message) => z.string().refine(() => false, message);
const schema = z.object({
  name: refused('Taken, sorry: look at others'),
  'a.b c': z.string().regex(/^[A-Z]{3}$/),
  rows: z.array(z.object({ size: z.int().min(5) })),
  env: z.record(z.string(), refused('Unknown')),
  either: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('x'), note: refused('No') }),
    z.object({ kind: z.literal('y') }),
  ]),
  unseen: z.string(),
});
const values = {
  name: 'a',
  'a.b c': 'usd',
  rows: [{ size: 9 }, { size: 1 }],
  env: { k: 'v' },
  either: { kind: 'x', note: 'n' },
};

async function fromVitrine(route) {
  const vitrine = new Vitrine();
  vitrine.registerTool('save', { inputSchema: schema }, () => RichContent.markdown('Saved'));
  return textOf(await call(await connect(vitrine, { route }), 'save', values));
}

async function fromSdk1() {
  const before = (server) => server.registerTool('save', { inputSchema: schema }, () => ({ content: [] }));
  return textOf(await call(await connect(undefined, { route: 'v1 stdio', before }), 'save', values));
}

test.each([
  ['SDK 2', () => fromVitrine('stdio 2026')],
  ['SDK 1', fromSdk1],
  ['our tools on SDK 1', () => fromVitrine('v1 stdio')],
  ['a ZodError', () => schema.safeParse(values).error.message],
])('an error from %s marks its fields', async (_, errorText) => {
  const form = filler(schema.omit({ unseen: true }), { values }).form();
  const { marks, others } = toolFaults(await errorText(), form);
  expect(byPath(marks, form)).toEqual({
    name: 'Taken, sorry: look at others',
    'a.b c': 'Use 3 characters from: A to Z',
    'rows.1.size': 'Too small: expected number to be >=5',
    env: 'k: Unknown',
    'either.note': 'No',
  });
  expect(others).toEqual(['unseen: Invalid input: expected string, received undefined']);
});

test('an error from a tool with a JSON Schema marks its fields', async () => {
  const properties = {
    'a/b c': { type: 'string', pattern: '^[A-Z]{3}$' },
    rows: { type: 'array', items: { type: 'integer', minimum: 5 } },
  };
  const given = { 'a/b c': 'usd', rows: [9, 1] };
  const vitrine = new Vitrine();
  const inputSchema = fromJsonSchema({ type: 'object', properties, required: ['unseen'] });
  vitrine.registerTool('save', { inputSchema }, () => RichContent.markdown('Saved'));
  const form = filler({ type: 'object', properties }, { values: given }).form();
  const { marks, others } = toolFaults(textOf(await call(await connect(vitrine), 'save', given)), form);
  expect(byPath(marks, form)).toEqual({ 'a/b c': 'Use 3 characters from: A to Z', 'rows.1': 'Must be >= 5.' });
  expect(others).toEqual(["Must have required property 'unseen'."]);
});

test("Pydantic's error marks its fields", () => {
  // In the words of Pydantic 2.13, after the lead that Python's SDK gives it.
  const text = `Error executing tool save: 3 validation errors for Job
job_name
  String should match pattern '^sk-' [type=string_pattern_mismatch, input_value='x', input_type=str]
    For further information visit https://errors.pydantic.dev/2.13/v/string_pattern_mismatch
size.1
  Value error, Odd, sorry: try another [type=value_error, input_value=3, input_type=int]
    For further information visit https://errors.pydantic.dev/2.13/v/value_error
output.jpeg.quality
  Input should be less than or equal to 100 [type=less_than_equal, input_value=101, input_type=int]
    For further information visit https://errors.pydantic.dev/2.13/v/less_than_equal`;
  const form = filler(pydantic, { values: { output: { kind: 'jpeg' } } }).form();
  expect(byPath(toolFaults(text, form).marks, form)).toEqual({
    job_name: 'Must start with "sk-".',
    'size.1': 'Odd, sorry: try another',
    'output.quality': 'Input should be less than or equal to 100',
  });
});

test.each(['name: is locked', '[]', '[{"path": "a"}]', ''])('%j is no validation error', (text) => {
  expect(toolFaults(text, filler(schema).form())).toBeUndefined();
});
