import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { call, handleOf, read, textOf } from '../../test/support/connect.ts';
import { many } from '../../test/support/content.ts';
import { clientOf, inBlocks, originalOf, PLAIN, proxied } from '../../test/support/proxy.ts';
import { scratchFolder } from '../../test/support/scratch.ts';

const records = many(600, (id) => ({ id, city: ['Zürich', '東京 😀'][id % 2] }));
const json = JSON.stringify(records, undefined, 1);
const csv = `\ufeffid;city\r\n${records.map(({ id, city }) => `${id};${city}\r\n`).join('')}`;
const each = records.map((record) => JSON.stringify(record, undefined, 2));
const names = many(2_000, (index) => `file${index}`);
const log = many(5_000, (index) => `2026-01-31 10:00:00 INFO step ${index}\n`).join('');
const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };
const give = (client, result) => call(client, 'give', { result });
const imageBlockOf = async (path) => ({ ...image, data: await readFile(path, 'base64') });
const kindOf = (result) => result._meta['mcp-vitrine/scene'].root.kind;

test('large data is held, what stood beside it is kept, and the original reads back verbatim', async () => {
  const client = await clientOf(await proxied(PLAIN, '--over', '4000'));
  const cases = [
    [{ ...inBlocks(json), structuredContent: { result: records } }, 'table', json],
    [{ ...inBlocks(csv), structuredContent: { content: csv } }, 'table', csv],
    [{ ...inBlocks(...each), structuredContent: { result: records } }, 'table', each.join('\n')],
    [{ ...inBlocks(...names), structuredContent: { result: names } }, 'json', names.join('\n')],
    [
      { ...inBlocks('Done'), structuredContent: { records } },
      'table',
      JSON.stringify({ records }),
      inBlocks('Done').content,
    ],
    [
      { content: [...inBlocks('Found them', json).content, image] },
      'table',
      json,
      [...inBlocks('Found them').content, image],
    ],
    [
      { ...inBlocks(csv), structuredContent: { next: 'p2', more: true } },
      'table',
      `${csv}\n{"next":"p2","more":true}`,
      inBlocks('structuredContent: {"next":"p2","more":true}').content,
    ],
    [
      inBlocks(JSON.stringify({ one: records, other: records })),
      'dashboard',
      JSON.stringify({ one: records, other: records }),
    ],
    [inBlocks(JSON.stringify([...records, 1])), 'json', JSON.stringify([...records, 1])],
    [inBlocks(json, csv), 'dashboard', `${json}\n${csv}`],
    [{ ...inBlocks(log), structuredContent: { result: log } }, 'code', log],
  ];
  for (const [given, kind, original, kept = []] of cases) {
    const held = await give(client, { ...given, _meta: { trace: 1 } });
    expect([kindOf(held), held.structuredContent, held._meta.trace]).toEqual([kind, undefined, 1]);
    expect(held.content.slice(0, -1)).toEqual(kept);
    expect(held.content.at(-1).text.length).toBeLessThanOrEqual(2_000);
    expect(await originalOf(client, handleOf(held))).toBe(original);
  }
  expect(client.stderr()).toBe('');
});

test('words beside the data reach the person too, and each list keeps its label', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const texts = ['{"status":"partial"}', ...each.slice(0, 100), 'Refunded:', ...each.slice(100), 'Shard 2 is down'];
  const listed = texts.map((text) => (text[0] === '{' ? JSON.parse(text) : text));
  const held = await give(client, { ...inBlocks(...texts), structuredContent: { result: listed } });
  expect(textOf(held)).toMatch(
    /^\{"status":"partial"\}\nRefunded:\nShard 2 is down\nDashboard.*Table: 100 rows.*"Refunded:": 500 rows/s,
  );
  expect(held._meta['mcp-vitrine/scene'].message).toBe('{"status":"partial"}\nShard 2 is down');
});

