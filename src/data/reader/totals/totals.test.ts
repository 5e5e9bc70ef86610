import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';

const read = (value) => RichContent.auto(value).toDict();
const labelsOf = ({ rows }) => rows.map(([label]) => label).join(' ');

test.each([
  'Total',
  'Total revenue',
  'GRAND TOTAL:',
  '**Total**',
  'Gesamtergebnis',
  'Endsumme',
  'Total général',
  'Totale',
  'Итого',
  '合計',
  'Sum of all',
  'All',
  '',
])('a row named %j that adds up is set aside', (label) => {
  const table = read(`name,n,price\na,10,1.5\nb,25,2.5\nc,7,2\n${label},42,2`);
  expect(labelsOf(table)).toBe('a b c');
  expect(table.facts).toEqual({ 'total row': { ...(label && { name: label }), n: '42', price: '2' } });
});

test.each([
  ['subtotals', 'r,n\na,1\nb,5\nTotal North,6\nc,4\nTotal South,4\nGrand total,10', 'a b c'],
  ['subtotals in a second column', 'r,s,n\na,x,1\na,y,5\na,Total,6\nb,x,4\nb,y,4\nb,Total,8', 'a a b b'],
  [
    'three levels',
    'r,n\na,1\nb,5\nSum,6\nc,4\nd,9\nSum,13\nTotal A,19\ne,2\nf,1\nSum,3\ng,8\nSum,8\nTotal B,11\nTotal,30',
    'a b c d e f g',
  ],
  [
    'subtotals at the end',
    'r,n\nNorth,1\nSouth,5\nNorth,2\nSouth,9\nTotal North,3\nTotal South,14',
    'North South North South',
  ],
  ['a total above its parts', 'r,n\nTotal,12\na,5\nb,7', 'a b'],
  ['decimal commas', 'r;n\na;1.000\nb;2,5\nSumme;1.002,5', 'a b'],
  ['rounded numbers', 'r,n,share\na,1000.33,33.3\nb,1000.33,33.3\nc,1000.33,33.3\nTotal,3001.00,100.0', 'a b c'],
  ['a label among dates', 'day,n\n2024-01-01,5\n2024-01-02,7\nTotal,12', '2024-01-01 2024-01-02'],
  ['an index that goes on', ',r,n\n0,a,5\n1,b,7\n2,Total,12', '0 1'],
  ['statistics below the total', 'r,n\na,5\nb,7\nTotal,12\nAverage,6\nMax,7\nCount,2', 'a b'],
  [
    'dated subtotals',
    'r,day,n\na,2024-01-05,5\nb,2024-01-09,7\nTotal January,2024-01-31,12\nc,2024-02-01,3\nTotal February,2024-02-29,3',
    'a b c',
  ],
  [
    'sections of a statement',
    'r,n\nIn,\na,9\nb,5\nTotal in,14\nMargin,3\nOut,\nc,2\nd,6\nTotal out,8',
    'In a b Margin Out c d',
  ],
  ['one subtotal that names its group', 'r,c,n\nN,a,5\nN,b,7\nTotal N,,12\nS,c,3\nS,d,4', 'N N S S'],
  ['a company among the rows', 'r,n\nShell,40\nTotal,20\nEsso,35\nGrand total,95', 'Shell Total Esso'],
  ['bold Markdown', '| r | n |\n|---|---|\n| a | 5 |\n| b | 7 |\n| **Total** | **12** |', 'a b'],
  [
    'records',
    [
      { r: 'a', n: 5 },
      { r: 'b', n: 7 },
      { r: 'c', n: 1 },
      { r: null, n: 13 },
    ],
    'a b c',
  ],
])('%s', (_, text, labels) => expect(labelsOf(read(text))).toBe(labels));

