import { deepStrictEqual } from 'node:assert';
import { requireScopes } from '@modelcontextprotocol/server';
import {
  blob,
  json,
  NotFoundError,
  RichContent,
  RichContentKind,
  skillError,
  skillSuccess,
  Vitrine,
} from 'mcp-vitrine';
import { diskStore } from 'mcp-vitrine/node';
import { pngRenderer } from 'mcp-vitrine/png';
import { callTool, readResource } from 'mcp-vitrine/testing';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { call, connect, textOf } from '../../test/support/connect.ts';
import { many } from '../../test/support/content.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { examplesOf } from '../kinds/example.ts';

function serving(handler, config = {}, options = {}) {
  const vitrine = new Vitrine(options);
  vitrine.registerTool('subject', config, handler);
  return vitrine;
}

const orders = (count) =>
  RichContent.table(
    many(count, (id) => ({ id, total: id * 2 })),
    { title: 'Orders' },
  );

describe('callTool', () => {
  test('gives the text that a host gets, all of the content, and a handle to question it by', async () => {
    const vitrine = serving(({ count }) => orders(count), { inputSchema: z.object({ count: z.int() }) });
    const { text, content, isError, handle } = await callTool(vitrine, 'subject', { count: 50_000 });
    const hosts = textOf(await call(await connect(vitrine), 'subject', { count: 50_000 }));
    expect([text, isError]).toEqual([hosts.replace(/[\da-f]{32}/, handle), false]);
    expect(content).toBeInstanceOf(RichContent);
    deepStrictEqual(content, orders(50_000));
    const sum = await callTool(vitrine, 'vitrine_read_result', { handle, aggregate: [{ op: 'sum', column: 'total' }] });
    expect([sum.text.split('\n').at(-1), sum.content]).toEqual(['2499950000', undefined]);
  });

  test.each(Object.values(RichContentKind))('gives a %s back from any store', async (kind) => {
    const rich = (await (await examplesOf(kind))[0].content()).withRefresh({ tool: 'subject' });
    const kept = new Map();
    const own = {
      put: async (handle, result) => void kept.set(handle, JSON.stringify(result)),
      get: async (handle) => JSON.parse(kept.get(handle)),
    };
    for (const store of [undefined, own, diskStore(await scratchFolder())])
      expect(
        (
          await callTool(
            serving(() => rich, {}, { store }),
            'subject',
          )
        ).content,
      ).toStrictEqual(rich);
  });

  test("gives an author's kind, a skill's content and an added view", async () => {
    const vitrine = serving(() => skillSuccess('Done', { __rich__: note('a') }));
    const note = vitrine.kind('note', { schema: z.string(), summarize: String, script() {} });
    vitrine.registerTool('plain', { view: () => orders(2) }, () => ({ content: [], structuredContent: { n: 1 } }));
    expect((await callTool(vitrine, 'subject')).content).toStrictEqual(note('a'));
    const { content, result } = await callTool(vitrine, 'plain');
    expect([content, result.structuredContent]).toStrictEqual([orders(2), { n: 1 }]);
  });

  test.each([
    ['throws', () => Promise.reject(new Error('No disk')), {}, 'No disk'],
    ['fails', () => skillError('Not done', 'locked'), {}, 'Not done\nError: locked'],
    ['gets bad arguments', () => orders(1), { inputSchema: z.object({ year: z.int() }) }, 'year'],
  ])('a tool that %s resolves with isError', async (_, handler, config, words) => {
    const answer = await callTool(serving(handler, config), 'subject');
    expect(answer).toMatchObject({ isError: true, content: undefined, text: expect.stringContaining(words) });
  });

  test('rejects for an unknown tool, a wrong first argument, and a store that kept nothing', async () => {
    await expect(callTool(serving(orders), 'subjects')).rejects.toThrow('no tool "subjects". The tools are: subject,');
    await expect(callTool(new Vitrine(), 'subject')).rejects.toThrow('The tools are: none.');
    await expect(callTool({}, 'subject')).rejects.toThrow('The first argument must be a Vitrine.');
    const store = { put: async () => {}, get: async () => undefined };
    await expect(
      callTool(
        serving(() => orders(1), {}, { store }),
        'subject',
      ),
    ).rejects.toThrow('the store does not have');
  });

  test('auth decides the scopes, and whose a handle is', async () => {
    const vitrine = serving(() => orders(3), { scopeChallenge: requireScopes('orders') });
    const as = (sub, scopes = ['orders']) => ({ auth: { scopes, extra: { sub } } });
    await expect(callTool(vitrine, 'subject', {}, as('a', []))).rejects.toThrow(/scope.*orders/is);
    const { handle, content } = await callTool(vitrine, 'subject', {}, as('a'));
    const fails = async (sub) => (await callTool(vitrine, 'vitrine_read_result', { handle }, as(sub))).isError;
    expect([content, await fails('a'), await fails('b')]).toEqual([orders(3), false, true]);
  });

  test('two clients with no subject are two users', async () => {
    const vitrine = serving(() => orders(3));
    const { handle } = await callTool(vitrine, 'subject', {}, { auth: { clientId: 'a' } });
    const fails = async (clientId) =>
      (await callTool(vitrine, 'vitrine_read_result', { handle }, { auth: { clientId } })).isError;
    expect([await fails('a'), await fails('b')]).toEqual([false, true]);
  });

  test('a client without MCP Apps gets a chart as an image', async () => {
    const chart = RichContent.chart({ data: { values: [{ a: 1 }] }, mark: 'bar', encoding: { x: { field: 'a' } } });
    const vitrine = serving(() => chart, {}, { renderChart: pngRenderer() });
    const types = async (options) =>
      (await callTool(vitrine, 'subject', {}, options)).result.content.map(({ type }) => type);
    expect([await types(), await types({ apps: false })]).toEqual([['text'], ['text', 'image']]);
  });
});

test('readResource gives text or bytes, and rejects as the client does', async () => {
  const vitrine = new Vitrine();
  vitrine.resource('x://bytes', 'bytes', '', () => blob(Uint8Array.of(0, 255), 'image/png')).add();
  const read = ({ vars }) =>
    vars.int('id') ? json({ id: vars.int('id') }) : Promise.reject(new NotFoundError('No 0.'));
  vitrine.template('x://notes/{id}', 'note', '', read).withScopeChallenge(requireScopes('notes')).add();
  expect(await readResource(vitrine, 'x://notes/7')).toMatchObject({ text: '{"id":7}', mimeType: 'application/json' });
  deepStrictEqual((await readResource(vitrine, new URL('x://bytes'))).bytes, Uint8Array.of(0, 255));
  await expect(readResource(vitrine, 'x://notes/0')).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining('No 0.'),
  });
  await expect(readResource(vitrine, 'x://notes/7', { auth: {} })).rejects.toThrow(/scope.*notes/is);
});
