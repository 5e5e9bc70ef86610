import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type } from 'arktype';
import {
  attachRichContent,
  RichContent,
  skillSuccess,
  skillSuccessWithChart,
  skillSuccessWithImage,
  skillSuccessWithTable,
  Vitrine,
} from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { call, connect, handleOf, read, textOf } from '../../test/support/connect.ts';
import { scratchFolder } from '../../test/support/scratch.ts';

/** Calls a tool that runs `make`. The client has listed it, so it checks the result against any output schema. */
async function deliver(make, { route, outputSchema, ...options } = {}) {
  const reported = [];
  const vitrine = new Vitrine({ onError: (error) => reported.push(error.message), ...options });
  vitrine.registerTool('subject', { outputSchema }, make);
  const client = await connect(vitrine, { route });
  await client.listTools();
  const result = await call(client, 'subject');
  const more = async (args) => textOf(await call(client, 'vitrine_read_result', { handle: handleOf(result), ...args }));
  return { result, text: textOf(result), failed: result.isError === true, reported, client, more };
}

const note = { kind: 'markdown', text: 'Note' };

describe.each(['stdio 2026', 'http 2025 stateless', 'v1 stdio'])('over %s', (route) => {
  test.each([
    [{ success: true, status: 'idle', queued: 0 }, 'Context: {"status":"idle","queued":0}'],
    [{ success: true, message: 'm', b: null, context: { a: 1 } }, 'm\nContext: {"a":1,"b":null}'],
    [{ success: true, a: 2, b: [1], context: { a: 1, b: [1] } }, 'Context: {"a":1,"b":[1],"a (top level)":2}'],
    [{ success: true, task: { taskId: '7' } }, 'Context: {"task":{"taskId":"7"}}'],
    [{ success: false, error: 'e', task: 'bake' }, 'Error: e\nContext: {"task":"bake"}'],
    [{ success: true, content: 'print(1)' }, 'Context: {"content":"print(1)"}'],
    [{ success: false, message: 'm', content: [] }, 'm\nContext: {"content":[]}'],
    [{ success: true, content: null, structuredContent: null }, 'Context: {"content":null,"structuredContent":null}'],
    [{ success: true, content: [{ type: 'MESH' }] }, 'Context: {"content":[{"type":"MESH"}]}'],
    [{ success: true, resultType: 'matrix' }, 'Context: {"resultType":"matrix"}'],
    [{ success: false, isError: true, message: 'm' }, 'm'],
    [{ success: true, message: 3, error: false, context: ['a'] }, '3\nContext: {"context":["a"]}'],
    [{ success: true }, 'The tool succeeded.'],
    [{ success: false, message: '' }, 'The tool failed and gave no reason.'],
  ])('%j is a skill', async (skill, text) => {
    expect(await deliver(() => skill, { route })).toMatchObject({ text, failed: !skill.success, reported: [] });
  });

  test.each([
    [{ success: true, content: [{ type: 'text', text: 'as is' }] }, false],
    [{ success: false, content: [{ type: 'text', text: 'as is' }] }, true],
    [{ content: [{ type: 'text', text: 'as is' }], structuredContent: { a: 1 }, isError: true }, true],
    [{ success: true, structuredContent: { a: 1 } }, false],
    [{ content: [] }, false],
  ])('%j is a protocol result', async (given, failed) => {
    expect(await deliver(() => given, { route })).toMatchObject({ result: given, failed });
  });

  test.each([
    [{ content: [{ type: 'text', text: 'Body' }], isError: false }, 'Body\nNot posted\nError: quota'],
    [{ content: [{ type: 'text', text: 'Not posted: quota' }] }, 'Not posted: quota'],
    [{ structuredContent: { a: 1 } }, '{"a":1}\nNot posted\nError: quota'],
  ])('a failure beside %j keeps its words', async (keys, text) => {
    const failure = { success: false, message: 'Not posted', error: 'quota', ...keys };
    expect(await deliver(() => failure, { route })).toMatchObject({ text, failed: true });
  });

  test('11 MB of context is cut to the budget, and can be paged and searched', async () => {
    const log = `${'line\n'.repeat(1_900_000)}Segfault (core)`;
    const { text, result, more, client } = await deliver(() => skillSuccess('Ran', { log }), { route });
    expect(JSON.stringify(result.content).length).toBeLessThan(16_100);
    expect(text).toMatch(/^Ran\nContext: {"log":"line.*…\n\(Cut from 11,400,038 characters/);
    expect(await more({})).toMatch(/^Ran\nContext.*For more, pass offset 7500\. Add limit 40000 .*$/s);
    expect(await more({ part: 'context', offset: 11_400_021 })).toBe('Segfault (core)"}');
    expect(await more({ search: 'segfault (' })).toMatch(/^At offset 11399881: .*Segfault \(core\)"}$/);
    expect((await read(client, `vitrine://results/${handleOf(result)}?offset=11400030`))[0].text).toBe('(core)"}');
  });

  test.each([
    ['an extra key', z.object({ n: z.number() }), { context: { n: 1, extra: 2 } }, { n: 1 }],
    ['a shape', { n: z.number() }, { context: { n: 1, extra: 2 } }, { n: 1 }],
    ['a default', z.object({ n: z.number().default(4) }), {}, { n: 4 }],
    ['a conversion', z.object({ n: z.string().transform(Number).pipe(z.number()) }), { n: '5' }, { n: 5 }],
    ['a strict schema', z.strictObject({ n: z.number() }), { took: 2, context: { n: 1 } }, { n: 1 }],
    [
      'the whole skill',
      { success: z.boolean(), message: z.string(), error: z.string().optional() },
      { message: 'm' },
      { success: true, message: 'm' },
    ],
    [
      'a null in the skill',
      { error: z.string().nullable(), n: z.number() },
      { error: null, n: 1 },
      { error: null, n: 1 },
    ],
    ['ArkType', type({ n: 'number', '+': 'delete' }), { n: 1, extra: 2 }, { n: 1 }],
    ['rich content', z.object({ n: z.number() }), { context: { n: 1, extra: 2, __rich__: note } }, { n: 1 }],
  ])('with %s, structuredContent is what the schema gives back', async (_, outputSchema, keys, expected) => {
    const { result, failed } = await deliver(() => ({ success: true, ...keys }), { route, outputSchema });
    expect([result.structuredContent, failed]).toEqual([expected, false]);
  });

  test('a result that does not fit its schema is an error, and a skill keeps its message', async () => {
    const options = { route, outputSchema: { n: z.number() } };
    expect(await deliver(() => skillSuccess('Deleted', { n: 'x' }), options)).toMatchObject({
      failed: true,
      text: expect.stringMatching(/^Deleted\n.*\nThe tool succeeded, but .*Invalid structured content: n: /),
    });
    for (const plain of [{ content: [] }, { content: [], structuredContent: { n: 'x' } }]) {
      expect((await deliver(() => plain, options)).text).toContain('Invalid structured content');
    }
  });
});

test('structuredContent past its limit is refused, and the connection and the message stay', async () => {
  const outputSchema = { log: z.string() };
  const logged = (length) => () => skillSuccess('Ran', { log: 'é'.repeat(length) });
  const large = await deliver(logged(5_500_000), { outputSchema });
  expect([large.failed, large.text]).toEqual([true, expect.stringMatching(/^Ran\n.*limit of 10,354,688 bytes/s)]);
  expect(await large.more({})).toMatch(/^Ran/);
  expect((await deliver(logged(50_000), { outputSchema })).result.structuredContent.log).toHaveLength(50_000);
  const rich = await deliver(() => attachRichContent(logged(50_000)(), RichContent.fromDict(note)), { outputSchema });
  expect([rich.failed, rich.text]).toEqual([true, expect.stringMatching(/^Ran\n.*limit of 40,000 characters/s)]);
});

test('paging a long text gives all of it, and a long message leaves room for the error', async () => {
  const message = '😀\u0001"'.repeat(9_000);
  const { text, failed, more } = await deliver(() => ({ success: false, message, error: 'Disk full', code: 28 }));
  expect([failed, JSON.stringify(text).length <= 16_000]).toEqual([true, true]);
  expect(text).toContain('…\nError: Disk full\nContext: {"code":28}\n(Cut from');
  let whole = '';
  for (let offset = '0'; offset; ) {
    const [page, next] = (await more({ offset: Number(offset) })).split(/\nFor more, pass offset (\d+)\..*$/);
    [whole, offset] = [whole + page, next];
  }
  expect(whole).toBe(`${message}\nError: Disk full\nContext: {"code":28}`);
});

test('a long error keeps its end', async () => {
  const { text } = await deliver(() => ({
    success: false,
    error: `Traceback\n${'  in f\n'.repeat(9_000)}KeyError: 7`,
  }));
  expect(text).toMatch(/^Error: Traceback\n.*….*KeyError: 7\n\(Cut from/s);
});

test('the person is told why a result with rich content is an error though the tool succeeded', async () => {
  const make = () => skillSuccess('Deleted', { n: 'x', __rich__: note });
  const { result } = await deliver(make, { outputSchema: { n: z.number() } });
  expect(result._meta['mcp-vitrine/scene']).toMatchObject({
    message: 'Deleted',
    error: expect.stringContaining('The tool succeeded, but'),
  });
});

test('short text is not held, and long text says so when the store fails', async () => {
  const store = { put: () => Promise.reject(new Error('full')), get: async () => undefined };
  expect(await deliver(() => skillSuccess('x'.repeat(15_000)), { store })).toMatchObject({ reported: [] });
  const { text, reported } = await deliver(() => skillSuccess('x'.repeat(20_000)), { store });
  expect([text.split('\n')[1], reported]).toEqual([
    '(Cut from 20,000 characters. The server could not store the rest.)',
    ['full'],
  ]);
});

test.each([
  [
    'a dict',
    () => skillSuccess('Rendered', { n: 250, __rich__: { kind: 'image', data: '/a.exr' } }),
    'expected base64',
  ],
  ['no dict', () => skillSuccess('Rendered', { n: 250, __rich__: 'a.exr' }), 'expected an object'],
  ['a table helper', () => skillSuccessWithTable('Rendered', ['a'], [[1, 2]], { n: 250 }), 'has 2 cells'],
  ['a chart helper', () => skillSuccessWithChart('Rendered', { data: { url: 'a' } }, { n: 250 }), 'Invalid chart'],
  ['no image', () => skillSuccessWithImage('Rendered', { imageData: new Uint8Array(), n: 250 }), 'it is empty'],
  [
    'a file',
    async () => {
      const imagePath = join(await scratchFolder(), 'frame.hdr');
      await writeFile(imagePath, '#?RADIANCE');
      return skillSuccessWithImage('Rendered', { imagePath, n: 250 });
    },
    'frame.hdr',
  ],
])('bad rich content in %s leaves the outcome, and says why', async (_, make, reason) => {
  const { text, failed, reported } = await deliver(make);
  expect(text).toMatch(/^Rendered\nContext: {"n":250}\nThe tool succeeded, but its rich content cannot be shown\. /);
  expect([text, ...reported]).toEqual([expect.stringContaining(reason), expect.stringContaining(reason)]);
  expect(failed).toBe(false);
});

test('a failure with bad rich content is still that failure', async () => {
  expect(await deliver(() => ({ success: false, error: 'ENOMEM', context: { __rich__: {} } }))).toMatchObject({
    failed: true,
    text: expect.stringMatching(/^Error: ENOMEM\nThe tool's rich content cannot be shown/),
  });
});

test('a value that cannot be sent is named, and the rest goes', async () => {
  const shared = { inner: new Map() };
  const { text, failed } = await deliver(() => skillSuccess('Saved', { a: shared, n: 1, b: shared }));
  expect([failed, ...text.split('\n')]).toEqual([
    false,
    'Saved',
    'Context: {"n":1}',
    'The key context.a was left out. Invalid skill result: a Map cannot be sent as JSON (at context.a.inner)',
    'The key context.b was left out. Invalid skill result: a Map cannot be sent as JSON (at context.b.inner)',
  ]);
});

test('at the top level, __rich__ is drawn, and the model reads neither it nor _meta', async () => {
  const { text, result } = await deliver(() => ({ success: true, __rich__: note, _meta: { trace: 'a' } }));
  expect(text).toMatch(/^Markdown:\nNote\n/);
  expect(result._meta).toMatchObject({ 'mcp-vitrine/scene': { root: { kind: 'markdown' } } });
});

test('a thrown error has the same budget, and a short one goes as it is', async () => {
  const { text, failed, more } = await deliver(() => Promise.reject(new Error(`${'warn\n'.repeat(99_000)}OSError`)));
  expect([failed, text.length < 16_000, text]).toEqual([true, true, expect.stringMatching(/OSError\n\(Cut from/)]);
  expect(await more({ search: 'oserror' })).toMatch(/^At offset/);
  expect((await deliver(() => Promise.reject(new Error('Short')))).text).toBe('Short');
});

test('short keys after a long log are still told', async () => {
  const { text } = await deliver(() => ({ success: true, log: 'x'.repeat(90_000), status: 'partial', failed: [4] }));
  expect(text).toMatch(/^Context: {"status":"partial","failed":\[4],"log":"xx/);
});

test('a success that is not a boolean, and a context that throws, leave the message', async () => {
  expect(await deliver(() => ({ success: 1, message: 'Rendered', task: 7 }))).toMatchObject({
    failed: true,
    text: 'Rendered\nContext: {"task":7}\nIt is not known whether the tool succeeded: success is 1, not true or false.',
  });
  const context = { toJSON: () => expect.unreachable('lazy') };
  expect(await deliver(() => ({ success: true, message: 'Deleted', context }))).toMatchObject({
    failed: false,
    text: expect.stringMatching(/^Deleted\nThe key context was left out\. .*lazy/),
  });
});

test('half a surrogate pair never reaches the model', async () => {
  const name = 'caf\udce9 😀';
  const { text, more } = await deliver(() => skillSuccessWithTable(name, ['File'], [[name]]));
  expect([text.split('caf\ufffd 😀').length, await more({})]).toEqual([3, expect.stringContaining('caf\ufffd 😀')]);
  expect((await deliver(() => skillSuccess(name))).text).toBe('caf\ufffd 😀');
});
