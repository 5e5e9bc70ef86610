import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { call, handleOf, read, textOf } from '../../test/support/connect.ts';
import { many } from '../../test/support/content.ts';
import { fixture, readFixture } from '../../test/support/files.ts';
import { clientOf, inBlocks, originalOf, PLAIN, proxied } from '../../test/support/proxy.ts';

const csvOf = (rows) => `id,city\n${many(rows, (id) => `${id},Zürich\n`).join('')}`;
const [short, long] = [csvOf(3), csvOf(1_000)];
const lines = many(1_000, (id) => `{"id":${id}}\n`).join('');
const fileOf = (uri, fields) => ({ type: 'resource', resource: { uri, ...fields } });
const blobOf = (text, encoding) => Buffer.from(text, encoding).toString('base64');
const give = (client, content, structuredContent) => call(client, 'give', { result: { content, structuredContent } });
const sceneOf = (result) => result._meta['mcp-vitrine/scene'];

test('a file is known by its name or its type, is titled by its name, and can still be had', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const cases = [
    ['file:///out/my%20orders.csv?v=2', { text: long }, '"my orders.csv": 1,000 rows', long],
    ['db://export/7', { mimeType: 'application/x-ndjson', text: lines }, '"7": 1,000 rows', lines],
    ['file:///a.tsv', { blob: blobOf('\ufeffid\tn\n1\t2') }, '"a.tsv": 1 row', '\ufeffid\tn\n1\t2'],
    ['file:///b.json', { blob: blobOf(lines).replace(/.{75}/g, '$&\n') }, '"b.json": 1,000 rows', lines],
  ];
  for (const [uri, fields, words, original] of cases) {
    const file = fileOf(uri, fields);
    const held = await give(client, [...inBlocks('Exported').content, file], { content: [file] });
    expect(held.content.map(({ text }) => text)).toEqual(['Exported', expect.stringContaining(`Table ${words}`)]);
    expect(await originalOf(client, handleOf(held))).toBe(original);
    expect((await read(client, `vitrine://results/${handleOf(held)}?part=file.0`))[0].text).toBe(original);
  }
});

test('the bytes of a binary file are given to a client, and not to the model, also after a restart', async () => {
  const command = await proxied(PLAIN);
  const given = { mimeType: 'text/csv; charset=utf-16le', blob: blobOf(short, 'utf16le') };
  const held = await give(await clientOf(command), [fileOf('file:///a.csv', given)]);
  expect(textOf(held)).toMatch(/3 rows.*Zürich.*\?part=file\.0/s);
  const client = await clientOf(command);
  expect((await read(client, `vitrine://results/${handleOf(held)}?part=file.0`))[0]).toMatchObject(given);
  expect(await originalOf(client, handleOf(held))).toContain('a binary file');
});

test.each(['report.xlsx', 'pyarrow.parquet'])('%s is held, with the rows that fromFile gives', async (name) => {
  const client = await clientOf(await proxied(PLAIN));
  const file = fileOf(`file:///out/${name}`, { blob: await readFile(fixture(name), 'base64') });
  const held = await give(client, [file], { content: [file] });
  expect(held.content.map(({ text }) => text)).toEqual([expect.stringContaining(` "${name}`)]);
  const all = await call(client, 'vitrine_view', { handle: handleOf(held), ask: 'all' });
  const rowsOf = (dict) => (dict.components ?? [dict]).map(({ rows }) => rows);
  expect(rowsOf(JSON.parse(textOf(all).replace('slices:1', '')).content)).toEqual(rowsOf(await readFixture(name)));
  expect((await read(client, `vitrine://results/${handleOf(held)}?part=file.0`))[0].blob).toBe(file.resource.blob);
});

test('short text and other files pass, and one that was meant as data says why', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const passing = [
    fileOf('file:///a.csv', { text: short }),
    fileOf('file:///a.pdf', { blob: blobOf(long) }),
    fileOf('file:///a.txt', { blob: blobOf('Dear Ada') }),
  ];
  expect((await give(client, passing)).content).toEqual([
    ...passing,
    { type: 'text', text: expect.stringMatching(/^Held at \S+ too, as a table of 3 rows/) },
  ]);
  const broken = fileOf('file:///b.xlsx', { blob: blobOf('PK\x03\x04\xff\0', 'latin1') });
  expect(await give(client, [broken], { a: 1 })).toEqual({
    content: [broken, { type: 'text', text: expect.stringMatching(/^The file "b.xlsx" was not read as data\. \w/) }],
    structuredContent: { a: 1 },
  });
});

test('structured content that repeats a text and a file, each under a key, says nothing more', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const content = [...inBlocks(long).content, fileOf('file:///a.jsonl', { text: lines })];
  const held = await give(client, content, { preview: long, file: lines });
  expect(held.content.map(({ text }) => text)).toEqual([expect.stringMatching(/^Dashboard: 2 parts/)]);
});

test('the tables of several blocks and files are one flat dashboard', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const two = `North\n${long}\nSouth\n${short}`;
  const held = await give(client, [...inBlocks(two).content, fileOf('file:///c.csv', { blob: blobOf(two) })]);
  const { parts, titles } = sceneOf(held).root.view;
  expect(parts.map(({ kind }) => kind)).toEqual(many(4, () => 'table'));
  expect(titles).toEqual(['North', 'South', 'c.csv: North', 'c.csv: South']);
});
