import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many } from '../../../../test/support/content.ts';
import { readFixture } from '../../../../test/support/files.ts';

const auto = (text) => RichContent.auto(text).toDict();
const HEAD = '<tr><th>name</th><th>qty</th></tr>';
const BODY = '<tr><td>a</td><td>1</td></tr><tr><td>b</td><td>2</td></tr>';
const TABLE = `<table>${HEAD}${BODY}</table>`;
const PLAIN = {
  kind: 'table',
  headers: ['name', 'qty'],
  rows: [
    ['a', '1'],
    ['b', '2'],
  ],
};

test.each([
  ['th', TABLE],
  ['thead', `<table><thead>${HEAD.replaceAll('th', 'td')}</thead>${BODY}</table>`],
  ['no marked header', `<table>${HEAD.replaceAll('th', 'td')}${BODY}</table>`],
  ['no end tags', '<TABLE><thead><tr><th>name<th>qty<tbody><tr><td><b>a<td><p>1<tr><th>b<td>2</TABLE>'],
  ['a repeated header', `<table>${HEAD}${BODY.replace('</tr>', `</tr>${HEAD}`)}</table>`],
  [
    'a page around it',
    `<!doctype html><html><head><style>td { color: red }</style></head><body>${TABLE}</body></html>`,
  ],
  ['a fence', `\`\`\`html\n${TABLE}\n\`\`\``],
])('a table with %s', (_, text) => {
  expect(auto(text)).toEqual(PLAIN);
});

test('many rows whose markup is never closed', () => {
  expect(auto(`<table>${HEAD}${'<tr><td><font>a<td><p>1'.repeat(500)}</table>`).rows).toHaveLength(500);
});

test("pandas' table, with an index of two levels", async () => {
  expect(await readFixture('pandas.html')).toEqual({
    kind: 'table',
    headers: ['region', 'year', 'a & b'],
    rows: [
      ['North', '2023', '1.5'],
      ['North', '2024', 'NaN'],
      ['South', '2023', '4.0'],
    ],
  });
});

test.each([
  ['&lt;b&gt; &amp;amp; &euro;&#x1F600;&notanentity', '<b> &amp; €😀¬anentity'],
  ['\n  <b>one</b>\n  <i>t</i>wo ', 'one two'],
  ['1<br>200', '1\n200'],
  ['<del>10</del>8', '10\n8'],
  ['100<sup>1</sup>', '100^1'],
  ['<span style="display: none"><b>007</b></span>7', '7'],
  ['1&nbsp;200&nbsp;', '1\u00a0200'],
])('the cell %j is %j', (markup, cell) => {
  expect(auto(TABLE.replace('>a<', `>${markup}<`)).rows[0]).toEqual([cell, '1']);
});

test('addresses get a column of their own', () => {
  expect(auto(TABLE.replace('>a<', '><a href="/a?x=1&amp;y&copy=2">a</a><'))).toMatchObject({
    headers: ['name', 'name link', 'qty'],
    rows: [
      ['a', '/a?x=1&y&copy=2', '1'],
      ['b', '', '2'],
    ],
  });
});

test('a spanned label is in each row, and a spanned figure in one', () => {
  const { title, headers, rows, facts } = auto(`<table>
    <tr><th colspan=3>Sales</th>
    <tr><th rowspan=2>region<th colspan=2>2024<tr><th>Q1<th>Q2
    <tr><td rowspan=2>North<td rowspan=2>$10<td>1<tr><td>2
    <tr><td>South<td colspan=2>$40</table>`);
  expect([title, headers]).toEqual(['Sales', ['region', '2024 Q1', '2024 Q2']]);
  expect(rows).toEqual([
    ['North', '$10', '1'],
    ['North', '', '2'],
    ['South', '$40', ''],
  ]);
  expect(facts.caution).toContain('counts once');
});

test('a total is set aside, also in a foot before the body', () => {
  const { rows, facts } = auto(`<table><thead>${HEAD}<tfoot><tr><td>Total<td>3<tbody>${BODY}</table>`);
  expect([rows, JSON.stringify(facts)]).toEqual([PLAIN.rows, expect.stringContaining('Total')]);
});