test('what only the structured content says is told, or pointed to', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const short = await give(client, { ...inBlocks(json), structuredContent: { rows: records, total: 9_000 } });
  const told = 'structuredContent: {"total":9000}';
  expect([short.content[0].text, short._meta['mcp-vitrine/scene'].message]).toEqual([told, told]);
  const long = await give(client, { ...inBlocks(json), structuredContent: { rows: records.slice(1) } });
  const offset = Number(/not the same as the text.*offset (\d+)/.exec(long.content[0].text)[1]);
  const page = await call(client, 'vitrine_read_result', { handle: handleOf(long), part: 'original', offset });
  expect(textOf(page)).toMatch(/^\{"rows":\[\{"id":1,/);
});

test('a log is held past --over in any wrapping, and a diff only when it is very long', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const short = log.slice(0, 20_000);
  const lines = short.trim().split('\n');
  const diff = `--- a\n+++ b\n@@ -0,0 +1,30000 @@\n${'+one\n'.repeat(30_000)}`;
  const cases = [
    [inBlocks(short), 'code', /^Log/],
    [inBlocks(...lines), 'code', /^Log/],
    [{ content: [{ type: 'resource', resource: { uri: 'file:///app.log', text: short } }] }, 'code', /^Log "app.log"/],
    [
      inBlocks(JSON.stringify({ exitCode: 7, stdout: short })),
      'code',
      /^Beside the text: \{"exitCode":7\}\s+Log "stdout"/,
    ],
    [{ ...inBlocks(...lines), structuredContent: { result: lines } }, 'code', /^Log/],
    [{ content: [], structuredContent: { result: short } }, 'code', /Log "result"/],
    [inBlocks(JSON.stringify({ diff })), 'code', /^Diff "diff".*30,000/s],
  ];
  for (const [given, kind, summary] of cases) {
    const held = await give(client, given);
    expect([kindOf(held), textOf(held)]).toEqual([kind, expect.stringMatching(summary)]);
  }
});

test('the long log of a failed call is held, and the call is still a failure', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const held = await give(client, { ...inBlocks(`${log}2026-01-31 10:00:01 ERROR no space left\n`), isError: true });
  expect([held.isError, kindOf(held), textOf(held)]).toEqual([true, 'code', expect.stringContaining('no space left')]);
  expect(textOf(held).length).toBeLessThan(2_000);
  const found = await call(client, 'vitrine_read_result', { handle: handleOf(held), search: 'step 2500' });
  expect([found.isError, textOf(found)]).toEqual([undefined, expect.stringContaining('INFO step 2500')]);
});

test('a search finds the text that JSON wraps, or else asks which part is meant', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const search = async (value, part) => {
    const handle = handleOf(await give(client, inBlocks(JSON.stringify(value))));
    return textOf(await call(client, 'vitrine_read_result', { handle, part, search: 'step 4999' }));
  };
  expect(await search({ exitCode: 1, stdout: log })).toContain('INFO step 4999');
  expect(await search({ names, stdout: log })).toContain('say which part to read: 0 (code), 1 (json)');
  expect(await search({ names, stdout: log }, '0')).toContain('INFO step 4999');
});

test("a reply has no half of a surrogate pair, which Python's client refuses", async () => {
  const client = await clientOf(await proxied(PLAIN));
  const held = await give(client, inBlocks(JSON.stringify([{ id: -1, city: 'caf\udce9' }, ...records])));
  const view = await call(client, 'vitrine_view', { handle: handleOf(held), ask: 'part' });
  expect(JSON.stringify([held, view])).not.toMatch(/(?<!\\)\\udce9/);
  expect(textOf(view)).toContain('caf\\udce9');
});

test('other text passes whole up to 100,000 characters', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const [at, over] = [inBlocks('é'.repeat(100_000)), inBlocks('é'.repeat(100_001))];
  expect(await give(client, at)).toEqual(at);
  expect(textOf(await give(client, over))).toContain('a result of 100,001 characters');
});

