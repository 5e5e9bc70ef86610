// Finds the rows that may be totals, going by their labels alone.
import { forEachIndex, inBatches, type Work } from '../../../base/work.ts';
import type { CellTable } from '../../cells/cell-table.ts';
import { type Cells, cellAt } from '../../cells/cells.ts';
import { cellText } from '../../values/text.ts';
import type { Sums } from './sums.ts';

const TOTAL_WORDS =
  '(sub|sous)?-?tot(a[ai]?l[eist]?|ales|ais|aux)|sum|summ?a|som(a|ma|me)|\\p{L}*summe|gesamt\\p{L}*|insgesamt|(teil)?ergebnis|' +
  'overall|razem|ogółem|celkem|toplam|yhteensä|i alt|összesen|итог[ои]?|всего|σύνολο|المجموع|الإجمالي';
export const TOTAL: RegExp = new RegExp(
  `(?<![\\p{L}\\d])(${TOTAL_WORDS})(?![\\p{L}\\d])|[合总總総小][计計]|[합총소]계|^\\W*(alle?|tous|todos)\\W*$`,
  'iu',
);
/** What may stand beside the word for total in a label that names nothing else. */
const PLAIN_REST = /^(grand|final|g[eé]n[eé]rale?|geral|sum|total|of|all|rows?|[^\p{L}\d])*$/iu;
const STATISTIC =
  /^[^\p{L}\d]*(average|mean|avg|median|max(imum)?|min(imum)?|count|durchschnitt|mittelwert|anzahl|moyenne|promedio|平均)[^\p{L}\d]*$/iu;
const BALANCE = /^\W*((\p{L}+ )?(balance|saldo|kontostand|solde)|(anfangs|end)saldo)\W*$/iu;
/** A search for all of those would take as long as reading the table, so among many texts it is for the main ones. */
const MAIN_WORDS = /tota|gesa|summ|somm|ergeb|[\u0400-\ud7ff]/i;
const MAX_LABEL_LENGTH = 60;
const MANY_TEXTS = 2_000;
export const MAX_CANDIDATES = 20_000;
const LAST_ROWS = 5;
/** In a column with more empty cells than this, one more says nothing. */
const MAX_EMPTY_SHARE = 0.5;

/**
 * - `plain`: a word for total and no more, as in `Grand total`
 * - `qualified`: such a word among others, as in `Total North` or `Total Fitness`
 * - `statistic`: `Average`, `Max` and the like
 * - `unlabelled`: no label at all
 * - `partial`: one of its labels is missing or only stars, as in the subtotals of SQL's ROLLUP and of SAP
 */
export type Naming = 'plain' | 'qualified' | 'statistic' | 'unlabelled' | 'partial';

export interface Candidate {
  row: number;
  naming: Naming;
  /** The column that has its name or lacks one. */
  column: number;
  label: string;
}

/** In the order of their rows. Each has a number. The search ends once it has more than `MAX_CANDIDATES`. */
export function* candidatesIn({ columns, length }: CellTable, sums: Sums): Work<Candidate[]> {
  const byRow = new Map<number, Candidate>();
  let [named, unnamed] = [0, 0];
  const labelColumns = [...columns.keys()].filter((column) => column === 0 || !sums.columns.includes(column));
  for (const [column, cells] of columns.entries()) {
    const namings = yield* namingsIn(cells, labelColumns.slice(0, 3).includes(column));
    if (namings.size === 0) continue;
    const codes = cells.dictionary?.codes;
    yield* inBatches(
      length,
      (from, to) => {
        for (let row = from; row < to && named <= MAX_CANDIDATES; row++) {
          const code = codes?.[row] ?? 0;
          const naming = code === 0 && !Number.isNaN(cells.numbers?.[row] ?? NaN) ? undefined : namings.get(code);
          if (!naming || (byRow.has(row) && (naming === 'partial' || byRow.get(row)?.naming !== 'partial'))) continue;
          if (naming !== 'partial') named++;
          else if (++unnamed > MAX_CANDIDATES && row < length - LAST_ROWS) continue;
          const isUnlabelled =
            naming === 'partial' && labelColumns.every((each) => textAt(columns[each] as Cells, row) === '');
          if (sums.hasNumber(row))
            byRow.set(row, { row, column, label: textAt(cells, row), naming: isUnlabelled ? 'unlabelled' : naming });
        }
      },
      2_048,
    );
  }
  return Array.from(Uint32Array.from(byRow.keys()).sort(), (row) => byRow.get(row) as Candidate);
}

/** By the code of a text in the column's dictionary, where 0 is no cell. */
function* namingsIn(cells: Cells, isLabel: boolean): Work<Map<number, Naming>> {
  const { dictionary, held, length } = cells;
  const namings = new Map<number, Naming>();
  if (held === length) return namings;
  const step = Math.ceil(length / 100);
  const sampled = Array.from({ length: Math.ceil(length / step) }, (_, turn) => textAt(cells, turn * step));
  const lacksFew = isLabel && sampled.filter((text) => !text).length <= MAX_EMPTY_SHARE * sampled.length;
  if (lacksFew && (!dictionary || dictionary.codes.includes(0))) namings.set(0, 'partial');
  if (!dictionary) return namings;

  const { codes, texts } = dictionary;
  const test = (code: number): void => {
    const naming = code > 0 && texts.lengthAt(code) <= MAX_LABEL_LENGTH ? namingOf(texts.at(code)) : undefined;
    if (naming && (naming !== 'partial' || lacksFew)) namings.set(code, naming);
  };
  if (texts.length <= MANY_TEXTS) yield* forEachIndex(texts.length, test);
  else if (texts.heapBytes < MAX_LABEL_LENGTH * texts.length) {
    yield* texts.visitNear(MAIN_WORDS, (code) => MAIN_WORDS.test(texts.at(code)) && test(code));
  }
  for (const code of [...dictionary.blankCodes, ...codes.subarray(-LAST_ROWS)]) test(code);
  // A name that every row has, such as `Population, total`, says what the table measures.
  return texts.length === 2 && held === 0 && !codes.includes(0) ? new Map() : namings;
}

function namingOf(label: string): Naming | undefined {
  if (/^(\**|null)$/i.test(label.trim())) return 'partial';
  if (STATISTIC.test(label)) return 'statistic';
  if (TOTAL.test(label)) return PLAIN_REST.test(label.replace(TOTAL, '')) ? 'plain' : 'qualified';
  return BALANCE.test(label) ? 'qualified' : undefined;
}

export function textAt(cells: Cells, row: number): string {
  return cellText(cellAt(cells, row)).trim();
}