test.each([
  ['a name alone', 'station,litres\nShell,40\nEsso,35\nTotal,20', 3, 'named like one ("Total")'],
  [
    'a sum beside a number out of range',
    'firm,staff,founded\nShell,10,1907\nBP,20,1909\nTotal,30,1924',
    3,
    'named like one',
  ],
  ['a sum beside words of its own', 'firm,seat,n\nShell,London,10\nEni,Rome,20\nTotal,Paris,30', 3, 'named like one'],
  ['a number that only counts', 'id,firm,n\n1,Shell,10\n2,BP,20\n3,Total,15', 3, 'named like one'],
  ['no label under two rows', 'name,n\na,1\nb,1\n,2', 3, 'one row is the sum'],
  ['a sum with no name', 'r,n\na,4\nb,5\nc,8\nWorld,17', 4, 'one row is the sum'],
  ['a sum by chance among the rows', 'firm,n\nShell,40\nAral,60\nTotal,100\nEsso,55\nBP,30', 5, 'named like one'],
  [
    'one equal row above',
    'day,payee,n\n2024-01-15,Shell,30\n2024-02-15,Total Fitness,30\n2024-02-20,Esso,42',
    3,
    'named like one',
  ],
  ['no label among the rows', 'r,n\na,1\nb,1\nc,1\n,3\nd,2\ne,4', 6, 'one row is the sum'],
  ['subtotals that lack one label', 'r,s,n\nN,a,10\nN,b,25\nN,,35\nS,a,3\nS,b,8\nS,,11', 6, '2 rows are sums'],
  ['subtotals named by stars', 'a,r,n\n40,N,100\n41,N,250\n*,N,350\n40,S,70\n41,S,20\n*,S,90\n**,,440', 7, 'are sums'],
  ['a sum with no name among the rows', 'r,n\nDesk,100\nChair,250\nLamp,50\nNet,400\nVAT,80', 5, 'one row is the sum'],
  ['a sum with no name above the rows', 'r,n\nWorld,17\na,4\nb,5\nc,8', 4, 'one row is the sum'],
  ['a closing balance', 'day,text,n\n2024-01-05,a,4\n2024-01-09,b,5\n2024-01-31,Kontostand,1009', 3, 'named like one'],
  ['a sum with no name near the end', `r,n\n${'a,1\nb,2\n'.repeat(100)}Net,300\nVAT,60`, 202, 'one row is the sum'],
  ['no label and no sum', 'r,n\na,4\nb,5\nc,8\n,3', 4, 'the last row has no label'],
  [
    'a category that seldom adds up',
    'kind,n\na,1\nb,2\nTotal loss,3\nTotal loss,9\na,5\nTotal loss,4\nTotal loss,7\nTotal loss,8',
    8,
    '5 rows are',
  ],
])('%s stays, with a caution', (_, text, length, words) => {
  const { rows, facts } = read(text);
  expect([rows.length, facts]).toEqual([length, { caution: expect.stringContaining(words) }]);
});

test.each([
  'id,n\n1,5\n2,9\n3,7',
  'r,measure,n\na,Population total,5\nb,Population total,5',
  'r,n\na,1\nb,2\nc,3',
  'r,place\na,0\nb,1\nc,2\nd,3',
  'r,n\nSumatra,1\nSummer,5\nTotally,6\nR226sum,2',
  'r,n\na,0\nb,0\nc,1\nd,1',
  'r,n\n,1\nb,4\n,2\nd,1\n,3',
])('%j has nothing in doubt', (text) => expect(read(text).facts).toBeUndefined());

test('many subtotals are kept in a part of their own', () => {
  const groups = Array.from(
    { length: 300 },
    (_, group) => `g${group},${group}\ng${group},2\nTotal g${group},${group + 2}`,
  );
  const [table, notes] = read(`r,n\n${groups.join('\n')}`).components;
  expect([table.rows.length, notes.text.split('\n').length]).toEqual([600, 300]);
  expect(notes.text).toContain('subtotal rows: {"r":"Total g299","n":"301"}');
});

test('records whose titles have the word stay, and are in no doubt', () => {
  const record = fc.record({
    title: fc.constantFrom('Fix total in cart', 'Crash', 'Typo', 'Slow', 'Login'),
    comments: fc.nat(4),
  });
  fc.assert(
    fc.property(fc.array(record, { minLength: 60, maxLength: 120 }), (some) => {
      const issues = [...some, { title: 'Last', comments: 1 }].map((each, id) => ({ id, ...each }));
      expect(read(issues).rows).toHaveLength(issues.length);
      expect(read(issues).facts).toBeUndefined();
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a series that rises by even steps from zero has no total in doubt', () => {
  const rows = Array.from({ length: 30 }, (_, id) => `${id},svc${id % 5},${(id * 7.31).toFixed(2)}`);
  expect(RichContent.auto(`id,service,ms\n${rows.join('\n')}`).toDict().facts).toBeUndefined();
});