test('the model questions a held result and draws an answer, also after a restart', async () => {
  const command = await proxied(PLAIN);
  const first = await clientOf(command);
  const handle = handleOf(await give(first, inBlocks(json)));
  await first.close();
  const client = await clientOf(command, { era: '2026' });
  const question = { handle, groupBy: [{ column: 'city' }], aggregate: [{ op: 'max', column: 'id', as: 'last' }] };
  expect(textOf(await call(client, 'vitrine_read_result', question))).toContain('Zürich | 598\n東京 😀 | 599');
  const chart = { mark: 'bar', x: 'city', y: 'last', size: 'last' };
  const shown = await call(client, 'vitrine_show_result', { ...question, chart });
  expect([kindOf(shown), textOf(shown)]).toEqual(['chart', expect.stringContaining('Next: A bar chart has no use')]);
  expect((await read(client, `vitrine://results/${handle}?limit=1`))[0].text).toContain('Rows 1 to 1 of 600');
  expect(await originalOf(client, handle)).toBe(json);
  expect(textOf(await call(client, 'vitrine_read_result', { handle: '0'.repeat(32) }))).toContain('not available');
});

test("by default results are kept in the user's cache folder", async () => {
  const home = await scratchFolder();
  const client = await clientOf([process.execPath, 'dist/cli.js', 'proxy', '--over', '8000', '--', ...PLAIN], {
    env: { HOME: home, LOCALAPPDATA: home },
  });
  const handle = handleOf(await give(client, inBlocks(json)));
  const files = await readdir(home, { recursive: true });
  expect(files).toContainEqual(expect.stringMatching(`mcp-vitrine.*results.${handle}`));
});

test('a skill result is drawn whatever its size, and a refresh does not reach the tool as an argument', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const __rich__ = RichContent.metrics([{ label: 'Frames', value: 40 }]).toDict();
  const skill = { success: true, message: 'Rendered', context: { scene: 'A', __rich__ } };
  const printed = inBlocks(JSON.stringify(skill));
  for (const given of [
    printed,
    { ...printed, structuredContent: { result: skill } },
    { content: [], structuredContent: skill },
  ]) {
    const held = await give(client, given);
    expect([kindOf(held), held.structuredContent, held.content.length]).toEqual(['metrics', undefined, 1]);
    expect(textOf(held)).toMatch(/^Rendered\nContext: \{"scene":"A"\}\n\n.*Frames/s);
  }
  const refreshed = await call(client, 'give', { result: printed, __vitrine_refresh: { view: 'a' } });
  expect(refreshed._meta['mcp-vitrine/scene'].isRefresh).toBe(true);
});

test("dcc-mcp-core's moved image is drawn and reaches the model once, also from behind its gateway", async () => {
  const client = await clientOf(await proxied(PLAIN), { capabilities: { extensions: {} } });
  const moved = '<omitted; see native MCP image content>';
  const [logo, frame] = [await imageBlockOf('docs/images/tree.png'), await imageBlockOf('docs/images/json.png')];
  const skill = {
    success: true,
    message: 'Shot',
    context: { __rich__: { kind: 'image', data: moved, mime: 'image/png' } },
  };
  const withLogo = { ...skill, context: { logo: { type: 'image', data: moved }, ...skill.context } };
  for (const [value, images] of [
    [skill, [frame]],
    [{ slug: 'maya.shot', output: skill }, [frame]],
    [withLogo, [logo, frame]],
  ]) {
    const held = await give(client, {
      content: [...inBlocks(JSON.stringify(value)).content, ...images],
      structuredContent: value,
    });
    expect([kindOf(held), held.content.filter(({ type }) => type !== 'text')]).toEqual(['image', images]);
    expect((await read(client, `vitrine://results/${handleOf(held)}`))[0].blob).toBe(frame.data);
  }
  expect(client.stderr()).toBe('');
});

