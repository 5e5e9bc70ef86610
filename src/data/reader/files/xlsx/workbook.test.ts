import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { RichContent } from 'mcp-vitrine';
import { describe, expect, test, vi } from 'vitest';
import { asker, rootOf, summarize } from '../../../../../test/support/content.ts';
import { fixture, readBytes, readFixture } from '../../../../../test/support/files.ts';

const ORDERS = [
  ['North', '02134', '2024-03-31', '2024-03-31T02:30:01', '09:30:00', '36:05:00', 0.125, true, 10.5],
  ['North', '90210', '2024-04-01', '2024-04-01T00:00:00', '00:00:00', '00:01:00', 0.07, false, 20],
  ['Süd & <Ost> 😀', '00501', '1999-12-31', '1999-12-31T23:59:59', '17:00:07', '00:00:00', 1, true, 4],
];

describe('workbooks from real writers', () => {
  const writers = ['openpyxl.xlsx', 'openpyxl-1904.xlsx', 'libreoffice.xlsx'];
  test.each(writers.flatMap((name) => ['Europe/Berlin', 'America/Los_Angeles'].map((zone) => [name, zone])))(
    '%s has the same cells and figures in %s',
    async (name, timeZone) => {
      vi.stubEnv('TZ', timeZone);
      const rich = await RichContent.fromFile(fixture(name), { sheet: 'orders' });
      const { title, rows, columns } = rich.toDict();
      expect([title, rows]).toEqual(['Orders', ORDERS]);
      expect(columns.filter(({ format }) => format)).toMatchObject([{ name: 'share', format: { style: 'percent' } }]);
      const { columns: typed } = await (await rootOf(rich, { timeZone }).table()).query({ offset: 0, limit: 0 });
      expect(typed.map(({ type }) => type).join(' ')).toBe('text text date datetime text text number boolean number');
    },
  );

  test('sheets make a dashboard, without the empty and the hidden', async () => {
    const dict = await readFixture('openpyxl.xlsx');
    expect(dict.components.map(({ title }) => title)).toEqual(['Orders', 'Costs']);
    expect(dict.components[0].facts.notes).toEqual(['The workbook also has 1 hidden sheet, not read.']);
    expect(JSON.stringify(dict)).not.toMatch(/98765|Salaries/);
    expect((await readFixture('openpyxl.xlsx', { sheet: 'Salaries' })).rows[0]).toEqual(['A', 98765]);
    await expect(readFixture('openpyxl.xlsx', { sheet: 'Empty' })).rejects.toThrow('the sheet "Empty" is empty');
    await expect(readFixture('openpyxl.xlsx', { sheet: 'Order' })).rejects.toThrow(
      'it has no sheet "Order". Its sheets are ["Orders","Costs","Empty"], and 1 hidden one',
    );
  });

  test('a formula gives its saved value or its error, and one with neither is said to be empty', async () => {
    const saved = await readFixture('libreoffice.xlsx', { sheet: 'Costs' });
    expect([saved.rows.flatMap((row) => row.slice(3)), saved.facts]).toEqual([[6, 2, 0, '#DIV/0!', 28, 7], undefined]);
    const unsaved = await readFixture('openpyxl.xlsx', { sheet: 'Costs' });
    expect(unsaved.rows[0]).toEqual(['bolt', 3, 2, null, null]);
    expect(unsaved.facts.caution).toContain('6 formulas with no saved value');
  });

  test.each(['xlsxwriter.xlsx', 'xlsxwriter-inline.xlsx'])('%s has texts, false zeros and a far cell', async (name) => {
    expect(await readFixture(name)).toMatchObject({
      headers: ['name', 'qty', 'twice'],
      rows: [
        ['plain bold', 1, null],
        ['bell\x07 _x0041_', 2, null],
        ['two\nlines', 4, null],
      ],
      facts: { notes: ['far away'], caution: expect.stringContaining('3 formulas with no saved value') },
    });
  });

  test('a report has its header joined, its total set aside, and its merged figure once', async () => {
    const { headers, rows, facts } = await readFixture('report.xlsx');
    expect(headers).toEqual(['city', 'sales Q1', 'sales Q2', 'budget']);
    expect(rows.map((row) => row[3])).toEqual([100, null, 7]);
    expect(facts.caution).toMatch(/hidden rows or columns.*counts once/);
  });
});

/** A workbook in which every name has a prefix and no cell says where it is, as some writers have it. */
function workbook(rows, { format = '', level = 6 } = {}) {
  const relation = (type, target) => `<Relationship Id="${type}" Type="x/${type}" Target="${target}"/>`;
  const codes = [format].flat();
  const own = codes.map((code, at) => `<numFmt numFmtId="${200 + at}" formatCode='${code}'/>`).join('');
  const styles = codes.map((_, at) => `<xf numFmtId="${200 + at}"/>`).join('');
  const parts = {
    'xl/workbook.xml': '<x:workbook><x:sheets><x:sheet name="A" r:id="worksheet"/></x:sheets></x:workbook>',
    'xl/_rels/workbook.xml.rels': `<Relationships>${relation('worksheet', '/xl/a.xml')}${relation('styles', 's.xml')}</Relationships>`,
    'xl/s.xml': `<s><numFmts>${own}</numFmts><cellXfs>${styles}</cellXfs></s>`,
    'xl/a.xml': `<x:worksheet><x:sheetData>${rows}</x:sheetData></x:worksheet>`,
  };
  const files = Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]);
  return Buffer.from(zipSync(Object.fromEntries(files), { level }));
}
const text = (words) => `<x:c t="inlineStr"><x:is><x:t>${words}</x:t><x:rPh><x:t>ヨミ</x:t></x:rPh></x:is></x:c>`;
const numbers = (...values) =>
  `<x:row>${text('name')}${text('value')}</x:row>` +
  values.map((value, at) => `<x:row>${text(`n${at}`)}<x:c><x:v>${value}</x:v></x:c></x:row>`).join('');

