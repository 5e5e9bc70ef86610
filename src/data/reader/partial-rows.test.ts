import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { many, rootOf } from '../../../test/support/content.ts';
import { runNow } from '../../base/work.ts';
import { drawnIn } from './small-result.ts';

const auto = (value) => RichContent.auto(value).toDict();
const records = many(40, (id) => ({ id, region: ['North', 'South'][id % 2], amount: ((id * 37) % 90) + 11 }));
const json = JSON.stringify(records);
const lines = records.map((record) => JSON.stringify(record));
const csv = ['id,region,amount', ...records.map((record) => Object.values(record).join())].join('\n');
const markdown = csv.replace('\n', '\n---,---,---\n').replace(/^|$/gm, ',').replaceAll(',', '|');
const inResult = (texts, structured = undefined) =>
  runNow(drawnIn({ texts, files: [], structured })).parts.map(({ facts }) => facts?.caution);

/** The caution for these words in each place where a server may put them. */
const cautionsFor = (words) => [
  ...[csv, markdown, json].flatMap((rows) => [auto(`${words}\n\n${rows}`).facts?.caution, ...inResult([rows, words])]),
  ...[markdown, json].map((rows) => auto(`${rows}\n\n${words}`).facts?.caution),
  ...inResult([words, json]),
  ...inResult([words], { records }),
];

describe('words', () => {
  test.each([
    'showing 40 of 5,000',
    'Showing rows 41-80 of 80',
    '40 of 900 rows',
    'Results truncated to 40 rows. Use LIMIT/OFFSET.',
    'Found 5000 results (showing first 40):',
    'Found 5000 users:',
    '... 4600 more rows',
    '… and 12 more',
    '(Output limited to 40 rows)',
    '[truncated]',
    'Page 2 of 7',
    'only showing top 40 rows',
    '900 rows (40 shown)',
    '(41 rows)',
    '[5000 rows x 3 columns]',
    'Total rows: 5,000',
    'has_more: True',
    'Next cursor: c9f2',
    'Marker: c9f2',
  ])('such as "%s" are a caution wherever they stand', (words) => {
    expect(cautionsFor(words)).toEqual(many(10, () => expect.stringContaining('only a part')));
  });

  test.each([
    '(40 rows)',
    'showing 40 of 40',
    'Showing first 40 of 40 results',
    'Found 40 users:',
    'Found 2 regions:',
    'Output limited to 1000 rows',
    'Page 1 of 1',
    'The result was not truncated.',
    'truncated: false',
    'No more results available.',
    'Amounts are truncated to two decimals.',
    'Read from truncated.csv',
    'Based on 1,200 records of the survey.',
    'Top 40 customers',
    'Next cursor: None',
  ])('such as "%s" are none', (words) => expect(cautionsFor(words)).toEqual(many(10, () => undefined)));

  test('of a printed report are one only if it lacks a page', () => {
    const report = (last) => [1, 2].map((page) => `Page ${page} of ${last}\n${csv}\n`).join('\n');
    expect(auto(report(2)).facts.caution).toBeUndefined();
    expect(auto(report(3)).facts.caution).toBe('The rows may be only a part: "Page 1 of 3"');
  });

  test('that count fewer rows than there are say so', () => {
    expect(auto(`${markdown}\n\n(39 rows)`).facts.caution).toBe(
      'The table has 40 rows, but its source says "(39 rows)"',
    );
  });

  test('may count a total row, or the rows of another table', () => {
    const sum = records.reduce((all, { amount }) => all + amount, 0);
    const { facts } = auto(`${markdown}\n||Total|${sum}|\n\n(41 rows)`);
    expect(Object.keys(facts)).toEqual(['notes', 'total row']);
    const few = JSON.stringify(records.slice(0, 3));
    expect(inResult([json, '(40 rows)', few, '(3 rows)', 'Returned 43 rows.'])).toEqual([undefined, undefined]);
    expect(inResult([json, `${few}\n[truncated]`])).toEqual([undefined, expect.any(String)]);
  });
});

describe('fields', () => {
  test.each([
    [{ total: 5_000, has_more: true }, 'has_more is true, and total is 5000'],
    [{ rows_truncated: 40 }, 'rows_truncated is 40'],
    [{ offset: 'itrX/recY' }, 'offset leads to more'],
    [{ offset: 40, limit: 40 }, 'offset is 40'],
    [{ warnings: ['Output limited to 40 rows'] }, 'Output limited'],
    [{ rows_truncated: 0, offset: 0, limit: 100, total: 40 }, undefined],
    [{ offset: '+02:00' }, undefined],
  ])('%j say the same in a wrapper, a block and structured content', (fields, words) => {
    const cautions = [
      auto({ records, ...fields }).facts.caution,
      auto(`Rows:\n${json}\nPaging:\n${JSON.stringify(fields)}`).components[0].facts?.caution,
      ...inResult([csv, JSON.stringify(fields)]),
      ...inResult([...lines, JSON.stringify(fields)]),
      ...inResult([markdown], { records, ...fields }),
    ];
    expect(cautions).toEqual(many(5, () => words && expect.stringContaining(words)));
  });

  test('at an end of a list are a note, and no row', () => {
    const long = many(6_000, (id) => JSON.stringify({ id, amount: 2 }));
    expect(auto([...long, '{"truncated":true}'].join('\n'))).toMatchObject({
      headers: ['id', 'amount'],
      rows: { length: 6_000 },
      facts: { notes: ['{"truncated":true}'], caution: 'The rows are only a part: truncated is true.' },
    });
    expect(auto(['{"count":40}', ...lines].join('\n'))).toEqual({ ...auto(json), facts: { notes: ['{"count":40}'] } });
    expect(auto([...records, '... 60 more items']).facts.caution).toContain('60 more items');
    expect(auto([...records, { id: 40, region: 'East', total: 7 }]).rows).toHaveLength(41);
    expect(auto([...records, { error: 'timeout' }]).rows).toHaveLength(41);
  });

  test('in any one record are a caution on the lists in the records', async () => {
    const notesAt = async (path, fields) => {
      const root = rootOf(RichContent.json(many(3, (id) => ({ id, total: 90, done: false, ...fields(id === 2) }))));
      return (await (await root.tableAt(path)).query({ offset: 0, limit: 0 })).notes;
    };
    const nodes = [{ name: 'bug' }];
    expect(
      await notesAt('[*].labels.nodes', (hasNextPage) => ({ labels: { pageInfo: { hasNextPage }, nodes } })),
    ).toEqual([
      'The rows are only a part: pageInfo.hasNextPage is true. That is said of [2].labels.nodes, and may hold for others.',
    ]);
    expect(await notesAt('[*].tags', (isCut) => ({ tags: nodes, tags_count: isCut ? 9 : 1 }))).toHaveLength(1);
    expect(await notesAt('[*].tags', () => ({ tags: nodes }))).toEqual([]);
  });
});
