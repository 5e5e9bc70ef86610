import { truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many } from '../../../../test/support/content.ts';
import { fixture, readBytes } from '../../../../test/support/files.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { mayHoldData, shapeOfBytes } from './read-file.ts';

const CSV = 'name,price\nSüß,5 €\nBolt,7 €\n';
const ROWS = [
  ['Süß', '5 €'],
  ['Bolt', '7 €'],
];
const WINDOWS = Buffer.from(CSV.replaceAll('€', '\x80'), 'latin1');
const UTF_16 = Buffer.from(`\ufeff${CSV}`, 'utf16le');

test('a file is read by its path or its URL, with the title and the locale', async () => {
  const path = join(await scratchFolder(), 'my prices.csv');
  await writeFile(path, CSV);
  for (const given of [path, pathToFileURL(path)]) {
    const rich = await RichContent.fromFile(given, { title: 'Prices', locale: 'de-DE' });
    expect(rich.toDict()).toMatchObject({ kind: 'table', title: 'Prices', locale: 'de-DE', rows: ROWS });
  }
});

test('the locale reaches every table', async () => {
  const { components } = (await RichContent.fromFile(fixture('openpyxl.xlsx'), { locale: 'en-GB' })).toDict();
  expect(components.map(({ locale }) => locale)).toEqual(['en-GB', 'en-GB']);
  expect(RichContent.auto(CSV, { locale: 'fr' }).toDict().locale).toBe('fr');
  expect(() => RichContent.auto('words', { locale: 'xx' })).toThrow('a locale that Intl knows');
});

test.each([
  ['UTF-8 with a mark', Buffer.from(`\ufeff${CSV}`), undefined],
  ['an ArrayBuffer', new TextEncoder().encode(CSV).buffer, undefined],
  ['windows-1252', WINDOWS, 'windows-1252'],
  ['UTF-16', UTF_16, 'utf-16le'],
])('%s becomes text', async (_, bytes, encoding) => {
  expect(await readBytes(bytes, { encoding })).toMatchObject({ headers: ['name', 'price'], rows: ROWS });
});

test('a MIME type may name the encoding', async () => {
  const shape = await shapeOfBytes(WINDOWS, { mime: 'text/csv; charset=windows-1252' });
  expect(shape.rows.cells.toJSON()).toEqual(ROWS);
});

test('a character that lies across two steps is whole', async () => {
  const text = '€'.repeat(200_000);
  expect((await readBytes(Buffer.from(text))).text === text).toBe(true);
});

test.each([
  ['another encoding', WINDOWS, {}, /"a.csv": it is not UTF-8 text.*pass its encoding, such as "windows-1252"/],
  ['a cut character', Buffer.from('a€').subarray(0, 3), {}, /not UTF-8 text/],
  ['UTF-16', UTF_16, {}, /starts as UTF-16 does. Pass encoding: "utf-16le"/],
  ['UTF-16 with no mark', Buffer.from('a,b\n1,2', 'utf16le'), {}, /not UTF-8 text.*"utf-16le"/],
  ['UTF-16 as another encoding', UTF_16, { encoding: 'latin1' }, /Pass encoding: "utf-16le"/],
  ['an unknown encoding', WINDOWS, { encoding: 'ansi' }, /the encoding "ansi" is unknown/],
  ['an old or encrypted workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex'), {}, /\.xls, or has a password/],
  ['gzip', gzipSync(CSV), {}, /compressed with gzip/],
  ['no bytes', new Uint8Array(), {}, /it is empty/],
  ['a sheet of text', Buffer.from(CSV), { sheet: 'A' }, /no workbook/],
  ['a string', CSV, {}, /fromBytes takes a Uint8Array/],
])('%s is refused with its cause', async (_, bytes, options, message) => {
  await expect(readBytes(bytes, { name: '/private/a.csv', ...options })).rejects.toThrow(message);
});

test('a missing file, a folder and a file past the limit are refused', async () => {
  const folder = await scratchFolder();
  const path = join(folder, 'huge.csv');
  await expect(RichContent.fromFile(path)).rejects.toThrow(/no such file.*huge\.csv/);
  await expect(RichContent.fromFile(folder)).rejects.toThrow('it is a folder');
  await expect(RichContent.fromFile(5)).rejects.toThrow('must be a string or a file URL');
  // Node could not read this much in one go, so the error shows that it never tried.
  await writeFile(path, '');
  await truncate(path, 3 * 2 ** 30);
  await expect(RichContent.fromFile(path)).rejects.toThrow('"huge.csv": it is larger than the limit of 400 MiB');
});

test('text that starts as Parquet does is text', async () => {
  expect((await readBytes(Buffer.from('PAR1\tPAR2\n1\t2\n3\t4'))).headers).toEqual(['PAR1', 'PAR2']);
});

test('reading lets other work in, and stops at a signal', async () => {
  const bytes = Buffer.from(`id,name\n${many(300_000, (index) => `${index},n${index}`).join('\n')}`);
  const stop = new AbortController();
  setImmediate(() => stop.abort(new Error('Stopped')));
  await expect(shapeOfBytes(bytes, { signal: stop.signal })).rejects.toThrow('Stopped');
});

test('a name or a MIME type says whether a file may hold data', () => {
  const workbook = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
  const likely = [{ name: 'file:///A.XLSX' }, { name: 'x://a.parquet?v=1' }, { mime: workbook }, { mime: 'text/csv' }];
  expect(likely.filter(mayHoldData)).toEqual(likely);
  expect([{}, { name: 'a.csv.png' }, { name: 'a.pdf', mime: 'application/pdf' }].filter(mayHoldData)).toEqual([]);
});

test('a CSV file of one column may have a late comma', async () => {
  const rich = await RichContent.fromBytes(Buffer.from('name\nAl\nBo\nLee, Cy\n'), { name: 'people.csv' });
  expect(rich.toDict()).toEqual({ kind: 'table', headers: ['name'], rows: [['Al'], ['Bo'], ['Lee, Cy']] });
});
