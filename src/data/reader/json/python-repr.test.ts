// Each text is what Python 3.11 prints, and each value what its own `isoformat`, `str` or `float` gives.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many } from '../../../../test/support/content.ts';

const auto = (text) => RichContent.auto(text).toDict();

test.each([
  ['None', null],
  ['[True, False, nan, -inf, 1e-07]', [true, false, 'NaN', '-Infinity', 1e-7]],
  ['12345678901234567890', '12345678901234567890'],
  [String.raw`["it's", 'a "b"', '\'"\\\n\x00\u200b\U000e0001']`, ["it's", 'a "b"', '\'"\\\n\0\u200b\u{e0001}']],
  [String.raw`[b'ok', b'\x89PNG']`, ['ok', String.raw`b'\x89PNG'`]],
  ["[Decimal('1.250'), Decimal('0E-10'), Decimal('123456789012345678.91')]", [1.25, 0, '123456789012345678.91']],
  ['datetime.date(2024, 1, 2)', '2024-01-02'],
  ['datetime.time(3, 4)', '03:04:00'],
  ['datetime.datetime(2024, 1, 2, 0, 0)', '2024-01-02T00:00:00'],
  ['datetime.datetime(2024, 1, 2, 3, 4, tzinfo=datetime.timezone.utc)', '2024-01-02T03:04:00Z'],
  [
    "datetime.datetime(2024, 1, 2, 3, 4, 5, 6, tzinfo=datetime.timezone(datetime.timedelta(days=-1, seconds=68400), 'EST'))",
    '2024-01-02T03:04:05.000006-05:00',
  ],
  [
    "datetime.datetime(2024, 11, 3, 1, 30, fold=1, tzinfo=zoneinfo.ZoneInfo(key='America/New_York'))",
    '2024-11-03T01:30:00-05:00',
  ],
  ['datetime.datetime(2024, 1, 2, 0, 0, tzinfo=tzoffset(None, 3600))', '2024-01-02T00:00:00+01:00'],
  ['datetime.timedelta(days=1, seconds=5)', '1 day, 0:00:05'],
  ["Timestamp('2024-01-02 03:04:05.123456789+0100', tz='Europe/Berlin')", '2024-01-02T03:04:05.123456789+01:00'],
  ['[NaT, <NA>, np.float64(1.5), np.True_]', [null, null, 1.5, true]],
  ["UUID('3fa3d8b2-fec5-4961-b735-5e0dbcf561d1')", '3fa3d8b2-fec5-4961-b735-5e0dbcf561d1'],
  ["[(1,), {1, 2}, set(), OrderedDict([('a', 1)]), {None: 1}]", [[1], [1, 2], [], { a: 1 }, { None: 1 }]],
  ["[<Colour.RED: 'red'>, Fraction(1, 2)]", ['red', 'Fraction(1, 2)']],
])('%s is a cell', (text, cell) => expect(auto(`[{'id': 1, 'v': ${text}}]`).rows).toEqual([[1, cell]]));

const rows = [
  ['Ulm', 1],
  ['Jena', null],
];

test.each([
  ["[('Ulm', 1), ('Jena', None)]", ['column 1', 'column 2']],
  ["(('Ulm', 1), ('Jena', None))", ['column 1', 'column 2']],
  ["('Ulm', 1)\n('Jena', None)\n(2 rows)", ['column 1', 'column 2']],
  ["Results:\n[{'city': 'Ulm',\n  'n': 1},\n {'city': 'Jena', 'n': None}]", ['city', 'n']],
  ["{'city': 'Ulm', 'n': 1}\n{'city': 'Jena', 'n': None}", ['city', 'n']],
  ["{'columns': ['city', 'n'], 'rows': [('Ulm', 1), ('Jena', None)]}", ['city', 'n']],
  ["[Row(city='Ulm', n=1), Row(city='Jena', n=None)]", ['city', 'n']],
])('%j is a table', (text, headers) => expect(auto(text)).toMatchObject({ headers, rows }));

test('a long list has all its rows', () => {
  const { rows } = auto(`[${many(9_000, (id) => `(${id}, 'a', Decimal('0.5'))`).join(', ')}]`);
  expect([rows.length, rows[8_999]]).toEqual([9_000, [8_999, 'a', 0.5]]);
});

test.each([
  ["[{'a': 1}, {'a': Decimal('1.", 'it is cut short'],
  ["[{'a': 1},\n ...]", 'it has an unexpected "." (line 2, column 2)'],
  ["[{'a': total}]", 'it has an unexpected "t" (line 1, column 8)'],
  ["[{1: 'a', '1': 'b'}]", 'the key "1" is repeated'],
  ["[{'pets': [Cat(name='a'), Dog(name='b')]}]", 'several classes'],
])('%j stays text', (text, words) => {
  expect(auto(text)).toEqual({ kind: 'code', text, remark: expect.stringContaining(words) });
});
