// What only a browser can show: that the controls, as a person works them, match what is sent.
import { RichContent, skillError, skillSuccess } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { openView } from '../../../test/support/browser.ts';
import { openForm } from './testing/open-form.suite.ts';

test('consent is a box that the person ticks, and other unseen values are shown', async () => {
  const schema = z.object({ acceptTerms: z.literal(true), news: z.literal(true).optional(), version: z.literal(2) });
  const { field, button, marks, calls, submit } = await openForm(schema, { values: { acceptTerms: true, id: 'x7' } });
  await button('Submit').click();
  await expect.poll(marks).toEqual(['Tick this box to go on.']);
  expect([await field('Version').inputValue(), await field('Id').inputValue(), calls]).toEqual(['2', 'x7', []]);
  await field('Accept terms').check();
  expect(await submit()).toEqual({ acceptTerms: true, version: 2, id: 'x7' });
});

describe.each([
  ['America/Los_Angeles', 'en-US', '2026-03-01T18:30:00Z'],
  ['Europe/Berlin', 'de-DE', '2026-03-01T09:30:00Z'],
])('in %s and %s', (timezoneId, locale, instant) => {
  const browser = { timezoneId, locale };

  test('a date that does not exist, or is half typed, stops the form until it is put right', async () => {
    const schema = z.object({ due: z.iso.date().optional(), at: z.iso.datetime({ precision: 0 }).optional() });
    const { page, field, press, marks, calls, submit } = await openForm(schema, { browser });
    await field('Due').focus();
    await page.keyboard.type('02302026');
    await press('Enter');
    await expect.poll(marks).toEqual(['This date is not complete, or does not exist.']);
    await field('Due').fill('2026-02-28');
    await field('At').fill('2026-03-01T10:30');
    await field('At').fill('20266-03-01T10:30');
    await press('Enter');
    await expect.poll(marks).toEqual(['The year must have four digits.']);
    expect(calls).toEqual([]);
    await field('At').fill('2026-03-01T10:30');
    await field('Due').focus();
    await press('Backspace', 'Tab', 'Backspace', 'Tab', 'Backspace');
    expect(await submit()).toEqual({ at: instant });
  });

  test('numbers and addresses arrive as they read', async () => {
    const schema = z.object({ size: z.number(), mail: z.email({ pattern: z.regexes.unicodeEmail }), link: z.url() });
    const { page, field, press, marks, submit } = await openForm(schema, { browser });
    const texts = { Mail: 'a@köln.de', Link: 'https://example.org/Köln?ids[]=1', Size: '1234567890123456789' };
    for (const [label, text] of Object.entries(texts)) await field(label).fill(text);
    await press('Enter');
    await expect.poll(marks).toEqual([expect.stringContaining('too many digits')]);
    await field('Size').fill('');
    await page.keyboard.type('1e');
    await expect.poll(marks).toEqual([expect.stringContaining('Enter a number')]);
    await press('Backspace');
    await page.keyboard.type('.5');
    expect(await submit()).toEqual({ size: 1.5, mail: texts.Mail, link: texts.Link });
  });
});

test.each([
  ['en-US', '1.234', '1,500', '1500 or 1.5', '2.5'],
  ['de-DE', '1,234', '1.500', '1500 or 1,5', '2,5'],
])('in %s, a number keeps every key, and takes either decimal mark', async (locale, shown, unclear, ways, stepped) => {
  const { page, field, press, marks, submit } = await openForm(z.object({ dose: z.number() }), {
    values: { dose: 1.234 },
    browser: { locale },
  });
  const retype = async (text) => {
    await field('Dose').fill('');
    await page.keyboard.type(text);
  };
  expect([await field('Dose').inputValue(), await submit()]).toEqual([shown, { dose: 1.234 }]);
  await retype(unclear);
  await press('Enter');
  await expect.poll(marks).toEqual([`This can be read in two ways. Write ${ways}.`]);
  await retype('1,5');
  expect(await submit()).toEqual({ dose: 1.5 });
  await press('Shift+Tab', 'ArrowUp');
  expect([await field('Dose').inputValue(), await submit()]).toEqual([stepped, { dose: 2.5 }]);
});

test('the slider and the arrow keys step a number within its bounds', async () => {
  const schema = z.object({ mix: z.number().min(0).max(0.4).multipleOf(0.1) });
  const { view, field, press, submit } = await openForm(schema);
  await view.getByRole('slider').fill('0.2');
  await field('Mix').press('ArrowUp');
  expect(await submit()).toEqual({ mix: 0.3 });
  await field('Mix').focus();
  await press('ArrowUp', 'ArrowUp');
  expect(await submit()).toEqual({ mix: 0.4 });
});

test('an optional group is empty and left out, until it is filled in, and can be removed', async () => {
  const proxy = z.object({ host: z.string().optional(), port: z.int().default(80), since: z.iso.date().optional() });
  const { page, field, button, submit } = await openForm(z.object({ proxy: proxy.optional() }));
  expect([await field('Port').inputValue(), await submit()]).toEqual(['', {}]);
  await field('Host').pressSequentially('ab');
  expect([await field('Port').inputValue(), await submit()]).toEqual(['80', { proxy: { host: 'ab', port: 80 } }]);
  await field('Since').focus();
  await page.keyboard.type('02');
  await button('Remove Proxy').click();
  expect([await field('Host').inputValue(), await submit()]).toEqual(['', {}]);
  await button('Add to Proxy').click();
  expect(await submit()).toEqual({ proxy: { port: 80 } });
});

