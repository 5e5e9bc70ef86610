// Results that the official client could not take: it closes its connection at a message of 10 MiB.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answerTo } from '../../test/fixtures/large-server.js';
import { call, handleOf, listen, read, textOf } from '../../test/support/connect.ts';
import { clientOf, inBlocks, proxied } from '../../test/support/proxy.ts';
import { scratchFolder } from '../../test/support/scratch.ts';

const LARGE = [process.execPath, 'test/fixtures/large-server.js'];
const csv = 'id,name\n<1000000*1,Zürich 😀\n>';
const image = { type: 'image', mimeType: 'image/png', data: '<3000000*AAAA>' };

async function fileOf(result) {
  const file = join(await scratchFolder(), 'result.json');
  await writeFile(file, typeof result === 'string' ? result : JSON.stringify(result));
  return file;
}

const give = async (client, result, tool = 'give') => call(client, tool, { file: await fileOf(result) });

async function expectRefusal(client, result, words, tool) {
  const answer = await give(client, result, tool);
  expect([answer.isError, textOf(answer)]).toEqual([true, expect.stringMatching(words)]);
  await client.ping();
  return answer;
}

test('what is not held, and cannot pass, is an error that names the cause', async () => {
  const client = await clientOf(await proxied(LARGE, '--except', 'other'));
  await expectRefusal(client, inBlocks(csv), /takes 15\.3 MiB.*10 MiB.*holds no results of this tool/, 'other');
  await expectRefusal(client, { ...inBlocks(`Traceback ${csv}`), isError: true }, /only a log.*starts:\nTraceback/);
  await expectRefusal(client, { content: [image] }, /only text and data/);
  await expectRefusal(client, inBlocks('<27000000*0123456789>'), /limit of 256 MiB/);
  const partly = await expectRefusal(
    client,
    { content: [image, ...inBlocks('a,b\n<9000*1,2\n>').content] },
    /left out/,
  );
  expect(textOf(await call(client, 'vitrine_read_result', { handle: handleOf(partly) }))).toContain('of 9,000');
  await expect(read(client, await fileOf({ contents: [{ uri: 'a:b', text: csv }] }))).rejects.toThrow('10 MiB');
  await client.ping();
});

test("the store's failure is the cause that the model is told", async () => {
  const client = await clientOf(await proxied(LARGE, '--store', join(await fileOf(''), 'results')));
  await expectRefusal(client, inBlocks(csv), /could not be held.*ENOTDIR/);
});

test('with a small heap, narrow rows are held, and a message that would fill it is refused', async () => {
  const client = await clientOf(await proxied(LARGE), { env: { NODE_OPTIONS: '--max-old-space-size=128' } });
  await expectRefusal(client, inBlocks('<15000000*0123456789>'), /quarter of the proxy's heap/);
  await expectRefusal(client, '{"content":[],"_meta":{"a":[<8000000*{},>{}]}}', /quarter of the proxy's heap/);
  expect(textOf(await give(client, inBlocks('a,b\n<3000000*1,2\n>')))).toContain('Table: 3,000,000 rows');
});

test('a table past the limit on rows is held as text, which says why', async () => {
  const client = await clientOf(await proxied(LARGE));
  expect(textOf(await give(client, inBlocks('a,b\n<5000001*1,2\n>')))).toMatch(
    /5,000,002 lines.*5,000,000 rows.*Held at/s,
  );
});

test('of a text past the limit on lines the start is drawn, and all can be searched', async () => {
  const client = await clientOf(await proxied(LARGE));
  const held = await give(client, inBlocks('<10000001*\n>The end'));
  expect(textOf(held)).toMatch(/^This is only the start.*10,000,000 lines/);
  const request = { handle: handleOf(held), part: 'original', search: 'the end' };
  expect(textOf(await call(client, 'vitrine_read_result', request))).toMatch(/^At offset 9999861: /);
});

test.each([
  ['application/json', '', '\n', ''],
  ['text/event-stream', ': hello\r\nid: 1\r\ndata: ', '\r\ndata: ', '\r\n\r\n'],
  ['text/event-stream', 'event: message\rdata:', '', '\r\r'],
])('%s, after %j: a long answer is held, passes or is refused', async (type, start, between, end) => {
  const url = await listen(async (request, response) => {
    const asked = request.method === 'POST' && JSON.parse(Buffer.concat(await request.toArray()));
    if (asked.id === undefined) return response.writeHead(asked ? 202 : 405).end();
    const [first, ...rest] = answerTo(asked);
    response.writeHead(200, { 'content-type': type }).end([start, first, between, ...rest, end].join(''));
  });
  const client = await clientOf(await proxied(url, '--except', 'other'));
  const rows = 'id,name\n<40000*1,Zürich 😀\n>';
  const held = await give(client, { ...inBlocks(rows), structuredContent: { content: rows } });
  expect([held.content.length, textOf(held)]).toEqual([1, expect.stringContaining('Table: 40,000 rows')]);
  expect(textOf(await give(client, inBlocks(rows), 'other')) === `id,name\n${'1,Zürich 😀\n'.repeat(40_000)}`).toBe(
    true,
  );
  await expectRefusal(client, { content: [image] }, /10 MiB/);
});
