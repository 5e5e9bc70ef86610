import fc from 'fast-check';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { call, connect, handleOf, textOf } from '../../../../test/support/connect.ts';
import { many, rootOf, summarize } from '../../../../test/support/content.ts';
import { LONG_READ_BUDGET, READ_BUDGET } from '../../../protocol/budgets.ts';

async function held(text, language) {
  const vitrine = new Vitrine();
  vitrine.registerTool('subject', {}, () => RichContent.code(text, { language }));
  const client = await connect(vitrine);
  const result = await call(client, 'subject');
  const read = async (args) => textOf(await call(client, 'vitrine_read_result', { handle: handleOf(result), ...args }));
  return { summary: textOf(result), read };
}

/** The numbered lines of all answers, as `[number, text]`. */
async function readToEnd(read, budget = READ_BUDGET) {
  const entries = [];
  for (let offset = 0; offset !== undefined; ) {
    const answer = await read({ offset });
    expect(answer.length).toBeLessThanOrEqual(budget);
    const lines = answer.split('\n').slice(1);
    const more = /^For more, pass offset (\d+)\./.exec(lines.at(-1));
    offset = more ? Number(more[1]) : undefined;
    for (const line of more ? lines.slice(0, -1) : lines) entries.push(/^(\d+)[^:]*: (.*)/s.exec(line).slice(1));
  }
  return entries;
}

const BUILD_LOG = many(5_000, (index) => {
  if (index === 2_000)
    return 'ERROR Upload failed\nTraceback (most recent call last):\n  File "a.py"\nOSError: no space';
  return index % 1_000 === 7 ? `\x1b[31mERROR\x1b[0m Job ${index} timed out` : `INFO Job ${index} done`;
}).join('\n');

