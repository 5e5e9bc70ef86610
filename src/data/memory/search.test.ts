import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { rootOf } from '../../../test/support/content.ts';
import { columnsOf } from '../../kinds/table/view/columns.ts';

const RECORDS = [
  { id: 'k1', price: 791.9, whole: 1250, euros: '1200.5', share: 0.125, at: '2024-03-31T23:30:00Z' },
  { id: 'k2', price: -1_250_000.75, whole: -7, euros: -3, share: 0.07, at: '2024-12-24T08:00:00Z' },
  { id: 'k3', price: 3 * 19.99, whole: 0, euros: 99_000, share: 1.5, at: '2023-05-02T12:00:00Z' },
];
const root = rootOf(
  RichContent.table(RECORDS, {
    columns: [
      { name: 'id', hidden: true },
      { name: 'euros', format: { style: 'currency', currency: 'EUR' } },
      { name: 'share', format: { style: 'percent' } },
      { name: 'at', format: { dateStyle: 'full', timeStyle: 'short' } },
    ],
  }),
  { timeZone: 'Europe/Berlin' },
);
const found = async (request) => (await root.page(request)).rows.map(({ cells }) => cells[0]);

test.each(['en-US', 'de-DE', 'fr-FR', 'de-CH', 'sv-SE', 'en-IN', 'ar-EG', 'ja-JP'])(
  'in %s, every cell is found by the text that is drawn, typed with plain spaces and signs',
  async (locale) => {
    const { view } = await root.view(10_000);
    for (const column of columnsOf(view, locale).slice(1)) {
      for (const row of view.rows) {
        const search = column.textIn(row).replace(/\s/g, ' ').replace('−', '-').replaceAll('’', "'");
        expect(await found({ search, locale }), search).toContain(row.cells[0]);
      }
    }
  },
);

test.each([
  ['791.90', 'en-US', ['k1']],
  ['791.90', undefined, ['k1']],
  ['91,90', 'de-DE', ['k1']],
  ['791.9', 'de-DE', ['k1']],
  ['1250000,75', 'de-DE', ['k2']],
  ['1.250', 'de-DE', ['k1', 'k2']],
  ['1.250', 'en-US', []],
  [':00+', 'en-US', []],
  ['2024-12', 'en-US', ['k2']],
  ['dezember', 'de-DE', ['k2']],
  ['April', 'en-US', ['k1']],
  ['k2', 'en-US', []],
  ['k2', undefined, ['k2']],
])('%s in %s finds %j', async (search, locale, ids) => {
  expect(await found({ search, locale })).toEqual(ids);
});

test('the person and the model compare with a price as it is shown', async () => {
  const priced = rootOf(RichContent.table([{ price: 0.1 + 0.2 }, { price: 0.31 }]));
  for (const op of ['=', '<=']) {
    const filters = [{ column: 'price', op, value: 0.3 }];
    expect([(await priced.page({ filters, locale: 'en' })).total, (await priced.page({ filters })).total]).toEqual([
      1, 1,
    ]);
  }
});

test.each(['main st berlin', "o'neil"])('%s is found whatever spaces and quotes the cell has', async (search) => {
  const texts = ['Main St\nBerlin, O’Neil', "Main  St\xa0Berlin, O'Neil", 'Other'];
  expect((await rootOf(RichContent.table(texts.map((text) => ({ text })))).page({ search })).total).toBe(2);
});

test.each([
  undefined,
  { style: 'percent' },
  { maximumSignificantDigits: 2 },
  { notation: 'compact' },
  { minimumIntegerDigits: 5 },
])('under the format %j, a number is found by any piece of what is drawn', async (format) => {
  const number = fc.oneof(
    fc.double({ min: -1e7, max: 1e7, noNaN: true }),
    fc.nat().map((n) => 2 - 1 / (n + 3)),
  );
  const cells = fc.sample(number, { seed: 1, numRuns: 40 });
  const table = rootOf(
    RichContent.table(
      cells.map((a) => ({ a })),
      { columns: [{ name: 'a', format }] },
    ),
  );
  const { view } = await table.view(80_000);
  const [column] = columnsOf(view, 'de');
  for (const row of view.rows) {
    const text = column.textIn(row);
    for (const search of [text, text.slice(1), text.slice(0, -1), text.slice(2, 7)].filter((piece) =>
      /\d/.test(piece),
    )) {
      expect(
        (await table.page({ search, locale: 'de' })).rows.map(({ id }) => id),
        search,
      ).toContain(row.id);
    }
  }
});
