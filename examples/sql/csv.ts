// Works out once, from all of a CSV file's rows, how to read it. A sample would miss a late `TBD` or `01234`.
import type { DuckDBConnection } from '@duckdb/node-api';
import { layoutOf } from './csv-layout.ts';
import type { DataFile } from './files.ts';
import { quoteName, quoteText } from './quote.ts';

/** BOOLEAN is left out, or a column of `F` would be false. */
const TYPES = "['BIGINT', 'DOUBLE', 'TIME', 'DATE', 'TIMESTAMP', 'TIMESTAMPTZ', 'VARCHAR']";
/** Such as `1.234,50`. DuckDB's own `thousands` holds for every column, and would make 15 of `1.5`. */
const COMMA_NUMBER = String.raw`' *[-+]?(0|[1-9]\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([eE][-+]?\d+)? *'`;

type Options = Record<string, string | number | boolean | null>;

interface Sniffed {
  Columns: { name: string; type: string }[];
  DateFormat: string | null;
  TimestampFormat: string | null;
}

/** Gives a query for the file's rows, and what to say of any lines above the header. */
export async function csvQuery(
  connection: DuckDBConnection,
  { path, pattern }: DataFile,
): Promise<{ sql: string; passedOver?: string }> {
  const { title, width, ...layout } = await layoutOf(path);
  // Left to guess, DuckDB drops rows that start with # as comments.
  const options: Options = { ...layout, header: true, comment: '', quote: '"', escape: '"' };
  const call = (name: string, more: string, changed?: Options): string => {
    const given = Object.entries({ ...options, ...changed }).flatMap(([option, value]) =>
      value === null ? [] : `${option} = ${typeof value === 'string' ? quoteText(value) : value}`,
    );
    return `${name}(${quoteText(pattern)}, ${given.join(', ')}, ${more})`;
  };
  const read = (more: string, changed?: Options): string =>
    call('read_csv', `${more}, hive_partitioning = false`, changed);
  const firstRow = async (sql: string) => (await connection.runAndReadAll(sql)).getRowObjectsJS()[0] ?? {};

  // With nothing left to guess, an error names its line and its cause.
  const cells = Array.from({ length: width }, (_, index) => `c${index}: 'VARCHAR'`);
  const scan = (more: string, changed?: Options) =>
    firstRow(`select max(hash(columns(*))) from ${read(`auto_detect = false, columns = {${cells}}${more}`, changed)}`);
  const readThrough = async (): Promise<void> => {
    try {
      await scan('');
    } catch (error) {
      const { cause, remedy = {} } = diagnose((error as Error).message);
      if (Object.entries(remedy).every(([option, value]) => options[option] === value)) throw new Error(cause);
      Object.assign(options, remedy);
      await readThrough();
    }
  };
  await readThrough();
  // On one thread, a quote that is never closed takes the rest of the file with it, and raises no error.
  if (options.parallel === false) {
    await connection.run('drop table if exists temp.reject_errors; drop table if exists temp.reject_scans');
    await scan(', store_rejects = true', { parallel: null, null_padding: null });
    const { line } = await firstRow(
      "select min(line) as line from temp.reject_errors where error_type = 'UNQUOTED VALUE'",
    );
    if (line) throw new Error(`line ${line} has a stray quote`);
  }

  const sniff = call('sniff_csv', `sample_size = -1, auto_type_candidates = ${TYPES}`);
  const found = (await firstRow(`from ${sniff}`)) as unknown as Sniffed;
  Object.assign(options, { dateformat: found.DateFormat, timestampformat: found.TimestampFormat });

  let withCommas: string[] = [];
  const unsure = found.Columns.filter(({ type }) => type === 'VARCHAR' || type === 'DOUBLE').map(({ name }) => name);
  if (layout.delim === ';' && unsure.length > 0) {
    const tests = unsure
      .map(quoteName)
      .map((cell) => `{fits: bool_and(${fits(cell)}), comma: bool_or(',' in ${cell})}`);
    const row = await firstRow(`select [${tests}] as tests from ${read('all_varchar = true')}`);
    const seen = row.tests as { fits: boolean; comma: boolean }[];
    // One column with a decimal comma shows that `1.234` in another is over a thousand.
    if (seen.some(({ fits, comma }) => fits && comma)) withCommas = unsure.filter((_, index) => seen[index]?.fits);
  }

  // Types go by name, so a file that is saved again with its columns moved is still read rightly.
  const types = found.Columns.map(
    ({ name, type }) => `${quoteText(name)}: '${withCommas.includes(name) ? 'VARCHAR' : type}'`,
  );
  const numbers = withCommas.map(quoteName).map(
    (cell) => `case when not ${fits(cell)} then error(${cell} || ' is not a number with a decimal comma')
      else translate(${cell}, ',.', '.')::double end as ${cell}`,
  );
  return {
    sql: `select * ${numbers.length > 0 ? `replace (${numbers})` : ''} from ${read(`types = {${types}}`)}`,
    passedOver:
      title.length > 0
        ? `from line ${layout.skip + 1}, below "${title.join(' / ').replaceAll('"', '').slice(0, 200)}"`
        : undefined,
  };
}

const fits = (cell: string): string => `regexp_full_match(${cell}, ${COMMA_NUMBER})`;

/** Puts DuckDB's error in a line, with options that may get past it and lose no cell. */
function diagnose(message: string): { cause: string; remedy?: Options } {
  const line = `line ${/Error on Line: (\d+)/.exec(message)?.[1]}`;
  const [, expected, found] = /Expected Number of Columns: (\d+) Found: (\d+)/.exec(message) ?? [];
  if (Number(found) > Number(expected)) return { cause: `${line} has more cells than the header's ${expected}` };
  if (found) return { cause: `${line} has too few cells`, remedy: { null_padding: true } };
  if (/parallel scanner/.test(message)) return { cause: message, remedy: { parallel: false } };
  if (/not utf-8/.test(message)) return { cause: `${line} is not UTF-8`, remedy: { encoding: 'latin-1' } };
  if (/not latin-1/.test(message)) return { cause: 'it is not UTF-8, UTF-16 or Latin-1. Save it again as UTF-8' };
  if (/unterminated quote/.test(message)) return { cause: `${line} has a stray quote`, remedy: { escape: '\\' } };
  if (/Maximum line size/.test(message)) return { cause: `${line} is longer than 2 MB` };
  if (/invalid state/.test(message)) return { cause: 'it has mixed line endings, or a stray quote' };
  return { cause: message };
}
