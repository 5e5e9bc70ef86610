import { expect, test } from 'vitest';
import { decodeSlice, RESULT_GONE } from '../../src/protocol/view-protocol.ts';
import { call, handleOf, textOf } from '../support/connect.ts';
import { scratchFolder } from '../support/scratch.ts';
import { lacksRelease, serve } from './support.ts';

async function whole(client, handle) {
  let json = '';
  for (let slice = 0, total = 1; slice < total; slice++) {
    const answer = decodeSlice(textOf(await call(client, 'vitrine_view', { handle, ask: 'all', slice })));
    [total, json] = [answer.total, json + answer.text];
  }
  return JSON.parse(json);
}

test.skipIf(lacksRelease)('what the release stored opens whole today, for its owner alone', async () => {
  const results = await scratchFolder();
  const [release, today, stranger] = await Promise.all([
    serve('release', { results }),
    serve('today', { results }),
    serve('today', { results, user: 'bob' }),
  ]);
  const handles = {};
  for (const tool of ['kinds', 'frames', 'wordy']) {
    const handle = handleOf(await call(release, tool));
    const { message, error, details, content } = await whole(release, handle);
    const opened = await whole(today, handle);
    expect([opened.message, opened.error, opened.details, opened.content]).toEqual([message, error, details, content]);
    expect(textOf(await call(stranger, 'vitrine_read_result', { handle }))).toBe(RESULT_GONE);
    handles[tool] = handle;
  }
  const reads = async (tool, args) =>
    textOf(await call(today, 'vitrine_read_result', { handle: handles[tool], ...args }));
  expect(await reads('frames', { offset: 4_999 })).toContain('frame4999 | 99');
  expect(await reads('wordy', { part: 'context', offset: 16_000 })).toMatch(/xEND"}$/);
  for (const [part, words] of ['\nx', 'name', 'Dot', 'Dot', 'Notes', 'Done | 7', 'Oak', 'Teapot', 'Leaf'].entries()) {
    expect(await reads('kinds', { part: String(part) })).toContain(words);
  }
});
