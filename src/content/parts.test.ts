import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many } from '../../test/support/content.ts';
import { anyKindOf } from '../rich-content/built-in-kinds.ts';
import { parsedContents } from './parse.ts';
import { ContentPart } from './parts.ts';

const records = many(20_000, (id) => ({ id, region: `Region ${id % 7}`, total: id / 4 }));
const bars = { mark: 'bar', encoding: { x: { field: 'region' }, y: { field: 'total', aggregate: 'sum' } } };

function dashboardOver(tableFor) {
  const actions = [{ label: 'Open', tool: 'open' }];
  const inner = RichContent.dashboard([RichContent.chart(bars, { data: tableFor() })]);
  return RichContent.dashboard([RichContent.chart(bars, { data: tableFor() }), tableFor().withActions(actions), inner]);
}

test('a table that parts share counts once towards the limits', () => {
  const orders = RichContent.table(records);
  const [one, shared, apart] = [
    orders,
    dashboardOver(() => orders),
    dashboardOver(() => RichContent.table(records)),
  ].map((content) => parsedContents.get(content));
  for (const figure of ['size', 'bytes', 'unpackedBytes']) {
    expect(shared[figure] / one[figure]).toBeCloseTo(1, 1);
    expect(apart[figure] / one[figure]).toBeCloseTo(3, 0);
  }
});

test('a table that parts share is typed once', async () => {
  const orders = RichContent.table(records);
  const { content } = parsedContents.get(dashboardOver(() => orders));
  const around = { kindOf: anyKindOf, zones: { timeZone: 'UTC' }, kept: new Map(), grow() {} };
  const root = new ContentPart(content, around);
  const tables = await Promise.all(['0', '1', '2.0'].map((path) => root.at(path).table()));
  expect(new Set(tables).size).toBe(1);
  expect(await tables[0].count()).toBe(20_000);
});

test("a chart's data is a table's dict, and survives a round trip", () => {
  const data = RichContent.table(records.slice(0, 2));
  const dict = RichContent.chart(bars, { data }).toDict();
  expect(dict).toEqual({ kind: 'chart', spec: bars, data: data.toDict() });
  expect(RichContent.fromDict(dict).toDict()).toEqual(dict);
});

test.each([
  [records, 'Make one with RichContent.table(records)'],
  [RichContent.markdown('Hello'), 'expected a table, got content of kind markdown'],
])('data that is no table is refused: %#', (data, cause) => {
  expect(() => RichContent.chart(bars, { data })).toThrow(cause);
});