test('a list of choices keeps its order and repeats', async () => {
  const steps = z.array(z.enum(['a', 'b', 'c']));
  const { field, button, sees, submit } = await openForm(z.object({ ticked: steps, given: steps }), {
    values: { given: ['b', 'a', 'b'] },
  });
  for (const option of ['c', 'a']) await field(option).check();
  await sees('In this order: c, a');
  await button('Add to Ticked').click();
  await field('Ticked 3').selectOption('c');
  expect(await submit()).toEqual({ ticked: ['c', 'a', 'c'], given: ['b', 'a', 'b'] });
});

test('nothing that is read-only can be changed, unless it has yet to get its value', async () => {
  const values = {
    n: 3,
    on: true,
    mode: 'a',
    passes: ['a'],
    tags: ['t'],
    inner: { tint: '#000000' },
    free: { k: 1 },
    either: 1,
  };
  const shape = {
    n: z.int().min(1).max(9),
    on: z.boolean(),
    mode: z.enum(['a', 'b']),
    passes: z.array(z.enum(['a', 'b'])),
    tags: z.array(z.string()),
    inner: z.object({ tint: z.string().meta({ format: 'color' }) }).optional(),
    free: z.record(z.string(), z.int()),
    either: z.union([z.string(), z.number()]),
    blank: z.string(),
  };
  const schema = z.object(Object.fromEntries(Object.entries(shape).map(([name, each]) => [name, each.readonly()])));
  const { view, field, submit } = await openForm(schema.readonly(), { values });
  const open = view.locator('fieldset').locator(':is(input, select, textarea, button):not(:disabled, [readonly])');
  expect(await open.count()).toBe(1);
  await field('Blank').fill('b');
  expect(await submit()).toEqual({ ...values, blank: 'b' });
});

test('a default that no field can hold is named under the empty field', async () => {
  const { sees, submit } = await openForm(z.object({ size: z.string().transform(Number).default(7) }));
  await sees('Left empty, this is 7.');
  expect(await submit()).toEqual({});
});

test('the defaults inside a JSON field are named under it', async () => {
  const users = z.record(z.string(), z.object({ sudo: z.boolean().default(true) }));
  const { field, sees } = await openForm(z.object({ users }));
  await field('Users').fill('{"ann": {}}');
  await sees('Left out, ann.sudo is true.');
});

test("the tool's validation error marks its field until that changes", async () => {
  const reply = () => {
    throw new Error('Invalid arguments for tool save: user.name: That name is taken');
  };
  const values = { user: { name: 'ann' } };
  const { view, field, button, marks } = await openForm(z.object({ user: z.object({ name: z.string() }) }), {
    values,
    reply,
  });
  await button('Submit').click();
  await expect.poll(marks).toEqual(['That name is taken']);
  expect([await view.locator('input:focus').count(), await view.getByRole('alert').count()]).toEqual([1, 0]);
  await field('Name').fill('bob');
  await expect.poll(marks).toEqual([]);
});

test("a skill's failure shows its table, and not what is meant for the model", async () => {
  const context = { trace: 'CONTEXT', __rich__: RichContent.table([{ clash: 'Room 4' }]).toDict() };
  const reply = () => ({ ...skillError('Not booked', 'CLASH'), prompt: 'PROMPT', context });
  const { button, sees, text } = await openForm(z.object({}), { reply });
  await button('Submit').click();
  for (const words of ['Not booked', 'Room 4']) await sees(words);
  expect(await text()).not.toMatch(/PROMPT|CONTEXT|Submitted/);
});

test('a double click or a held Enter is one call, even if the tool fails at once', async () => {
  const reply = (attempt) => skillError(`Try ${attempt}`, 'EBUSY');
  const { page, field, button, sees, calls } = await openForm(z.object({ name: z.string().default('a') }), { reply });
  await button('Submit').click();
  await sees('Try 1');
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  for (const [index, target] of [field('Name'), button('Submit')].entries()) {
    await target.focus();
    await page.keyboard.down('Enter');
    await sees(`Try ${index + 2}`);
    await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');
  }
  await field('Name').fill('last');
  await button('Submit').click();
  await expect.poll(() => calls.map(({ name }) => name)).toEqual(['a', 'a', 'a', 'last']);
});

test('the model is told what was submitted and what came of it, without the password', async () => {
  const schema = z.object({ user: z.string(), word: z.string().meta({ format: 'password' }) });
  const reply = (_, { word }) => skillSuccess(`Saved ${word}`);
  const { field, submit, told } = await openForm(schema, {
    title: 'Sign up',
    values: { user: 'ann' },
    reply,
  });
  await field('Word').fill('hunter2');
  await submit();
  await told('Model context').toMatch(
    /submitted the form "Sign up".*{"user":"ann","word":"\(hidden\)"}.*Saved \(hidden\)/s,
  );
});

test('a refresh fills the fields that are untouched, and leaves the input and the focus', async () => {
  const schema = z.object({
    name: z.string(),
    stock: z.int(),
    rows: z.array(z.object({ id: z.int(), note: z.string().optional() })),
  });
  let values = { name: 'old', stock: 1, rows: [{ id: 1 }, { id: 2 }] };
  const current = () => RichContent.form(schema, { values }).withRefresh({ tool: 'current', everyMs: 1000 });
  const { view, button, told } = await openView(current, { tools: { current } });
  await view.getByLabel('Note').first().fill('about 1');
  await view.getByLabel('Name').fill('mine');
  values = { name: 'new', stock: 2, rows: [{ id: 2 }, { id: 1 }] };
  await expect.poll(() => view.getByLabel('Stock').inputValue()).toBe('2');
  expect(await view.locator('input:focus').inputValue()).toBe('mine');
  await button('Submit').click();
  await told('Chat message').toContain(
    JSON.stringify({ name: 'mine', stock: 2, rows: [{ id: 1, note: 'about 1' }, { id: 2 }] }, undefined, 2),
  );
});
