// What each release has stored must open whole in every later one. The files in test/fixtures/format-* are never rewritten.
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { diskStore } from 'mcp-vitrine/node';
import { describe, expect, test, vi } from 'vitest';
import { call, connect, handleOf, read, textOf } from '../../test/support/connect.ts';
import { many } from '../../test/support/content.ts';
import { scratchFolder } from '../../test/support/scratch.ts';

const handle = (digit) => digit.repeat(32);
const fixture = (format, name) => `test/fixtures/format-${format}/${name}`;
const jsonIn = async (path) => JSON.parse(await readFile(path, 'utf8'));
const storeOf = (values) => ({ put() {}, get: async (key) => values[key] });

async function serve(store, onError) {
  const vitrine = new Vitrine({ store, onError });
  vitrine.registerTool('ids', {}, () => RichContent.table(many(10, (id) => ({ id }))));
  const client = await connect(vitrine);
  return {
    client,
    ask: async (digit, more) => textOf(await call(client, 'vitrine_read_result', { handle: handle(digit), ...more })),
    view: async (digit, more) =>
      JSON.parse(textOf(await call(client, 'vitrine_view', { handle: handle(digit), ...more })).split('\n')[1]),
  };
}

async function copyOf(format) {
  const folder = await scratchFolder();
  await cp(fixture(format, ''), folder, { recursive: true });
  return folder;
}

const opened = async (format) => serve(diskStore(await copyOf(format)));

const FIRST_KINDS = 'chart dashboard form gallery image markdown metrics swatches table tree'.split(' ');
const TEAPOT = 'Teapot | 6320 | 2024-01-15 | 2024-01-15T07:00:00-05:00 | 94105';

test.each([
  [1, 'Teapot | 6320', FIRST_KINDS],
  [2, TEAPOT, FIRST_KINDS],
  [
    3,
    'Teapot | 6320 | 2024-01-14T18:00:00-05:00 | 2024-01-15T07:00:00-05:00 | 94105',
    [...FIRST_KINDS, 'json', 'code'],
  ],
])('every kind that was stored in format %i opens', async (format, row, kinds) => {
  const { ask, view } = await opened(format);
  const scene = await view('f');
  expect([scene.message, ...scene.root.view.parts.map(({ kind, view }) => view && kind)]).toEqual([
    'Every kind',
    ...kinds,
  ]);
  expect(await ask('f', { part: '8' })).toContain(row);
  const { content } = await jsonIn(fixture(Math.min(format, 2), `${handle('f')}.vitrine.json`));
  expect((await view('f', { ask: 'all' })).content.components.slice(0, 10)).toEqual(content.components);
});

