// Works out once, from all of a CSV file's rows, how to read it. A sample would miss a late `TBD` or `01234`.
import { open } from 'node:fs/promises';
import type { DuckDBConnection } from '@duckdb/node-api';
import type { DataFile } from './files.ts';
import { quoteText } from './quote.ts';

/** BOOLEAN is left out, or a column of `F` would be false. */
const TYPES = "['BIGINT', 'DOUBLE', 'TIME', 'DATE', 'TIMESTAMP', 'TIMESTAMPTZ', 'VARCHAR']";

interface Sniffed {
  options: string;
  Delimiter: string;
  Escape: string;
  SkipRows: number;
  Columns: { name: string; type: string }[];
  DateFormat: string | null;
  TimestampFormat: string | null;
}

/** Gives the call of `read_csv`, and how many lines it passes over before the header. */
export async function csvReader(
  connection: DuckDBConnection,
  { path, pattern }: DataFile,
): Promise<{ reader: string; linesSkipped: number }> {
  const sniff = async (options: string): Promise<Sniffed> => {
    const call = `sniff_csv(${quoteText(pattern)}, ${options}, sample_size = -1, auto_type_candidates = ${TYPES})`;
    const [row] = (await connection.runAndReadAll(`from ${call}`)).getRowObjectsJS();
    return { ...(row as unknown as Sniffed), options };
  };
  // Left to guess, DuckDB drops rows that start with # as comments.
  const plain = `header = true, comment = '', quote = '"', compression = '${/\.gz$/i.test(path) ? 'gzip' : 'none'}'`;
  // Rows of uneven length make DuckDB give up, or take each whole line as one cell.
  const sniffUneven = async (options: string): Promise<Sniffed> => {
    const even = await sniff(options).catch(() => undefined);
    const isSplit = even && (even.Columns.length > 1 || !/[,;\t|]/.test(even.Columns[0]?.name ?? ''));
    return isSplit ? even : sniff(`${options}, null_padding = true`);
  };
  let found = await sniffUneven((await isUtf16(path)) ? `${plain}, encoding = 'utf-16'` : plain).catch((error) =>
    /not utf-8/.test(error.message) ? sniffUneven(`${plain}, encoding = 'latin-1'`) : Promise.reject(error),
  );
  if (found.Delimiter === ';') {
    const decimals = ({ Columns }: Sniffed): number => Columns.filter(({ type }) => type === 'DOUBLE').length;
    const withCommas = await sniff(`${found.options}, decimal_separator = ','`);
    if (decimals(withCommas) >= decimals(found)) found = withCommas;
  }

  // Types go by name, so a file that is saved again with its columns moved is still read rightly.
  const types = found.Columns.map(({ name, type }) => `${quoteText(name)}: '${type}'`);
  const settled = Object.entries({
    delim: found.Delimiter,
    escape: found.Escape === '\\' ? '\\' : '"',
    dateformat: found.DateFormat,
    timestampformat: found.TimestampFormat,
  }).flatMap(([option, value]) => (value ? `${option} = ${quoteText(value)}` : []));
  const options = [found.options, ...settled, `skip = ${found.SkipRows}`, `types = {${types.join(', ')}}`];
  const reader = `read_csv(${quoteText(pattern)}, ${options.join(', ')}, hive_partitioning = false)`;
  return { reader, linesSkipped: found.SkipRows };
}

async function isUtf16(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2)).finally(() => file.close());
  return buffer.readUInt16LE() === 0xfeff;
}
