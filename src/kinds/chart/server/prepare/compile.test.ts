// A compiled transform keeps the records and the values that Vega does. The judge is Vega, run on the same records.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { many } from '../../../../../test/support/content.ts';
import { unitsOf } from '../../vega/units.ts';
import { Dataset } from '../dataset.ts';
import { counted, listRecords } from '../rows.ts';
import { recordsAfter } from '../run-vega.ts';
import { compileTransforms } from './compile.ts';
import { readAsGiven } from './expressions.ts';
import { usesOf } from './fields.ts';
import { readAsTimes } from './times.ts';

const RECORDS = many(60, (id) => ({
  id,
  a: [-2, 0, null, 1.5, 3, 'N/A', 10][id % 7],
  'b.c': ['$4', '$-1', '', '$2.50', '$1,000', '$3', '$3', '$7', '$8', '$9', 'TBD'][id % 11],
  name: ['José', 'jose', 'José ', '', null][id % 5],
  paid: [true, false, null][id % 3],
  answer: ['TRUE', 'FALSE'][id % 2],
  at: id % 13 === 0 ? null : new Date(Date.UTC(2023, 11, 30, id * 2)).toISOString(),
}));
const DATASET = Dataset.ofRecords(RECORDS, { timeZone: 'Asia/Kolkata' });

async function compiled(given) {
  const spec = structuredClone({ mark: 'point', transform: given });
  const uses = usesOf(unitsOf(spec), []);
  const rows = await DATASET.read(uses);
  readAsTimes(spec, [rows], uses);
  readAsGiven(spec, (path) => (rows.fields.has(path) ? [rows.fields.get(path)] : []));
  const result = await compileTransforms(rows, spec.transform, uses);
  return { ...result, rows: await counted(result.rows), all: rows, transform: spec.transform };
}

async function expectSameAsVega(given) {
  const { rows, rest, all, transform } = await compiled(given);
  const judged = await recordsAfter({ data: { values: await listRecords(all) }, transform });
  const facts = (records) => records.map(({ id, made }) => [id, made == null ? null : made + 0]);
  expect(rest).toEqual([]);
  expect(facts(await listRecords(rows))).toEqual(facts(judged));
  expect(rows.length).toBe(judged.length);
}

const NUMBERS = ['datum.a', "datum['b.c']"];
const { number, test: condition } = fc.letrec((tie) => ({
  number: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...NUMBERS, '-datum.a', '3', '-1.5'),
    fc.tuple(tie('number'), fc.constantFrom('+', '-', '*'), tie('number')).map((parts) => `(${parts.join(' ')})`),
    tie('number').map((top) => `(${top} / 4)`),
  ),
  test: fc.oneof(
    { maxDepth: 2 },
    fc.tuple(tie('number'), fc.constantFrom('<', '<=', '>', '>='), tie('number')).map((parts) => parts.join(' ')),
    fc.tuple(tie('number'), fc.constantFrom('==', '!==')).map((parts) => `${parts.join(' ')} 3`),
    fc.constantFrom("datum.name == 'José'", 'datum.paid', 'isValid(datum.a)', "datum.at <= '2023-12-31'"),
    fc.tuple(tie('test'), fc.constantFrom('&&', '||'), tie('test')).map((parts) => `(${parts.join(' ')})`),
    tie('test').map((inner) => `!(${inner})`),
  ),
}));

test('random filters and calculations', async () => {
  for (const [filter, term] of fc.sample(fc.tuple(condition, number), { seed: 29, numRuns: 80 })) {
    await expectSameAsVega([
      { filter },
      { calculate: `${term} * 2`, as: 'made' },
      { filter: '!(datum.made + 1 < -9)' },
    ]);
  }
});

test.each([
  '0 == datum.a',
  'datum.a != null',
  'datum.name == null',
  "datum.name !== 'jose'",
  'isValid(datum.at)',
  'isValid(datum.paid) && datum.paid === false',
  "indexof(['José', 'x'], datum.name) < 0",
  'inrange(datum.a, [3, -1])',
  'year(datum.at) == 2024',
  'year(datum.at) <= 2023',
  "datum.at != '2024-01-01' && '2024-01' <= datum.at",
  'datum.at > datetime(2024, 0, 1, 5, 30)',
  "datum.at >= toDate('2024-01-02')",
  'datum.answer',
  'month(datum.at) == 11',
  'month(datum.at) < 11',
  'quarter(datum.at) != 4',
  "datum.at < '2024-01-01T04:00:00Z'",
  "inrange(datum.at, ['2024-01-02', '2023-12-31'])",
  { field: 'name', valid: true },
  { field: 'at', valid: false },
  { field: 'at', gte: { year: 2024, month: 'Jan', date: 2 } },
  { field: 'at', timeUnit: 'month', equal: 1 },
  { field: 'at', timeUnit: 'month', oneOf: ['December', 'feb'] },
  { field: 'at', timeUnit: 'quarter', gt: 1 },
  { field: 'at', timeUnit: 'yearmonth', lte: { year: 2023, month: 12 } },
  { field: 'at', timeUnit: 'yearquarter', equal: { year: 2024, quarter: 1 } },
  { field: 'at', timeUnit: 'yearmonthdate', range: ['2023-12-31', '2024-01-02'] },
  { field: 'a', range: [3, 0] },
  { field: 'a', range: [0, 3] },
  { field: 'a', range: [null, 0] },
  { field: 'a', oneOf: [0, 3] },
  { field: 'b\\.c', valid: true },
  { field: 'at', timeUnit: 'year', range: [2024, 2025] },
  { not: { or: [{ field: 'name', equal: 'jose' }, { and: ['datum.a > 0', { field: 'paid', equal: true }] }] } },
])('the filter %j', (filter) => expectSameAsVega([{ filter }]));

test.each([
  { filter: "datum.name > 'a'" },
  { filter: "datum.name == ''" },
  { filter: 'datum.name' },
  { filter: 'datum.a === null' },
  { filter: "datum.a == datum['b.c']" },
  { filter: 'datum.a > limit' },
  { filter: 'datum.missing > 1' },
  { filter: { field: 'at', timeUnit: 'hours', equal: 1 } },
  { filter: { field: 'at', timeUnit: 'yearmonth', lte: '2024-01-02' } },
  { calculate: 'datum.name + 1', as: 'made' },
  { calculate: 'datum.a % 2', as: 'made' },
  { calculate: 'datum.a +', as: 'made' },
])('%j is left to Vega, with all that follows it', async (transform) => {
  const { rest, rows } = await compiled([{ filter: 'datum.id < 9' }, transform, { filter: 'datum.id < 5' }]);
  expect([rows.length, rest.length]).toEqual([9, 2]);
});

test('an empty cell is in no range', async () => {
  const values = [{ a: null }, { a: 0 }];
  expect(await recordsAfter({ data: { values }, transform: [{ filter: { field: 'a', range: [0, 3] } }] })).toHaveLength(
    1,
  );
});