describe('the summary', () => {
  test('of a log has its levels, its errors and its end', async () => {
    const { summary } = await held(BUILD_LOG, 'log');
    expect(summary.split('\n').slice(0, 6)).toEqual([
      'Log: 5,003 lines. Entries by level: 6 error (9 lines), 4,994 info.',
      'Errors:',
      '8: ERROR Job 7 timed out [5 like this, the last at line 4011; numbers differ]',
      '2001: ERROR Upload failed',
      '2004: OSError: no space',
      'It ends:',
    ]);
    expect(summary).toContain('5003: INFO Job 4999 done\nTo read lines, pass offset');
  });

  test('of many different errors has the first, the last, and how many are left out', async () => {
    const word = (index) => [...String(index)].map((digit) => 'ghijklmnop'[digit]).join('');
    const log = many(3_000, (index) => `ERROR no ${word(index)}`).join('\n');
    const [errors] = (await summarize(RichContent.code(log, { language: 'log' }), 1_500)).split('\nIt ends');
    expect(errors).toMatch(/\n1: ERROR no g\n.*\n3000: ERROR no ippp\n/s);
    const unlisted = Number(/and ([\d,]+) more errors/.exec(errors)[1].replace(',', ''));
    expect(unlisted + errors.match(/ERROR/g).length).toBe(3_000);
  });

  test.each([
    [401, '; numbers differ: 503 ×199, 401 at line 58]'],
    [503, ']'],
  ])('says whether folded errors differ in more than their times: %i', async (status, ending) => {
    const log = many(200, (index) => `12:00:00.${index} ERROR upstream returned ${index === 57 ? status : 503}`);
    expect((await held(log.join('\n'), 'log')).summary).toContain(`503 [200 like this, the last at line 200${ending}`);
  });

  test.each([
    [40, 'src/part0/: file0.ts (+1 -1, line 1), file4.ts (+1 -1, line 21)'],
    [120, 'src/part0/: file0.ts, file4.ts'],
  ])('of a diff names each of %i files', async (files, line) => {
    const paths = many(files, (at) => `src/part${at % 4}/file${at}.ts`);
    const diff = paths.map((path) => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-a\n+b`).join('\n');
    const { summary } = await held(diff, 'diff');
    expect([summary.includes(line), summary.match(/file\d+\.ts/g).length >= files]).toEqual([true, true]);
  });

  test('says when no level is known', async () => {
    expect((await held('started\nstopped', 'log')).summary).toContain('No line states a level');
  });

  test('of long code has its start, and of one long line too', async () => {
    const source = many(900, (index) => `  x${index} = 1`).join('\n');
    expect((await held(source, 'py')).summary).toMatch(/^Code \(py\): 900 lines\.\nThe first \d+ lines:\n {2}x0 = 1\n/);
    expect((await held('ab'.repeat(9_000))).summary).toMatch(/^Text: 1 line\.\nIt starts:\n(ab){500}.*…\nTo read/);
  });

  test.each(['log', 'diff', 'c', undefined])('of %s needs no cutting at any room', async (language) => {
    const root = rootOf(RichContent.code(`${BUILD_LOG}\n+${'x'.repeat(3_000)}`, { language }));
    for (let room = 500; room < 2_000; room += 37) expect(await root.summarize(room)).toMatch(/Columns: line.*text\.$/);
  });
});

describe('reading', () => {
  test('gives numbered lines as they are written', async () => {
    const { read } = await held('a\n\tif x | y:\n\n    pass \\n\nz\n', 'python');
    expect(await read({ offset: 1, limit: 3, filters: [], drawn: false })).toBe(
      'Lines 2 to 4 of 5.\n2: \tif x | y:\n3: \n4:     pass \\n\nFor more, pass offset 4.',
    );
    expect(await read({ offset: 5 })).toBe('No lines here, of 5.');
    expect(await read({ offset: -1.5 })).toContain('offset must be a whole number');
  });

  test('hides nothing in source, and gives a diff the numbers that the person sees', async () => {
    expect(await (await held('a\rb\x1b[8m\n', 'c')).read()).toContain('1: a␍b␛[8m');
    expect(await (await held('@@ -7,2 +9,2 @@\n a\n-b\n+c', 'diff')).read()).toContain(
      '2 [7,9]:  a\n3 [8,]: -b\n4 [,10]: +c',
    );
  });

  test('searches past colours, case and accents', async () => {
    const { read } = await held(`${BUILD_LOG}\nCafé`, 'log');
    expect(await read({ search: 'error job', offset: 1, limit: 1 })).toBe(
      'Matches 2 to 2 of 5 lines that match, among 5,004.\n1008: ERROR Job 1007 timed out\nFor more, pass offset 2.',
    );
    expect(await read({ search: 'CAFE' })).toContain('5004: Café');
    expect(await read({ search: '31m' })).toBe('"31m" is in none of the 5,004 lines.');
  });

  test('finds every hit in a minified line, and can read on from one', async () => {
    const { read } = await held(many(100, (index) => `${'é;'.repeat(900)}needle${index}!`).join(''), 'js');
    const hits = await readToEnd((args) => read({ ...args, search: 'NEEDLE' }));
    expect(hits.map(([, text]) => /needle(\d+)!/.exec(text)[1])).toEqual(many(100, String));
    const offset = Number(/at offset (\d+)/.exec(await read({ search: 'needle77' }))[1]);
    expect(await read({ offset })).toMatch(/: [é;]{150}needle77!.*needle78/);
  });

  test('leaves filters and groups to the rows', async () => {
    const { read } = await held(BUILD_LOG, 'log');
    const aggregate = [{ op: 'distinct', column: 'entry' }, { op: 'count' }];
    expect(await read({ groupBy: [{ column: 'level' }], aggregate })).toContain('error | 6 | 9');
    expect(await read({ filters: [{ column: 'entry', op: '=', value: 2001 }] })).toContain(
      '2004 | error | 2001 | OSError: no space',
    );
  });
});

const unit = fc.constantFrom('a', 'B', ' ', '\t', ':', '|', '"', '\\', 'é', 'ß', '東', '😀', '’');
const line = fc
  .tuple(fc.string({ unit }), fc.oneof({ arbitrary: fc.constant(1), weight: 6 }, fc.nat(4_000)))
  .map(([text, times]) => text.repeat(times));
const lines = fc.array(line, { maxLength: 40, size: 'max' });
const SEEDED = { seed: 1, numRuns: 60 };

test('paging gives back every character, to the model and to the view', async () => {
  const language = fc.constantFrom('log', 'diff', 'python', undefined);
  const limit = fc.option(fc.integer({ min: 1, max: 9 }));
  const joined = (pieces) => {
    const all = [];
    for (const [number, text] of pieces) all[number - 1] = (all[number - 1] ?? '') + text;
    return all;
  };
  const holds = async (lines, language, lineBreak, limit) => {
    const root = rootOf(RichContent.code(lines.map((each) => each + lineBreak).join(''), { language }));
    const budget = limit ? LONG_READ_BUDGET : READ_BUDGET;
    expect(joined(await readToEnd((args) => root.read({ ...args, limit }), budget))).toEqual(lines);
    const { rowCount } = await root.view(0).then(({ view }) => view);
    const rows = [];
    while (rows.length < rowCount) rows.push(...(await root.page({ offset: rows.length })));
    expect(joined(rows.map(({ line, text }) => [line, text]))).toEqual(lines);
  };
  await fc.assert(fc.asyncProperty(lines, language, fc.constantFrom('\n', '\r\n'), limit, holds), SEEDED);
});

test('the model, the view and a filter on the text find the same lines', async () => {
  const holds = async (lines, search) => {
    const root = rootOf(RichContent.code(lines.join('\n')));
    const filters = [{ column: 1, op: 'contains', values: [search] }];
    const { total } = await (await root.table()).query({ filters, offset: 0, limit: 0 });
    expect((await root.page({ search })).lines).toBe(total);
    expect(await root.read({ search })).toContain(total > 0 ? `of ${total} line` : 'is in none');
  };
  const search = fc.string({ unit, minLength: 1, maxLength: 3 }).filter((text) => text.trim() !== '');
  await fc.assert(fc.asyncProperty(lines, search, holds), SEEDED);
});

test('a colour lasts into a later page, in any spelling', async () => {
  const root = rootOf(RichContent.code('\x1b[1;38:2::1:2:3ma\nb\nc\x1b[22;48;5;196md\x1b[me'));
  expect((await root.page({ offset: 2 }))[0].spans).toEqual([
    [0, 1, { color: [1, 2, 3], decorations: ['bold'] }],
    [1, 2, { color: [1, 2, 3], background: [255, 0, 0] }],
  ]);
});

test('bad input gets a clear error', async () => {
  expect(() => RichContent.code(7)).toThrow(/text/);
  expect(() => RichContent.code('\n'.repeat(10_000_001))).toThrow('limit of 10,000,000 lines');
  const root = rootOf(RichContent.code('x'.repeat(600_000)));
  await expect(root.page({ levels: ['loud'] })).rejects.toThrow('must be one of: error, warn');
  await expect(root.page({ whole: true })).rejects.toThrow('only be read in pages');
});
