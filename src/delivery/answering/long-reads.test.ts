// A read that says how much it wants gets up to 40,000 characters, in which nothing of a cell, a line or a value is lost.
import fc from 'fast-check';
import { RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { call, connect, handleOf, textOf } from '../../../test/support/connect.ts';
import { many } from '../../../test/support/content.ts';
import { rowsIn, wholeRows } from '../../../test/support/reads.ts';

async function serve(content) {
  const vitrine = new Vitrine();
  vitrine.registerTool('a', {}, () => content);
  const client = await connect(vitrine);
  const result = await call(client, 'a');
  const read = async (args) => {
    const answer = textOf(await call(client, 'vitrine_read_result', { handle: handleOf(result), ...args }));
    expect(answer.length).toBeLessThanOrEqual(40_000);
    return answer;
  };
  return { summary: textOf(result), read };
}

const patch = (lines) => `@@ -1 +1 @@\r\n${many(lines, (at) => `+\tif (a || b)  print("${at}\\n") `).join('\n')}`;
const FILES = many(30, (id) => ({ name: `file${id}.ts`, patch: patch(25) }));

describe('rows', () => {
  test('a short read says how to get what it cut, and that gives all in one call', async () => {
    const { read, summary } = await serve(RichContent.table(FILES));
    expect(summary).toContain('To read long cells whole, pass limit 30, with columns such as ["name","patch"].');
    const short = await read({});
    expect(short.length).toBeLessThanOrEqual(8_000);
    expect(short).toMatch(/…\nLong cells are cut\. To get them whole, pass limit 30\.\nFor more, pass offset 20\.$/);
    const long = await read({ limit: 30 });
    expect(long).toMatch(/^Rows 1 to 30 of 30\. Cells in quotes are JSON strings\.\n/);
    expect(rowsIn(long)).toEqual(FILES);
    expect(rowsIn(await read({ rows: '1-30' }))).toEqual(FILES);
  });

  test('the summary of a dashboard says which part to read so', async () => {
    const { summary } = await serve(RichContent.dashboard([RichContent.table([{ a: 1 }]), RichContent.table(FILES)]));
    expect(summary).toContain('pass part "1" and limit 30, with columns');
  });

  test('only the characters limit them', async () => {
    const { read } = await serve(RichContent.table(many(50_000, (id) => ({ id }))));
    expect(await read({})).toMatch(
      /\n19\nFor more, pass offset 20\. Add limit 49980 for up to 40,000 characters at once\.$/,
    );
    expect(rowsIn(await read({ limit: 1_234 }))).toHaveLength(1_234);
    for (const more of [{}, { groupBy: ['id'] }]) {
      expect((await read({ ...more, limit: 50_000 })).length).toBeGreaterThan(39_000);
    }
  });

  test('a single row is whole without being asked for so', async () => {
    const file = { name: 'big.ts', patch: patch(700) };
    const { read } = await serve(RichContent.table([...FILES, file]));
    expect(rowsIn(await read({ filters: [{ column: 'name', op: '=', value: 'big.ts' }] }))).toEqual([file]);
  });

  test('a row that is longer than a read goes on, and says where a match is', async () => {
    const row = { id: 'r', before: patch(3_000), after: `${'😀'.repeat(30_000)}needle` };
    const { read } = await serve(RichContent.table([row]));
    expect(await wholeRows(read, { limit: 1 })).toEqual([row]);
    const [, cellOffset] = /The match is at cellOffset (\d+)/.exec(await read({ search: 'needle', limit: 1 }));
    expect(await read({ search: 'needle', cellOffset })).toContain('😀needle');
    expect(await read({ cellOffset: 900_000 })).toContain('cellOffset is past the end');
  });

  test('any cells come back as they were', async () => {
    const unit = fc.constantFrom('a', ' ', ' | ', '\t', '\n', '\r', '"', '\\', '\\n', '…', '😀', '\x01');
    const times = fc.oneof({ arbitrary: fc.constant(1), weight: 8 }, fc.nat(9_000));
    const cell = fc.tuple(fc.string({ unit, minLength: 1 }), times).map(([text, times]) => text.repeat(times));
    const holds = async (rows) => {
      const { read } = await serve(RichContent.table(['a', 'b'], rows));
      expect(await wholeRows(read, { limit: 99 })).toEqual(rows.map(([a, b]) => ({ a, b })));
    };
    await fc.assert(fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 1 }), holds), {
      seed: 3,
      numRuns: 25,
    });
  });

  test('a wide row with long names and cells stays within a read', async () => {
    const headers = many(260, (at) => `${at}${'|'.repeat(90)}`);
    const { read } = await serve(RichContent.table(headers, [many(260, () => '\x01'.repeat(900))]));
    expect(await read({ limit: 1 })).toMatch(/\n60 more columns: name them in columns\.\n.* cellOffset \d+\.$/);
  });

  const encoding = { x: { field: 'name' }, y: { aggregate: 'count' } };
  test.each([
    ['a chart', RichContent.chart({ data: { values: FILES }, mark: 'bar', encoding }), {}],
    ['JSON', RichContent.json({ files: FILES }), { path: 'files', columns: ['name', 'patch'] }],
    ['a dashboard', RichContent.dashboard([RichContent.table(FILES)]), { part: '0' }],
    ['a tree', RichContent.tree(FILES.map(({ name, patch }) => ({ label: name, detail: patch }))), {}],
  ])('of %s are whole', async (_, content, place) => {
    const rows = rowsIn(await (await serve(content)).read({ ...place, limit: 30 }));
    expect(rows.map((row) => row.patch ?? row.detail)).toEqual(FILES.map((file) => file.patch));
  });
});

