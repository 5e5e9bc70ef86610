// Reads the tables of a CSV, TSV, xlsx or JSON file with the library's reader.
import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { RichContent, type RichDict } from 'mcp-vitrine';
import { type DataFile, slug } from './files.ts';

/** The reader would refuse more, so no more is read or unpacked. */
const MAX_MIB = 400;
const MAX_BYTES = MAX_MIB * 2 ** 20;
const TOO_LARGE = `it is larger than the limit of ${MAX_MIB} MiB. Save it as Parquet`;

/** How the folder's files were written. */
export interface Written {
  /** Such as `de-DE`. It settles decimal marks and the order of dates. */
  locale?: string | undefined;
  /** That of the files that are not UTF-8, and do not say what they are. */
  encoding?: string | undefined;
}

export interface FileTable {
  name: string;
  table: RichContent;
  /** The table with whatever else of the file is in no table, under a title that says where it is from. */
  shown: RichContent;
  /** What else the file has, which an answer from this table alone leaves out. */
  caution?: string;
}

export async function readTables({ file, path, name }: DataFile, { locale, encoding }: Written): Promise<FileTable[]> {
  const bytes = await bytesOf(path);
  const options = { name: file.replace(/\.gz$/i, ''), locale, encoding: encodingOf(bytes, encoding) };
  const content = await RichContent.fromBytes(bytes, { ...options, title: name });
  if (content.kind === 'table') return [{ name, table: content, shown: content }];

  const parts = partsOf(content.toDict());
  const tables = parts.filter((part) => part.kind === 'table');
  const others = parts.filter((part) => part.kind !== 'table');
  if (tables.length === 0) {
    const why = parts.map((part) => (part.kind === 'code' && part.remark) || '');
    throw new Error(`it has no table. ${why.join(' ')}`.trim());
  }
  const titles = tables.map(({ title }) => title && slug(title));
  // No file's own name has two underscores in a row.
  const hasTitles = titles.every((title, index) => title && titles.indexOf(title) === index);
  const names = tables.length === 1 ? [name] : titles.map((title, at) => `${name}__${hasTitles ? title : at + 1}`);
  return tables.map((dict, index) => {
    const own = names[index] as string;
    const place = tables.length > 1 ? `table ${index + 1} of ${tables.length} in ${file}` : '';
    const table = RichContent.fromDict({ ...dict, title: [dict.title ?? own, place].filter(Boolean).join(', ') });
    const cautions = [
      place && `${own} is only ${place}. The others also start with ${name}__.`,
      others.length > 0 && `${file} also has notes or data outside its rows, which show_table shows with ${own}.`,
    ];
    const shown = others.length > 0 ? RichContent.dashboard([table, ...others], { columns: 1 }) : table;
    return { name: own, table, shown, caution: cautions.filter(Boolean).join(' ') };
  });
}

async function bytesOf(path: string): Promise<Buffer> {
  if ((await stat(path)).size > MAX_BYTES) throw new Error(TOO_LARGE);
  const bytes = await readFile(path);
  if (!/\.gz$/i.test(path)) return bytes;
  return promisify(gunzip)(bytes, { maxOutputLength: MAX_BYTES }).catch((error) => {
    throw new Error(error.code === 'ERR_BUFFER_TOO_LARGE' ? TOO_LARGE : `gzip cannot unpack it (${error.message})`);
  });
}

/** Nothing is guessed. A folder often has files in UTF-8 beside older ones, so its encoding is only for those. */
function encodingOf(bytes: Buffer, given: string | undefined): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  // UTF-16 may pass for UTF-8, but has zeros.
  return isUtf8(bytes) && !bytes.includes(0) ? undefined : given;
}

function partsOf(dict: RichDict): RichDict[] {
  return dict.kind === 'dashboard' ? (dict.components as RichDict[]).flatMap(partsOf) : [dict];
}
