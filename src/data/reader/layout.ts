// Finds the header among the rows of a file, and tells a table from prose, code and logs that happen to have commas.

/** Titles and export details may take this many rows above the header. */
const MAX_ROWS_ABOVE = 12;
const SAMPLE = 200;
const SENTENCE_LENGTH = 200;
const AMOUNT = /^[^\p{L}\d]{0,3}\d[\d\s.,:/+TZe-]*[^\p{L}\d]{0,3}$/u;
const PERIOD = /^((19|20)\d\d(\D\d\d?){0,2}|\d\d?\/\d\d?\/\d\d+)$/;
const CODE = / = |=>|[;{]$|^[`'<[{]|^\/[/*]|^#!|^(import|from|export) \S+ /;
const TIME = /\d\d:\d\d:\d\d/;
const NO_VALUE = /^(-+|N\/A|NaN|null|None)$/i;
const USUAL_NAME = /(^|[ _])(id|key|name|title|type|status|description|category|code|city|country|email|url|value)$/i;
const SHORT_NAME = /^(?!.*[":])(\S+( \S+){0,4})?(?<!\.)$/;

export interface Layout {
  /** The index of the header among the rows. */
  header: number;
  /** By column, whether most of its cells are numbers or dates. */
  amounts: boolean[];
}

/** Nothing when in doubt. `isSpaced` says that the delimiter is written as in a sentence. */
export function layoutOf(rows: string[][], isSpaced: boolean): Layout | undefined {
  for (const [header, names] of rows.slice(0, MAX_ROWS_ABOVE + 1).entries()) {
    if (names.some((name) => CODE.test(name))) break;
    if (isSentence(names) && rows[header + 1]?.every((cell) => SHORT_NAME.test(cell) && !/^\d/.test(cell))) continue;
    const body = rows.slice(header + 1, header + 1 + SAMPLE).filter((row) => !isRemark(row));
    const share = (holds: (row: string[]) => unknown): number => body.filter(holds).length / body.length;
    const named = names.filter(Boolean).length;
    // An index column may have no name.
    const hasIndex = !names[0] && share((row) => row[0]) === 1;
    const isHeader =
      named + Number(hasIndex) > 1 &&
      share((row) => row.some((cell, column) => cell && !names[column] && !(hasIndex && column === 0))) < 0.5 &&
      names.every((name, column) => isName(name, body, column));
    if (isHeader) {
      const amounts = names.map(
        (_, column) => share((row) => AMOUNT.test(row[column] ?? '')) > share((row) => row[column]) / 2,
      );
      // Some programs leave out the empty cells at the end of a row.
      const isEven = share((row) => row.length >= Math.max(2, named / 2)) >= 0.75;
      const isStrict =
        share((row) => row.length === names.length) >= 0.95 && names.every((name) => SHORT_NAME.test(name));
      const isTable = amounts.includes(true)
        ? isEven
        : isStrict && body.length > header + (isSpaced ? 2 : 0) && headsWords(names, body);
      return isTable ? { header, amounts } : undefined;
    }
    // Above the header there may be a line of text, a label with its value, or a few names of groups.
    if (named > 1 && AMOUNT.test(names[0] as string)) break;
    if (names.findLastIndex(Boolean) > 1 && named > names.length / 2 && !names[0]?.startsWith('#')) break;
  }
  return undefined;
}

/** Over numbers a header stands out. Over words it needs a usual name, or one that is unlike the cells below it. */
export function headsWords(names: string[], body: string[][]): boolean {
  const styleOf = (cell: string): string => [/^\p{Lu}/u, /\p{Ll}/u, /[@./]/].map((mark) => mark.test(cell)).join();
  return names.some((name, column) => {
    const cells = body.flatMap((row) => row[column] || []);
    const isCategory = cells.length >= 3 * new Set(cells).size;
    const isUnlike = isCategory || !cells.some((cell) => styleOf(cell) === styleOf(name));
    return (
      !cells.includes(name) &&
      (USUAL_NAME.test(name) || (/^\p{L}{2}[\p{L}_ ]*$/u.test(name) && cells.length > 2 && isUnlike))
    );
  });
}

/** Words that were split at their commas, as in `Showing 600 of 9,000 rows`. */
export function isSentence(row: string[]): boolean {
  const start = (row[0] as string).slice(0, SENTENCE_LENGTH);
  const isWorded = /^(\.\.\.|…)/.test(start) || (/ .* /.test(start) && /\p{L}.* \d|\d \p{L}|: /u.test(start));
  return isWorded && !row.some((cell) => AMOUNT.test(cell));
}

export function isRemark(row: string[]): boolean {
  return row.length === 1 && /^(#|\(\d+ rows?\)$)/.test(row[0] as string);
}

function isName(name: string, body: string[][], column: number): boolean {
  const count = (pattern: RegExp): number => name.match(pattern)?.length ?? 0;
  if (count(/[([{]/g) !== count(/[)\]}]/g) || TIME.test(name) || NO_VALUE.test(name) || /^# \S+ /.test(name))
    return false;
  // Years and dates head the columns of a cross table.
  if (AMOUNT.test(name)) return PERIOD.test(name) && !PERIOD.test(body[0]?.[column] ?? '');
  return name === '' || body.filter((row) => row[column] === name).length <= Math.max(1, body.length / 3);
}
