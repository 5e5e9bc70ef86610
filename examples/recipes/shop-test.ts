import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RichContent } from 'mcp-vitrine';
import { callTool, readResource } from 'mcp-vitrine/testing';
import { vitrine } from './shop.ts';

test('the person sees the orders of the year', async () => {
  const { content, text } = await callTool(vitrine, 'orders', { year: 2024 });
  assert.deepEqual(content, RichContent.table([{ id: 1, year: 2024, total: 80 }]));
  assert.match(text, /1 row/);
});

test('the model can add them up', async () => {
  const { handle } = await callTool(vitrine, 'orders', { year: 2025 });
  const { text } = await callTool(vitrine, 'vitrine_read_result', {
    handle,
    aggregate: [{ op: 'sum', column: 'total' }],
  });
  assert.match(text, /^42\.5$/m);
});

test('the years are listed', async () => {
  assert.equal((await readResource(vitrine, 'shop://years')).text, '[2024,2025]');
});