describe.each([2, 3])('in format %i', (format) => {
  test('a long text is read by the model, and its start is drawn', async () => {
    const { ask, view } = await opened(format);
    expect(await ask('1', { offset: 17_000 })).toMatch(/step FINISHED"\}$/);
    expect(await view('1')).toMatchObject({
      textOnly: true,
      root: { view: { text: expect.stringMatching(/^Built/) } },
    });
  });

  test('a selection of row numbers, and one of keys, each picks its rows', async () => {
    const { ask, client } = await opened(format);
    const table = handleOf(await call(client, 'ids'));
    expect(await ask('', { handle: table, rows: handle('2') })).toMatch(/\nid\n1\n4\n5$/);
    expect(await ask('', { handle: table, rows: handle('3') })).toMatch(/\nid\n7\n9$/);
  });
});

describe('in format 2', () => {
  test('what the proxy stored opens whole', async () => {
    const { ask, view } = await opened(2);
    expect((await view('e', { ask: 'part', part: '0' })).view.facts).toEqual({ total: 9 });
    expect(await ask('e', { part: '1', path: 'a.b[1]' })).toContain('Zürich');
    expect(await ask('e', { part: '2', search: 'disk' })).toContain('ERROR disk full');
    expect(await ask('e', { part: 'original' })).toBe('As it came\r\n');
  });

  test("the proxy's embedded files are still served", async () => {
    const stored = await jsonIn(fixture(2, `${handle('e')}.vitrine.json`));
    const files = [
      { uri: 'file:///a.txt', start: 3, end: 5 },
      { uri: 'file:///a.xlsx', blob: 'UEsDBP8=' },
    ];
    const { client } = await serve(storeOf({ [handle('e')]: { ...stored, files } }));
    const file = async (part) => (await read(client, `vitrine://results/${handle('e')}?part=${part}`))[0];
    expect([(await file('file.0')).text, (await file('file.1')).blob]).toEqual(['it', 'UEsDBP8=']);
  });

  test("an author's kind opens whole", async () => {
    expect(await (await opened(2)).view('d', { ask: 'part', part: '0' })).toEqual({
      kind: 'board',
      path: '0',
      refresh: { tool: 'a' },
      view: { own: 'board', data: { cards: [{ id: 1, title: 'Zürich' }] }, title: 'Sprint', timeZone: 'UTC' },
    });
  });

  test.each(['table', 'chart', 'dashboard'])("an author's kind stays theirs, though %s is built in", async (kind) => {
    const content = { kind: 'dashboard', components: [{ kind, data: { n: 1 } }] };
    const stored = { format: 2, timeZone: 'UTC', owner: null, expiresAt: 8e15, bytes: 1, content };
    const before = structuredClone(stored);
    const { view } = await serve(storeOf({ [handle('a')]: stored }));
    expect((await view('a', { ask: 'part', part: '0' })).view).toMatchObject({ own: kind, data: { n: 1 } });
    expect(stored).toEqual(before);
  });
});

describe('in format 3', () => {
  const asJson = () => jsonIn(fixture(3, 'as-json.json'));

  test.each([
    ['bytes', () => opened(3)],
    ['JSON', async () => serve(storeOf(await asJson()))],
  ])("a shared table, a chart's records and an author's kind open from %s", async (_, open) => {
    const { ask, view } = await open();
    const [table, chart] = (await view('d', { ask: 'all' })).content.components;
    expect(table.rows).toStrictEqual([
      [1, 0.5, 'Zürich', '12,50', '2024-01-15 07:00:00+02:00', true],
      [300, null, '東京 😀\nend', 'n/a', null, { a: [1] }],
      [2, -1e21, 'caf\udce9', '-0,05', '2024-02-29 23:59:59+02:00', ' '],
    ]);
    expect(chart.data.rows).toBe('table.0');
    expect(await ask('d', { part: '1', aggregate: [{ op: 'sum', column: 'price' }] })).toMatch(/\n12\.45$/);
    expect(await ask('d', { part: '2', offset: 1_999 })).toMatch(/\nn\nn199$/);
    expect((await view('d', { ask: 'part', part: '3' })).view).toMatchObject({ own: 'board', data: { cards: [{}] } });
  });

  test("a store's own get gives the same as plain JSON", async () => {
    const store = diskStore(await copyOf(3));
    const values = Object.entries(await asJson());
    expect(values.map(([, { type }]) => type)).toEqual(['result', 'file']);
    for (const [key, value] of values) expect(await store.get(key)).toStrictEqual(value);
  });

  test('what the proxy stored opens whole', async () => {
    const { ask, client } = await opened(3);
    const file = async (part) => (await read(client, `vitrine://results/${handle('e')}?part=${part}`))[0];
    expect(await ask('e', { search: 'disk' })).toContain('ERROR disk full');
    expect(await ask('e', { part: 'original', offset: 262_505 })).toBe('ERROR disk full\n');
    expect((await file('file.0')).text).toBe('id\n1');
    expect(await file('file.1')).toMatchObject({ mimeType: 'application/zip', blob: 'UEsDBP8=' });
  });

  test('a handle of one type is refused where another is wanted', async () => {
    const { ask, client } = await opened(3);
    const notResult = 'That handle is of a selection, and a result is needed here. Pass it as rows';
    expect(await ask('2')).toContain(notResult);
    for (const tool of ['vitrine_show_result', 'vitrine_view']) {
      expect(textOf(await call(client, tool, { handle: handle('2') }))).toContain(notResult);
    }
    await expect(read(client, `vitrine://results/${handle('2')}`)).rejects.toThrow(notResult);
    expect(await ask('4')).toBe('That handle is of a file, and a result is needed here.');
    expect(await ask('d', { part: '0', rows: handle('f') })).toBe(
      'That handle is of a result, and a selection is needed here.',
    );
    expect(await ask('d', { part: '0', rows: handle('1') })).toContain('is of a text, and a selection');
  });
});

test.each([
  [2, `${handle('f')}.vitrine.json`],
  [3, `${handle('f')}.vitrine`],
])('a file of format %i that is cut short says so, to the client and to the author', async (format, name) => {
  const [folder, onError] = [await copyOf(format), vi.fn()];
  await writeFile(join(folder, name), (await readFile(fixture(format, name))).subarray(0, -1));
  const { ask } = await serve(diskStore(folder), onError);
  expect(await ask('f', { part: '8' })).toBe('The stored result is damaged or cut short. Run the tool again.');
  expect(onError).toHaveBeenCalledOnce();
});

test('a value of a later format, or one that has lost a table, is refused', async () => {
  const { [handle('d')]: stored } = await jsonIn(fixture(3, 'as-json.json'));
  const lost = { ...stored, content: { ...stored.content, components: stored.content.components.slice(1) } };
  const { ask } = await serve(storeOf({ [handle('a')]: { ...stored, format: 4 }, [handle('b')]: lost }), () => {});
  expect(await ask('a')).toBe('The result is stored in format 4, which needs a newer mcp-vitrine.');
  expect(await ask('b')).toContain('damaged');
});