test("a gateway's wrapper around a skill result is taken off, and the model keeps its keys", async () => {
  const client = await clientOf(await proxied(PLAIN));
  const __rich__ = RichContent.table(['n'], [[1], [2]]).toDict();
  const wrapped = { slug: 'maya.list', output: { success: true, message: 'Listed', context: { __rich__ } } };
  for (const given of [inBlocks(JSON.stringify(wrapped, undefined, 2)), { content: [], structuredContent: wrapped }]) {
    const held = await give(client, given);
    expect([kindOf(held), textOf(held)]).toEqual([
      'table',
      expect.stringMatching(/^Listed\n.*"slug":"maya.list".*2 rows/s),
    ]);
  }
});

test('if holding fails, the original goes through and stderr says why', async () => {
  const file = join(await scratchFolder(), 'file');
  await writeFile(file, '');
  const client = await clientOf(await proxied(PLAIN, '--store', join(file, 'results')));
  const unknown = inBlocks(JSON.stringify({ success: true, context: { __rich__: { kind: 'globe' } } }));
  for (const given of [{ ...inBlocks(json), structuredContent: { records } }, inBlocks('a,b\n1,2'), unknown]) {
    expect(await give(client, given)).toEqual(given);
  }
  await expect.poll(client.stderr).toMatch(/ENOTDIR.*went on unchanged.*went on unchanged.*"globe"/s);
});

test.each(['2025', '2026'])('%s: a server that uses this library keeps its views and its handles', async (era) => {
  const source = `
    import { serveStdio } from '@modelcontextprotocol/server/stdio';
    import { RichContent, Vitrine } from 'mcp-vitrine';
    import { plainServer } from './test/fixtures/plain-server.js';
    const vitrine = new Vitrine();
    vitrine.registerTool('own', {}, () => RichContent.table(['n'], [[1], [2]]));
    serveStdio(() => vitrine.attach(plainServer()));`;
  const client = await clientOf(await proxied([process.execPath, '--input-type=module', '--eval', source]), { era });
  const handles = [handleOf(await call(client, 'own')), handleOf(await give(client, inBlocks(json)))];
  for (const [index, total] of [2, 600].entries()) {
    const handle = handles[index];
    expect(textOf(await call(client, 'vitrine_read_result', { handle }))).toContain(` of ${total}.`);
    expect(textOf(await call(client, 'vitrine_view', { handle }))).toContain(`"total":${total}`);
    expect((await read(client, `vitrine://results/${handle}`))[0].text).toContain(` of ${total}.`);
    const shown = handleOf(await call(client, 'vitrine_show_result', { handle, limit: 1 }));
    expect(textOf(await call(client, 'vitrine_read_result', { handle: shown }))).toContain(' of 1.');
  }
  const { tools } = await client.listTools();
  expect(new Set(tools.map(({ name }) => name)).size).toBe(tools.length);
  const [page] = await read(client, tools.find(({ name }) => name === 'own')._meta.ui.resourceUri);
  expect(page._meta.ui.prefersBorder).toBe(true);
});

test('answers say that the rows are a part if anything else in their result does', async () => {
  const client = await clientOf(await proxied(PLAIN, '--over', '4000'));
  const labels = { pageInfo: { hasNextPage: true }, nodes: [{ name: 'bug' }] };
  const cases = [
    [inBlocks(csv, 'showing 600 of 5,000 rows'), '5,000'],
    [inBlocks(...each, '{"total":5000}'), 'total is 5000'],
    [{ ...inBlocks(json), structuredContent: { records, has_more: true } }, 'has_more is true'],
    [{ ...inBlocks(csv), structuredContent: { data: { records, has_more: true } } }, 'data.has_more is true'],
    [{ ...inBlocks('Page 1 of 7'), structuredContent: { records } }, 'Page 1 of 7'],
    [inBlocks(JSON.stringify(records.map(({ id }) => ({ id, labels })))), 'hasNextPage', '[*].labels.nodes'],
  ];
  for (const [given, sign, path] of cases) {
    const handle = handleOf(await give(client, given));
    const answer = await call(client, 'vitrine_read_result', { handle, path, aggregate: [{ op: 'count' }] });
    expect(textOf(answer)).toMatch(new RegExp(`only a part: .*${sign}`));
  }
});