test('words across the foot are a note', () => {
  const text = `<table>${HEAD}${BODY}<tfoot><tr><td colspan=2>Counted in May</table>`;
  expect(auto(text)).toEqual({ ...PLAIN, facts: { notes: ['Counted in May'] } });
});

test('each table has its caption or heading, and the words around it', () => {
  const captioned = TABLE.replace('<tr>', '<caption>South</caption><tr>');
  expect(auto(`<h2>North</h2><p>In stock.</p>${TABLE}<h2>Others</h2>${captioned}2 of 90 rows`).components).toEqual([
    { ...PLAIN, title: 'North', facts: { notes: ['In stock.'] } },
    {
      ...PLAIN,
      title: 'South',
      facts: { notes: ['Others', '2 of 90 rows'], caution: expect.stringContaining('2 of 90') },
    },
  ]);
});

test('a table that is cut short or shortened says so', () => {
  expect(auto(TABLE.slice(0, -18)).facts.caution).toContain('cut short');
  expect(auto(TABLE.replace('<tr><td>b', '<tr><th>...<td>...<tr><td>b')).facts.caution).toContain('left out');
});

test.each([
  ['an article', `${many(30, (at) => `<p>This is paragraph ${at} of the article.</p>`).join('')}${TABLE}`],
  ['a page with a script', `${TABLE}<script>start()</script>`],
  ['a layout', `<table><tr><td>Menu<td>${TABLE}</table>`],
  ['a form', TABLE.replace('>1<', '><input value="1"><')],
  ['JavaScript', `const html = \`${TABLE}\`;`],
  ['Python', `print("${TABLE}")`],
  ['JSX', `<table>${HEAD}{rows.map((row) => <tr><td>a</td><td>1</td></tr>)}</table>`],
  ['a template', TABLE.replace('>a<', '>{{ row.name }}<')],
  ['PHP', TABLE.replace('>a<', '><?= $name ?><')],
  ['a sentence', 'Use a <table> for rows.'],
])('%s stays text', (_, text) => {
  expect(auto(text)).toMatchObject({ kind: 'code', text });
});

test('a CSV with a table in a cell is the CSV', () => {
  expect(auto(`id,html\n1,"${TABLE}"\n2,"${TABLE}"`).headers).toEqual(['id', 'html']);
});

const sheetFrom = (first, rows, after = '') =>
  `<table><tr><th></th><th>A</th><th>B</th></tr>${rows
    .map((cells, index) => `<tr><th>${first + index}</th><td>${cells.join('</td><td>')}</td></tr>`)
    .join('')}</table>${after}`;

test("a sheet's column letters and row numbers are neither its header nor its data", () => {
  expect(auto(sheetFrom(1, [PLAIN.headers, ...PLAIN.rows]))).toEqual(PLAIN);
  const more = '<p>This sheet has more ranges.</p><code>{ "range": "A4:B9" }</code>';
  expect(auto(sheetFrom(3, [PLAIN.headers, ...PLAIN.rows], more))).toMatchObject({
    ...PLAIN,
    facts: { caution: 'The rows may be only a part: "This sheet has more ranges."' },
  });
});

test('a later page of a sheet keeps its first row, under the letters', () => {
  expect(auto(sheetFrom(667, PLAIN.rows))).toMatchObject({
    headers: ['row', 'A', 'B'],
    rows: [
      ['667', 'a', '1'],
      ['668', 'b', '2'],
    ],
    facts: { caution: expect.stringContaining('start at row 667') },
  });
});

test('columns that are only named A and B keep those names', () => {
  const rows = [PLAIN.headers, ...PLAIN.rows];
  const ofPandas = sheetFrom(1, rows).replace('<tr>', '<thead><tr>').replace('</tr>', '</tr></thead>');
  for (const text of [ofPandas, sheetFrom(0, rows), sheetFrom(1, rows).replace('<th>3<', '<th>7<')]) {
    expect(auto(text).headers.slice(1)).toEqual(['A', 'B']);
  }
});
