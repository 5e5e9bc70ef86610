// Finds a CSV file's header and delimiter. Left to guess, DuckDB drops rows until the rest are of one width.
import { open } from 'node:fs/promises';
import { constants, gunzipSync } from 'node:zlib';

const HEAD_BYTES = 1 << 20;
const HEAD_LINES = 50;
const DELIMITERS = ['\t', ';', ',', '|'];
/** For a file of one column, whose commas are text. */
const NO_DELIMITER = '\x1f';

export interface Layout {
  encoding: 'utf-8' | 'utf-16';
  compression: 'gzip' | 'none';
  delim: string;
  /** How many lines are above the header. */
  skip: number;
  /** Those of them that say something. */
  title: string[];
  width: number;
}

export async function layoutOf(path: string): Promise<Layout> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES)).finally(() => file.close());
  const compression = /\.gz$/i.test(path) ? 'gzip' : 'none';
  let head: Buffer = buffer.subarray(0, bytesRead);
  if (compression === 'gzip' && head[0] !== 0x1f) throw new Error('it is not compressed with gzip');
  if (compression === 'gzip') head = gunzipSync(head.subarray(0, 1 << 16), { finishFlush: constants.Z_SYNC_FLUSH });
  const encoding = head[0] === 0xff && head[1] === 0xfe ? 'utf-16' : 'utf-8';
  const text = new TextDecoder(encoding).decode(head);

  // Line breaks and delimiters between quotes divide nothing.
  const masked = text.replace(/(?<=^|[\r\n\t;,|])"[^"]*(?:""[^"]*)*"/g, (cell) => cell.replace(/[\r\n\t;,|]/g, ' '));
  const lines = masked.split(/\r\n?|\n/, HEAD_LINES);
  const declared = /^"?sep=(.)"?\r?$/im.exec(text.split('\n', 1)[0] as string)?.[1];
  if (declared) lines[0] = '';
  const first = lines.findIndex(Boolean);
  if (first < 0) throw new Error('the file is empty');

  const [best] = (declared ? [declared] : DELIMITERS)
    .flatMap((delim) => headerBy(delim, lines, first) ?? [])
    .sort((a, b) => b.fitting - a.fitting || a.skip - b.skip || b.width - a.width);
  const { delim = declared ?? NO_DELIMITER, skip = first, width = 1 } = best ?? {};
  return { encoding, compression, delim, skip, width, title: lines.slice(0, skip).filter(Boolean) };
}

/** The header is the first line, or a wider one of words below a title: lines of one cell, or any and then a blank. */
function headerBy(delim: string, lines: string[], first: number) {
  const widths = lines.map((line) => (line ? line.split(delim).length : 0));
  const skip = widths.findLastIndex((width, index) => {
    const above = Math.max(...widths.slice(0, index));
    const below = widths.slice(index + 1).filter(Boolean);
    const followsTitle = width > above && (above === 1 || widths[index - 1] === 0);
    const headsRows = below.filter((each) => each > above).length > below.length / 2;
    return index === first || (followsTitle && headsRows && /\p{L}/u.test(lines[index] as string));
  });
  const width = widths[skip] as number;
  return width > 1 ? { delim, skip, width, fitting: widths.filter((each) => each === width).length } : undefined;
}
