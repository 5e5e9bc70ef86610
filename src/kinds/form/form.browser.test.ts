import { type } from 'arktype';
import { RichContent, skillError } from 'mcp-vitrine';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { z } from 'zod';
// As Pydantic 2 emitted it.
import pydantic from '../../../test/fixtures/pydantic-schema.json' with { type: 'json' };
import { openView } from '../../../test/support/browser.ts';
import { openForm } from './testing/open-form.suite.ts';

test('a Standard Schema is converted, or the error says how', () => {
  expect(RichContent.form(type({ n: 'number' })).toDict().schema.properties).toEqual({ n: { type: 'number' } });
  expect(() => RichContent.form(v.object({}))).toThrow('toStandardJsonSchema');
  expect(() => RichContent.form(z.object({ at: z.date() }))).toThrow('Invalid form: Date');
});

test('every sort of Zod field gives a value that Zod accepts', async () => {
  const schema = z.object({
    name: z.string(),
    notes: z.string().max(999),
    count: z.int().min(1).max(9),
    ratio: z.number(),
    on: z.boolean(),
    mode: z.enum(['a', 'b']),
    passes: z.array(z.enum(['x', 'y'])),
    day: z.iso.date(),
    at: z.iso.datetime(),
    tint: z.string().regex(/^#[0-9a-f]{6}$/),
    none: z.string().nullable(),
    skipped: z.object({ need: z.string(), has: z.int().default(1) }).optional(),
    tags: z.array(z.string()),
    either: z.union([z.string(), z.number()]),
    free: z.record(z.string(), z.number()),
  });
  const { view, field, button, submit } = await openForm(schema);
  const typed = {
    Name: 'é',
    Notes: 'a\nb',
    Count: '3',
    Ratio: '-0.5',
    Day: '2026-01-02',
    At: '2026-01-02T03:04',
    Tint: '#00ff00',
    Free: '{"k":1}',
  };
  for (const [label, text] of Object.entries(typed)) await field(label).fill(text);
  await field('Mode').selectOption('b');
  await field('y').check();
  for (const tag of ['first', 'second']) {
    await button('Add to Tags').click();
    await view
      .getByLabel(/^Tags \d/)
      .last()
      .fill(tag);
  }
  await button('Remove Tags 1').click();
  await field('Kind of Either').selectOption('number');
  await field('Either').fill('4');
  const sent = await submit();
  expect(sent).toEqual({
    name: 'é',
    notes: 'a\nb',
    count: 3,
    ratio: -0.5,
    on: false,
    mode: 'b',
    passes: ['y'],
    day: '2026-01-02',
    at: '2026-01-02T03:04:00.000Z',
    tint: '#00ff00',
    none: null,
    tags: ['second'],
    either: 4,
    free: { k: 1 },
  });
  expect(schema.safeParse(sent).error).toBeUndefined();
});

test("Pydantic's references, optionals, tuples, unions and recursion work", async () => {
  const { view, field, button, submit } = await openForm(pydantic, {
    values: { job_name: 'ab', due: '2026-05-06', output: { kind: 'jpeg' }, unknown: [1] },
  });
  expect(await field('Quality').inputValue()).toBe('90');
  await field('Kind of Output').selectOption('Png');
  await field('Seed').fill('');
  await field('Size 2').fill('360');
  await button('Add to Layers').click();
  await button('Add to Child').click();
  await field('Name').first().fill('outer');
  await field('Name').last().fill('inner');
  expect(await view.locator('.field-json').count()).toBe(1);
  expect(await submit()).toEqual({
    job_name: 'ab',
    engine: 'cycles',
    fallback: null,
    seed: null,
    due: '2026-05-06',
    size: [640, 360],
    output: { kind: 'png', depth: 8 },
    layers: [{ name: 'outer', child: { name: 'inner', child: null } }],
    env: {},
    unknown: [1],
  });
});

test('errors sit beside their fields, and nothing is sent until they are gone', async () => {
  const schema = z.object({
    name: z.string(),
    inner: z.object({ n: z.int().max(5) }),
    mail: z.email(),
    free: z.unknown(),
  });
  const { field, button, press, calls, sees, marks } = await openForm(schema);
  await field('N').fill('9');
  await field('Mail').fill('nope');
  await field('Free').fill('{');
  await button('Submit').click();
  await sees('4 fields need a change.');
  expect(await marks()).toEqual([
    'Required.',
    'Must be at most 5.',
    'Enter a valid email.',
    expect.stringContaining('not JSON'),
  ]);
  expect([await field('Name').evaluate((input) => input === document.activeElement), calls]).toEqual([true, []]);
  for (const [label, text] of Object.entries({ Free: '1', Name: 'a', N: '5', Mail: 'a@example.org' }))
    await field(label).fill(text);
  await press('Enter');
  await sees('Saved');
});

test('what cannot be drawn is a JSON field, and is never dropped', async () => {
  const schema = JSON.parse(
    '{"properties":{"__proto__":{"type":"string"},"far":{"$ref":"https://example.org/s"},"loop":{"$ref":"#/properties/loop"},"odd":{"type":"number"}}}',
  );
  const { view, button, told } = await openView(() =>
    RichContent.form(schema, { title: 'T', values: JSON.parse('{"__proto__":"p","far":[1],"odd":"text"}') }),
  );
  expect(await view.locator('.field-json').count()).toBe(3);
  await view.getByLabel('Odd').fill('2');
  await button('Submit').click();
  await told('Chat message').toSatisfy(
    (text) => text?.replace(/\s/g, '') === 'Form"T"submitted:{"__proto__":"p","far":[1],"odd":2}',
  );
});

test('it cannot be submitted twice, and keeps its input after a failure', async () => {
  let finish = () => {};
  const reply = (attempt) =>
    attempt === 1
      ? new Promise((resolve) => (finish = () => resolve(skillError('Busy', 'EBUSY'))))
      : RichContent.markdown('Saved');
  const { field, button, calls, sees, submit } = await openForm(z.object({ name: z.string() }), { reply });
  await field('Name').fill('kept');
  await button('Submit').dblclick();
  await expect.poll(() => calls.length).toBe(1);
  finish();
  await sees('EBUSY');
  await submit();
  await button('Submit').click({ force: true });
  await field('Name').fill('changed');
  await submit();
  expect(calls.map(({ name }) => name)).toEqual(['kept', 'kept', 'changed']);
});

test('where the view cannot write to the chat, the values can be copied', async () => {
  const { view, button } = await openView(() => RichContent.form({ type: 'string', default: 'hello' }), {
    host: 'minimal',
  });
  await button('Submit').click();
  expect(await view.getByLabel('Paste this').inputValue()).toContain('"value": "hello"');
});
