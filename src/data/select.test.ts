import fc from 'fast-check';
import { expect, test } from 'vitest';
import { selectRows } from './select.ts';

const pick = (cells, query) =>
  selectRows(
    cells.map((cell) => [cell]),
    query,
  )
    .slice(0, Infinity)
    .map((index) => cells[index]);

test.each([
  [
    'numbers, however written',
    ['-Infinity', -10, '-2', 0.5, '$9', 10, '12%', '1,200', '1e4', '9007199254740992', '9007199254740993'],
  ],
  [
    'dates, in any zone',
    ['Feb 3, 2025', '2026-01-01T01:00:00+05:00', '2026-01-01', '2026-01-01 00:30', 'Fri, 02 Jan 2026 00:00:00 GMT'],
  ],
  ['text, naturally', ['Apple', 'éclair', 'frame2', 'Frame003', 'frame10', 'frame10b', 'v1.9.0', 'v1.10.0', 'zebra']],
  ['numbers before dates before text', [5, '2020-01-01', 'a', true]],
])('it sorts %s, with empty cells last', (_, sorted) => {
  const cells = [null, ...sorted.toReversed(), ''];
  expect(pick(cells, { sort: { column: 0, descending: false } })).toEqual([...sorted, null, '']);
  expect(pick([null, ...sorted, ''], { sort: { column: 0, descending: true } })).toEqual([
    ...sorted.toReversed(),
    null,
    '',
  ]);
});

test('it agrees with a stable sort of numbers, and with the collator on names', () => {
  const collator = new Intl.Collator('en', { numeric: true });
  const name = fc
    .tuple(fc.constantFrom('a', 'ab', 'b'), fc.nat(2000), fc.constantFrom('', 'x'))
    .map((parts) => parts.join(''));
  const agrees = (compare) => (cells, descending) => {
    const expected = [...cells.keys()].sort((a, b) => (descending ? -1 : 1) * compare(cells[a], cells[b]));
    expect(
      selectRows(
        cells.map((cell) => [cell]),
        { sort: { column: 0, descending } },
      ).slice(0, Infinity),
    ).toEqual(expected);
  };
  const number = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.double({ noNaN: true, noDefaultInfinity: true }));
  fc.assert(
    fc.property(
      fc.array(number, { size: 'medium' }),
      fc.boolean(),
      agrees((a, b) => a - b),
    ),
    { seed: 7 },
  );
  fc.assert(fc.property(fc.array(name, { size: 'medium' }), fc.boolean(), agrees(collator.compare)), { seed: 7 });
});

test.each([
  ['>', '9', [10, '1,200']],
  ['<=', '9', [9]],
  ['=', '2026-01-02', ['2026-01-02T10:00:00Z']],
  ['=', 'SUN', ['Sun']],
  ['contains', '(', ['a (b)']],
  ['empty', '', [null]],
  ['!=', '9', [10, '1,200', 'Sun', 'a (b)', '2026-01-02T10:00:00Z', null]],
])('the filter %s %s', (op, value, expected) => {
  expect(
    pick([9, 10, '1,200', 'Sun', 'a (b)', '2026-01-02T10:00:00Z', null], { filters: [{ column: 0, op, value }] }),
  ).toEqual(expected);
});

test('search finds a number as it is shown, and never the word null', () => {
  expect([pick([48112, null], { search: '48,112' }), pick([null], { search: 'null' })]).toEqual([[48112], []]);
});

test('later pages read no cell again', () => {
  let reads = 0;
  const rows = [3, 1, 2].map((cell) => new Proxy([cell], { get: (row, key) => ++reads && row[key] }));
  const query = () => ({ sort: { column: 0, descending: false }, filters: [{ column: 0, op: '>', value: '1' }] });
  selectRows(rows, query());
  const first = reads;
  expect([selectRows(rows, query()).slice(1, 5), first > 0, reads]).toEqual([[0], true, first]);
});
