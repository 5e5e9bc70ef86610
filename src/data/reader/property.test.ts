// One table is written in many conventions and layouts, and the model must get the same figures from each.

import { dsvFormat } from 'd3-dsv';
import fc from 'fast-check';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { connect, handleOf, textOf } from '../../../test/support/connect.ts';
import { rounds } from '../../../test/support/thorough.ts';

const { READING_SEED = 1, READING_ROUNDS = rounds(300) } = process.env;
const REGIONS = ['North', 'South, East', 'Wëst'];
const HEADERS = ['placed', 'region', 'item', 'units', 'amount'];
const CUT_OFF = '2024-06-15';

const pick = (...values) => fc.constantFrom(...values);
const order = fc.record({
  day: fc.integer({ min: 0, max: 365 }).map((days) => new Date(Date.UTC(2024, 0, 1 + days))),
  region: pick(...REGIONS),
  item: pick('Lamp', '12" disc', 'a|b', 'Tea; green', 'Rope'),
  units: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1_000, max: 90_000 })),
  cents: fc.integer({ min: -50_000, max: 900_000_000 }),
});
/** A day past the twelfth and an amount with cents settle the conventions, as some row of a real file does. */
const SETTLING = { day: new Date('2024-03-25'), region: 'North', item: 'Rope', units: 7, cents: 1_234 };

const style = fc.record({
  locale: pick('en-US', 'en-GB', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'pt-BR'),
  isGrouped: fc.boolean(),
  currency: pick(undefined, 'EUR', 'USD'),
  dates: pick('iso', 'numeric', 'short year'),
  format: pick(',', ';', '\t', 'markdown', 'html', 'records', 'arrays'),
  newline: pick('\n', '\r\n'),
  above: pick([], ['Orders'], ['Orders, by day, 2024', ''], ['Shop:', 'Made on 2025-01-02', '']),
  below: pick([], ['', 'Source: the shop'], ['(all rows shown)']),
  total: pick(undefined, 'Total', 'Total revenue', 'Gesamtergebnis', ''),
  hasSubtotals: fc.boolean(),
  spareColumns: pick(0, 3),
});

function cellsOf(orders, { locale, isGrouped, currency, dates, total, hasSubtotals }) {
  const money = new Intl.NumberFormat(locale, {
    minimumFractionDigits: 2,
    useGrouping: isGrouped,
    ...(currency && { style: 'currency', currency, currencyDisplay: 'narrowSymbol' }),
  });
  const whole = new Intl.NumberFormat(locale, { useGrouping: isGrouped });
  const year = dates === 'numeric' ? 'numeric' : '2-digit';
  const days = new Intl.DateTimeFormat(locale, { timeZone: 'UTC', year, month: '2-digit', day: '2-digit' });
  const dayText = (day) => (dates === 'iso' ? day.toISOString().slice(0, 10) : days.format(day));
  const figures = (some) => [whole.format(sumOf(some, 'units')), money.format(sumOf(some, 'cents') / 100)];
  const rows = REGIONS.flatMap((region) => {
    const own = orders.filter((each) => each.region === region);
    const lines = own.map((each) => [dayText(each.day), region, each.item, ...figures([each])]);
    return hasSubtotals && own.length > 0 ? [...lines, ['', `Total ${region}`, '', ...figures(own)]] : lines;
  });
  return total === undefined ? rows : [...rows, [total, '', '', ...figures(orders)]];
}

function textOfTable(rows, { format, newline, above, below, spareColumns }) {
  const tagged = (row, tag) =>
    `<tr>${row.map((cell) => `<${tag}>${cell.replaceAll('"', '&quot;')}</${tag}>`).join('')}`;
  const barred = (row) => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  if (format === 'records') {
    return JSON.stringify({ data: rows.map((row) => Object.fromEntries(HEADERS.map((name, at) => [name, row[at]]))) });
  }
  if (format === 'arrays') return JSON.stringify({ columns: HEADERS, rows });
  if (format === 'html')
    return `<table>${tagged(HEADERS, 'th')}${rows.map((row) => tagged(row, 'td')).join('')}</table>`;
  const lines =
    format === 'markdown'
      ? [HEADERS, HEADERS.map(() => '---'), ...rows].map(barred)
      : [HEADERS, ...rows].map((row) => dsvFormat(format).formatRow(row) + format.repeat(spareColumns));
  return [...above, ...lines, ...below].join(newline);
}

const sumOf = (orders, key) => orders.reduce((sum, each) => sum + each[key], 0);

function expectedLines(orders) {
  const late = orders.filter(({ day }) => day >= new Date(CUT_OFF));
  return REGIONS.flatMap((region) => {
    const own = late.filter((each) => each.region === region);
    return own.length > 0 ? `${region} | ${own.length} | ${sumOf(own, 'units')} | ${sumOf(own, 'cents') / 100}` : [];
  });
}

test.each(['UTC', 'Pacific/Auckland'])('every way of writing a table gives its figures, in %s', async (timeZone) => {
  let text = '';
  const vitrine = new Vitrine({ timeZone });
  vitrine.registerTool('read', {}, () => RichContent.auto(text));
  const client = await connect(vitrine);
  const question = {
    filters: [{ column: 'placed', op: '>=', value: CUT_OFF }],
    groupBy: ['region'],
    aggregate: [{ op: 'count' }, { op: 'sum', column: 'units' }, { op: 'sum', column: 'amount' }],
  };
  await fc.assert(
    fc.asyncProperty(fc.array(order, { minLength: 3, maxLength: 25 }), style, async (some, written) => {
      const orders = [...some, SETTLING];
      text = textOfTable(cellsOf(orders, written), written);
      const handle = handleOf(await client.callTool({ name: 'read' }));
      const answer = textOf(await client.callTool({ name: 'vitrine_read_result', arguments: { handle, ...question } }));
      const [lead, , ...lines] = answer.split('\n');
      expect(lead, text).toContain(`${lines.length > 0 ? '' : 'No rows here, '}of ${lines.length} group`);
      expect(lines, `${text}\n${lead}`).toEqual(expectedLines(orders));
    }),
    { seed: Number(READING_SEED) + timeZone.length, numRuns: Number(READING_ROUNDS) },
  );
});