test.each([
  ['d/m/yy', [1, 59, 61, 45000.5], ['1900-01-01', '1900-02-28', '1900-03-01', '2023-03-15T12:00:00']],
  ['[$-409]mmm', [45000, 1e9], ['2023-03-15', 1e9]],
  ['y-m-d h:mm', [45000.041666609, 45000.99999994], ['2023-03-15T01:00:00', '2023-03-16T00:00:00']],
  ['y-m-d h:mm', [45000.000001435, 45000.5000001], ['2023-03-15T00:00:00.124', '2023-03-15T12:00:00.009']],
  ['y-m-d h:mm', [45000.9999999884], ['2023-03-15T23:59:59.999']],
  ['[h]:mm', [-0.5, 5], ['-12:00:00', '120:00:00']],
  ['00000\\-0000', [21340001, 2.5], ['02134-0001', 2.5]],
  ['[Red]0.00E+00 "ms"', [45000], [45000]],
  ['_-* #,##0\\ \\k\\m_-', [45000], [45000]],
  ['General', ['12345678901234567891', 1e21], ['12345678901234567891', 1e21]],
])('under the format %s, %j are %j', async (format, values, cells) => {
  const { headers, rows } = await readBytes(workbook(numbers(...values), { format }));
  expect([headers, rows.map((row) => row[1])]).toEqual([['name', 'value'], cells]);
});

describe('money', () => {
  const SUM = { aggregate: [{ op: 'sum', column: 'value' }] };
  /** The rows take the formats in turn. */
  const read = (format, values = [1.125, 20, -3]) => {
    let row = 0;
    const rows = numbers(...values).replace(/<x:c>/g, () => `<x:c s="${row++ % format.length}">`);
    return RichContent.fromBytes(workbook(rows, { format }));
  };

  test.each([
    [['"$"#,##0.00', '_("$"* #,##0_);_("$"* \\(#,##0\\)'], 'shown in $', 1.125],
    [['#,##0.00\\ [$€-407];[Red]\\-#,##0.00\\ [$€-407]'], 'shown in €', 1.125],
    [['[$CHF] #,##0.00'], 'shown in CHF', 1.125],
    [['#,##0.00 "kr"'], 'number in kr', 'kr 1.1250'],
    [['£0.00', 'General'], 'number in £', '£1.1250'],
  ])('under %j is %s', async (format, said, first) => {
    const rich = await read(format);
    expect(await summarize(rich, 2_000)).toContain(said);
    expect(rich.toDict().rows[0][1]).toBe(first);
    expect(await (await asker(rich))(SUM)).toMatchObject({ rows: [[18.125]], notes: [] });
  });

  test('in several currencies is not summed', async () => {
    const ask = await asker(await read(['"$"#,##0.00', '#,##0.00 "€"', '[$¥-411]#,##0']));
    await expect(ask(SUM)).rejects.toThrow('it mixes $ and € and ¥');
  });

  test('takes its sign from Dr and Cr, unless the numbers have signs', async () => {
    const marked = await (await asker(await read(['0.00" Dr"', '0.00" Cr"'], [100, 30, 5])))(SUM);
    expect(marked).toMatchObject({ rows: [[-75]], notes: [expect.stringContaining('DR is read as negative')] });
    const signed = await read(['0.00" Dr";0.00" Cr"'], [100, -30, 5]);
    expect(signed.toDict().rows.map((row) => row[1])).toEqual([100, -30, 5]);
  });
});

describe('a bad workbook is refused with its cause', () => {
  /** Changes the size that the zip's directory gives for the sheet. */
  const claiming = (size) => {
    const bytes = workbook(numbers(1, 2) + ' '.repeat(100_000));
    bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
    return bytes;
  };
  const changed = workbook(numbers(1234, 2), { level: 0 });
  changed.write('9', changed.indexOf('1234'));

  test.each([
    ['too large', claiming(600 * 2 ** 20), 'it unpacks to more than the limit of 512 MiB'],
    ['larger than it claims', claiming(1_000), 'it unpacks to more than it says'],
    ['with a changed digit', changed, 'a checksum in its zip is wrong'],
    ['cut short', readFileSync(fixture('report.xlsx')).subarray(0, 3_000), 'the workbook is damaged or cut short'],
    ['another zip', zipSync({ 'a.csv': strToU8('a,b') }), 'it is a zip, but no xlsx workbook'],
    ['nested without end', workbook('<a>'.repeat(1_000)), 'nests too deeply'],
    ['with an endless text', workbook(`<!--${'a'.repeat(1_000_000)}-->`), 'a text in it is too long'],
    ['without its texts', workbook('<row><c t="s"><v>3</v></c></row>'), 'a text that is missing'],
  ])('%s', async (_, bytes, message) => {
    await expect(readBytes(bytes)).rejects.toThrow(message);
  });
});