describe('JSON', () => {
  const value = { title: 'x', diff: patch(3_000), files: FILES, big: { patch: patch(700) } };

  test('a list is whole with the limit that a short read names', async () => {
    const { read } = await serve(RichContent.json(value));
    expect(await read({ path: 'files' })).toContain('\nLong values are cut. To get them whole, pass limit 30.\n');
    expect(JSON.parse(await read({ path: 'files', limit: 30 }))).toEqual(FILES);
    const lines = (await read({ path: 'files[*].patch', limit: 30 })).split('\n').slice(1);
    expect(lines).toEqual(FILES.map((file, at) => `files[${at}].patch: ${JSON.stringify(file.patch)}`));
  });

  test('one value needs no limit, and one that no read could hold is passed over', async () => {
    const { read } = await serve(RichContent.json(value));
    expect(JSON.parse(await read({ path: 'big' }))).toEqual(value.big);
    expect(JSON.parse(await read({ path: 'big.patch' }))).toBe(value.big.patch);
    expect(await read({ path: 'diff' })).toContain(value.diff.slice(0, 39_000));
    expect(await read({ path: 'diff', limit: 2_000 })).toMatch(/\nFor more, pass offset 2000\.$/);
    const listed = await read({ limit: 9 });
    expect(listed).toContain(`\nfiles: ${JSON.stringify(FILES)}\nLong values are cut. To read one, pass its path.`);
  });
});

describe('a log', () => {
  const log = many(5_000, (at) => ([999, 1_001, 3_999].includes(at) ? 'ERROR boom' : `INFO step ${at + 1}`));
  const content = RichContent.code(log.join('\n'), { language: 'log' });
  const numbersIn = (answer) => [...answer.matchAll(/^(\d+): /gm)].map(([, number]) => Number(number));

  test('gives its end, or a stretch, in one call', async () => {
    const { read } = await serve(content);
    expect(await read({})).toMatch(/For more, pass offset (\d+)\. Add limit \d+ for up to 40,000/);
    expect(numbersIn(await read({ offset: -1_500 }))).toEqual(many(1_500, (at) => 3_501 + at));
    expect(numbersIn(await read({ offset: 100, limit: 1_500 }))).toEqual(many(1_500, (at) => 101 + at));
    expect(numbersIn(await read({ search: 'boom', offset: -1 }))).toEqual([4_000]);
  });

  test('gives the lines around each match once, and the nearest if not all fit', async () => {
    const { read } = await serve(content);
    expect(numbersIn(await read({ search: 'boom', around: 2 }))).toEqual([
      ...many(7, (at) => 998 + at),
      ...many(5, (at) => 3_998 + at),
    ]);
    const wide = await read({ search: 'boom', offset: 2, around: 9_000 });
    expect(numbersIn(wide)).toEqual(expect.arrayContaining([3_200, 4_000, 4_800]));
    const filters = [{ column: 'level', op: '=', value: 'error' }];
    expect(await read({ filters, around: 2 })).toContain('around is only for a plain search');
  });

  test('gives a long line whole', async () => {
    const line = `${'a;'.repeat(9_000)}needle`;
    const { read } = await serve(RichContent.code(`first\n${line}`));
    for (const more of [{ offset: 1 }, { search: 'needle' }])
      expect(await read({ ...more, limit: 1 })).toContain(`2: ${line}`);
  });
});

const TEXT = many(6_000, (at) => (at === 4_000 ? 'Café | open' : `  line ${at}\r`)).join('\n');

describe.each([
  ['Markdown', RichContent.markdown(TEXT), {}],
  ['a long message', skillSuccess(TEXT, {}), { part: 'context' }],
])('%s', (_, content, place) => {
  test('is read verbatim, by a limit that counts characters unless it was meant as rows', async () => {
    const { read } = await serve(content);
    const [first, offset] = (await read({ ...place, limit: 40_000 })).split(/\nFor more, pass offset (\d+)\.$/);
    expect(first + (await read({ ...place, limit: 40_000, offset }))).toBe(TEXT);
    expect(await read({ ...place, limit: 3_000 })).toBe(`${TEXT.slice(0, 3_000)}\nFor more, pass offset 3000.`);
    const short = await read(place);
    expect(short).toMatch(/offset 7500\. Add limit 40000 for/);
    expect(await read({ ...place, limit: 100 })).toBe(short);
    expect(await read({ ...place, offset: -20_000 })).toBe(TEXT.slice(-20_000));
  });

  test('gives the lines around a match, and as many matches as are asked for', async () => {
    const { read } = await serve(content);
    expect(await read({ ...place, search: 'cafe', around: 1 })).toMatch(
      /^At offset \d+:\n {2}line 3999\r\nCafé \| open\n {2}line 4001\r$/,
    );
    expect((await read({ ...place, search: 'line 1', limit: 90 })).match(/^At offset/gm)).toHaveLength(90);
  });
});
