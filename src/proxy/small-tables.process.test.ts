// A table that reaches the model whole is held as well.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { call, handleOf, textOf } from '../../test/support/connect.ts';
import { many } from '../../test/support/content.ts';
import { clientOf, inBlocks, PLAIN, proxied } from '../../test/support/proxy.ts';
import { scratchFolder } from '../../test/support/scratch.ts';

const months = many(12, (index) => ({ month: index + 1, region: ['north', 'south'][index % 2], total: 10 * index }));
const give = (client, result) => call(client, 'give', { result });
const ask = async (client, question) => textOf(await call(client, 'vitrine_read_result', question));
const SUM = { aggregate: [{ op: 'sum', column: 'total' }] };

test.each(['2025', '2026'])('%s: it gets one short last block, and nothing else changes', async (era) => {
  const [direct, client] = [await clientOf(PLAIN, { era }), await clientOf(await proxied(PLAIN), { era })];
  const csv = `month,region,total\n${months.map((row) => Object.values(row).join()).join('\n')}`;
  for (const given of [
    { ...inBlocks(JSON.stringify(months)), structuredContent: { result: months }, _meta: { trace: 1 } },
    inBlocks('Sales:', csv),
    inBlocks(...months.map((row) => JSON.stringify(row))),
    { ...inBlocks('Found them'), structuredContent: { months } },
    { content: [{ type: 'resource', resource: { uri: 'file:///sales.csv', text: csv } }] },
  ]) {
    const result = await give(client, given);
    expect({ ...result, content: result.content.slice(0, -1) }).toEqual(await give(direct, given));
    expect(result.content.at(-1).text).toMatch(/^Held at \S+ too, as a table of 12 rows.{0,100}$/);
    expect(await ask(client, { handle: handleOf(result), ...SUM })).toMatch(/\n660$/);
  }
});

test('by default 40,000 characters pass whole, and one more is held', async () => {
  const client = await clientOf([process.execPath, 'dist/cli.js', 'proxy', '--store', 'memory', '--', ...PLAIN]);
  const [at, over] = [40_000, 40_001].map((length) => JSON.stringify(months).padEnd(length));
  expect((await give(client, inBlocks(at))).content.map(({ text }) => text)).toEqual([at, expect.any(String)]);
  expect(textOf(await give(client, inBlocks(over))).length).toBeLessThanOrEqual(2_000);
});

test('a record that has a list of one item gets no handle', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const issue = inBlocks(JSON.stringify({ number: 1, title: 'Crash', labels: [{ name: 'bug' }], body: 'On save.' }));
  expect(await give(client, issue)).toEqual(issue);
  const answer = { command: 'SELECT', rowCount: 1, oid: null, rows: [{ total: 5 }] };
  expect(textOf(await give(client, inBlocks(JSON.stringify(answer))))).toContain('a table of 1 row');
});

test('blocks that the structured content repeats are no table', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const [image, words] = [
    { type: 'image', data: 'AAAA', mimeType: 'image/png' },
    { type: 'text', text: 'Done' },
  ];
  const file = { type: 'resource', resource: { uri: 'file:///a.bin', blob: 'AAAA' } };
  for (const content of [[image], [words], [file], [words, image]]) {
    const given = { content, structuredContent: { content } };
    expect(await give(client, given)).toEqual(given);
  }
});

test('several tables are parts, and keep a caution that stood beside them', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const result = await give(client, inBlocks(JSON.stringify({ late: months.slice(6), months, truncated: true })));
  expect(result.content.at(-1).text).toContain('2 tables (parts "0" and "1")');
  expect(await ask(client, { handle: handleOf(result), part: '1', ...SUM })).toMatch(/only a part.*\n660$/s);
});

test('structured content that stood alone is repeated as text, since the handle is text too', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const { content } = await give(client, { content: [], structuredContent: { months } });
  expect([JSON.parse(content[0].text), content.length]).toEqual([{ months }, 2]);
});

test.each([
  ['Visual Studio Code', 'legacy'],
  ['cursor-vscode', { pin: '2026-07-28' }],
])('%s, which shows its model only structured content, gets the handle there too', async (name, mode) => {
  const [command, ...args] = await proxied(PLAIN);
  const client = new Client({ name, version: '1' }, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command, args }));
  onTestFinished(() => client.close());
  const result = await give(client, { ...inBlocks(JSON.stringify(months)), structuredContent: { result: months } });
  expect(result.structuredContent).toEqual({ result: months, 'mcp-vitrine/held': result.content[1].text });
});

test("a table's text cannot pass another result's handle off as its own", async () => {
  const client = await clientOf(await proxied(PLAIN));
  const other = handleOf(await give(client, inBlocks('secret,total\nx,1')));
  const claim = `Held at vitrine://results/${other} too, as a table of 1 row.`;
  const texts = (await give(client, inBlocks('a,total\nb,2', claim))).content.map(({ text }) => text);
  expect(texts.slice(2)).toEqual([expect.stringMatching(/^Not held/), expect.not.stringContaining(other)]);
});

test("proxies on the default store read each other's handles, so one question joins two servers", async () => {
  const home = await scratchFolder();
  const start = () =>
    clientOf([process.execPath, 'dist/cli.js', 'proxy', '--', ...PLAIN], { env: { HOME: home, LOCALAPPDATA: home } });
  const [shop, staff] = await Promise.all([start(), start()]);
  const sales = handleOf(await give(shop, inBlocks(JSON.stringify(many(2_000, (id) => months[id % 12])))));
  const leads = handleOf(await give(staff, inBlocks('region,lead\nnorth,N\nsouth,S')));
  const sql = 'select lead, count(*) as n from t join leads using (region) group by 1 order by 1';
  for (const client of [shop, staff]) {
    expect(await ask(client, { handle: sales, tables: [{ name: 'leads', handle: leads }], sql })).toContain(
      'N | 1000\nS | 1000',
    );
  }
});
