import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { many, rootOf, summarize } from '../../test/support/content.ts';

const names = ['Big Film', 'Château, Nuit'];
const records = many(400, (id) => ({ id, project: names[id % 2] }));
const withoutCounts = (text) => text.replace(/ \([\d,]+( rows?)?\)/g, '');
const encoding = { x: { field: 'project' }, y: { aggregate: 'count' } };

test.each([
  ['table', RichContent.table(records)],
  ['chart', RichContent.chart({ data: { values: records }, mark: 'bar', encoding })],
  ['form', RichContent.form({ type: 'object', properties: { project: { enum: names } } })],
])('a value with a comma reads as one in the summary of a %s', async (_, rich) => {
  expect(withoutCounts(await summarize(rich, 1_800))).toContain('Big Film, "Château, Nuit"');
});

const ROOM = 1_700;

test("a table's few values have their numbers of rows, with each spelling apart and without the empty cells", async () => {
  const statusOf = (id) => (id < 3 ? ['', 'open ', 'N/A'][id] : id % 4 ? 'Open' : 'Closed');
  const summaryOf = (length) =>
    summarize(RichContent.table(many(length, (id) => ({ id, status: statusOf(id) }))), ROOM);
  expect(await summaryOf(4_000)).toMatch(
    /- status: text, Open \(2,998 rows\), Closed \(999\), "open " \(1\).*; \d empty/,
  );
  expect(await summaryOf(10_001)).toContain('- status: text, Open, Closed, ');
});

describe.each([
  ['table', RichContent.table, (name) => `- ${name}: text, `],
  ['JSON list', RichContent.json, (name) => `- [*].${name}: `],
])('in the summary of a %s', (_, make, lead) => {
  const valuesOf = async (name, length, cell) => {
    const summary = await summarize(make(many(length, (id) => ({ id, [name]: cell(id) }))), ROOM);
    return withoutCounts(summary)
      .split('\n')
      .find((line) => line.startsWith(lead(name)))
      ?.slice(lead(name).length);
  };

  test('few values are all listed, with the commonest first and a rare spelling too', async () => {
    const status = (id) => (id === 9_000 ? ' shipped' : id % 4 ? 'Shipped' : 'Open');
    expect(await valuesOf('status', 10_000, status)).toBe('Shipped, Open, " shipped"');
    expect((await valuesOf('state', 600, (id) => `S${id % 60}`)).split(', ')).toEqual(many(60, (id) => `S${id}`));
  });

  test('many values are marked as samples, and spellings that differ are pointed out', async () => {
    const city = (id) => (id === 999 ? 'paris ' : id % 3 === 2 ? 'Paris' : `Town ${id}`);
    expect(await valuesOf('city', 1_000, city)).toMatch(
      /^668 distinct values, such as Paris, Town 0, .*; spellings vary \("Paris" and "paris "\)$/,
    );
  });

  test('a value shows where it ends, what cannot be seen in it, and whether it was cut', async () => {
    const texts = ['say "hi"', 'a; b', 'no\u00a0break', 'two  spaces', 'wait…', "O'Neil", 'x'.repeat(90)];
    expect(await valuesOf('note', 700, (id) => texts[id % 7])).toBe(
      `"say \\"hi\\"", "a; b", "no\\u00a0break", "two  spaces", "wait…", O'Neil, "${'x'.repeat(79)}"…`,
    );
  });

  test('the titles of a few records get room before the values of their other fields', async () => {
    const fields = (id) => Object.fromEntries(many(24, (at) => [`field${at}`, at % 2 ? id * at : `value ${id % 6}`]));
    const issues = many(20, (id) => ({ ...fields(id), title: `The editor fails to save file ${id}` }));
    expect(await summarize(make(issues), ROOM)).toContain(issues.map(({ title }) => title).join(', '));
  });

  test('titles get room before addresses, and every field is named', async () => {
    const links = (id) => Object.fromEntries(many(45, (at) => [`link_${at}_url`, `https://example.org/${at}/${id}`]));
    const issues = many(30, (id) => ({ ...links(id), title: `The editor fails to save file ${id}`, state: 'open' }));
    const summary = await summarize(make(issues), ROOM);
    expect(summary).toContain(many(12, (id) => issues[id].title).join(', '));
    for (const name of Object.keys(issues[0])) expect(summary).toContain(name);
  });
});

test('a small table shows the spaces around a cell, and a long name whole', async () => {
  const name = 'How likely are you to recommend us to a friend or to a colleague?';
  const summary = await summarize(RichContent.table([name, 'net '], [['Very ', 1]]), ROOM);
  expect(summary).toContain(`- ${name}: text\n- "net ": number\n`);
  expect(summary).toMatch(/\n"Very " \| 1$/);
});

test('a wide table names as many columns as fit, and counts the others, in any room', async () => {
  const root = rootOf(
    RichContent.table(
      many(300, (at) => `c${at}`),
      many(9, (row) => many(300, (at) => (at % 9 ? row : `t${row}`))),
    ),
  );
  for (let room = 80; room < 2_400; room += 53) {
    const summary = await root.summarize(room);
    const others = Number(/… and (\d+) more columns?$/.exec(summary)?.[1] ?? 0);
    expect(summary.match(/\bc\d+\b/g)).toHaveLength(300 - others);
    expect(others === 0).toBe(room > 1_740);
    expect(summary).not.toMatch(/…$/);
  }
});

const tables = many(40, (id) => `table_${id}`);

test.each([
  [
    'a map',
    RichContent.json(Object.fromEntries(many(40, (id) => [`${id}-t`, { rows: id, about: 'x'.repeat(50) }]))),
    many(40, (id) => `${id}-t`),
  ],
  [
    'a chart',
    RichContent.chart({ data: { values: tables.map((project) => ({ project })) }, mark: 'bar', encoding }),
    tables.toSorted(),
  ],
  [
    'Chart.js',
    RichContent.chart({ type: 'bar', data: { labels: tables, datasets: [{ data: many(40, Number) }] } }),
    tables,
  ],
])('the summary of %s has all of its names', async (_, rich, all) => {
  expect(await summarize(rich, ROOM)).toContain(all.join(', '));
});

test('a tree names what is inside its closed nodes', async () => {
  const node = (label, size) => ({ label, children: many(size, (id) => ({ label: `${label}${id}` })) });
  const summary = await summarize(RichContent.tree([node('a', 2), node('b', 900)]), ROOM);
  expect(summary).toMatch(/\n- a \[2 inside: a0, a1\]\n- b \[900 inside, such as b0, b1, .*\]$/);
});

test.each([
  [
    'table',
    RichContent.table(many(900, (id) => ({ name: `The name of number ${id}`, title: `The title of number ${id}` }))),
  ],
  ['text', RichContent.markdown('word '.repeat(900))],
])('a %s in a dashboard gets the room that later parts do not use', async (_, large) => {
  const summary = await summarize(RichContent.dashboard([large, ...many(3, () => RichContent.markdown('Hi'))]), ROOM);
  expect(summary.length).toBeGreaterThan(0.9 * ROOM);
  expect(summary).toMatch(/\nPart 3: Markdown:\nHi$/);
});
