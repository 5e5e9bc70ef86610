import { inputRequired } from '@modelcontextprotocol/server';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { call, connect, handleOf, ROUTES, textOf } from '../../test/support/connect.ts';
import { many } from '../../test/support/content.ts';

const orders = many(30, (id) => ({ id, total: id * 10 }));
const given = {
  content: [
    { type: 'text', text: JSON.stringify({ orders }) },
    { type: 'image', data: 'AAAA', mimeType: 'image/png' },
  ],
  structuredContent: { orders },
  _meta: { trace: 7 },
};
const outputSchema = z.object({ orders: z.array(z.object({ id: z.number(), total: z.number() })) });
const asTable = ({ structuredContent }) => RichContent.auto(structuredContent);

async function serve(view, handler = () => given, { route, ...options } = {}) {
  const errors = [];
  const vitrine = new Vitrine({ onError: (error) => errors.push(error.message), ...options });
  const config = handler() === given ? { outputSchema } : {};
  vitrine.registerTool('viewed', { ...config, view }, handler);
  vitrine.registerTool('plain', config, handler);
  const client = await connect(vitrine, { route });
  await client.listTools();
  return { client, errors, viewed: await call(client, 'viewed'), plain: await call(client, 'plain') };
}

test.each(ROUTES)('%s: the result goes out as before, with the handle last', async (route) => {
  const reversed = (result) => RichContent.table(result.structuredContent.orders.reverse());
  const { client, viewed, plain } = await serve(reversed, undefined, { route });
  expect({ ...viewed, content: viewed.content.slice(0, -1) }).toMatchObject(plain);
  expect(viewed.structuredContent.orders[0].id).toBe(0);
  expect(viewed.content.at(-1).text).toMatch(/^Held at vitrine:/);
  const question = { handle: handleOf(viewed), aggregate: [{ op: 'sum', column: 'total' }] };
  expect(textOf(await call(client, 'vitrine_read_result', question))).toMatch(/\n4350$/);
});

test.each([
  ['throws', () => JSON.parse('{'), /view was left out.*JSON/],
  ['rejects', () => Promise.reject(new Error('No rows')), /view was left out. No rows/],
  ['gives something else', () => orders, /expected an object, got an array/],
])('a view that %s costs only the view', async (_, view, cause) => {
  const { viewed, plain, errors } = await serve(view);
  expect(viewed).toEqual(plain);
  expect(errors).toEqual([expect.stringMatching(cause)]);
});

test('a store that fails adds no text, and the first page is drawn', async () => {
  const store = { put: () => Promise.reject(new Error('Full')), get: async () => undefined };
  const { viewed, plain, errors } = await serve(asTable, undefined, { store });
  expect([viewed.content, errors]).toEqual([plain.content, ['Full']]);
  expect(viewed._meta['mcp-vitrine/scene'].root.view.total).toBe(30);
});

test('errors and results that the view passes over are left alone', async () => {
  const failed = await serve(asTable, () => ({ content: [{ type: 'text', text: 'No' }], isError: true }));
  expect([failed.viewed, failed.errors]).toEqual([failed.plain, []]);
  const passed = await serve(() => undefined);
  expect([passed.viewed, passed.errors]).toEqual([passed.plain, []]);
});

test('a request for input is no result to draw', async () => {
  const seen = [];
  const vitrine = new Vitrine();
  vitrine.registerTool('ask', { view: (result) => void seen.push(result.structuredContent) }, ({ mcpReq }) =>
    mcpReq.requestState() ? given : inputRequired({ requestState: 'asked' }),
  );
  await call(await connect(vitrine), 'ask');
  expect(seen).toEqual([{ orders }]);
});

test('structured content that is a list still reaches the model as text', async () => {
  const { viewed, plain } = await serve(asTable, () => ({ content: [], structuredContent: orders }));
  expect(plain.content).toHaveLength(1);
  expect(viewed.content.slice(0, -1)).toEqual(plain.content);
});

test('a drawn answer says what stood beside the rows', async () => {
  const { client, viewed } = await serve(() => RichContent.auto({ orders, took: 5_000 }));
  const shown = await call(client, 'vitrine_show_result', { handle: handleOf(viewed), aggregate: [{ op: 'count' }] });
  const words = 'The rows came with {"took":5000}.';
  expect([textOf(shown).split('\n')[0], shown._meta['mcp-vitrine/scene'].message]).toEqual([words, words]);
});

test('a long result leaves the view to be fetched', async () => {
  const content = [{ type: 'text', text: 'x'.repeat(120_000) }];
  const { viewed } = await serve(asTable, () => ({ content, structuredContent: { orders } }));
  expect(viewed._meta['mcp-vitrine/scene'].root).toEqual({ kind: 'table', path: '' });
});
