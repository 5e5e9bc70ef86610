// All that is known of a text. The summary, the model's reads and the view draw on this alone.
import { inBatches, type Work } from '../../../base/work.ts';
import { formatOf } from '../languages.ts';
import type { CodePayload, CodeViewData, DiffTotals, LevelCount } from '../types.ts';
import { type Diff, readDiff } from './diff.ts';
import { Lines, lineStarts } from './lines.ts';
import { LEVELS, levelAt, markLog, startsEntry } from './log.ts';

/** A line longer than this is drawn as several rows of `PIECE_LENGTH`. */
const MAX_ROW_LENGTH = 5_000;
export const PIECE_LENGTH = 1_000;

/** Plain data that holds no copy of the text, so that its memory can be counted. */
export interface TextIndex {
  starts: Uint32Array;
  rowCount: number;
  /** By line, how many rows it takes beyond its first. Absent if no line is that long. */
  extraRows: Uint32Array | undefined;
  log: { marks: Uint8Array; levels: LevelCount[] } | undefined;
  diff: (Diff & { totals: DiffTotals }) | undefined;
  /** By line, 1 if it has the text that was last searched for. Paging through hits then scans nothing again. */
  lastSearch: { text: string | undefined; hits: Uint8Array };
}

export interface CodeDocument extends TextIndex {
  lines: Lines;
}

type TextInLanguage = Pick<CodePayload, 'text'> & { language?: string | undefined };

export function* indexText({ text, language }: TextInLanguage): Work<TextIndex> {
  const format = formatOf(language);
  const starts = yield* lineStarts(text, format);
  const lines = new Lines(text, format, starts);
  const { rowCount, extraRows } = yield* countRows(lines);
  const marks = format === 'log' ? yield* markLog(lines) : undefined;
  const diff = format === 'diff' ? yield* readDiff(lines) : undefined;
  return {
    starts,
    rowCount,
    extraRows,
    log: marks && { marks, levels: yield* countLevels(marks, extraRows) },
    diff: diff && { ...diff, totals: totalsOf(diff) },
    lastSearch: { text: undefined, hits: new Uint8Array(lines.count) },
  };
}

export function documentOf({ text, language }: TextInLanguage, index: TextIndex): CodeDocument {
  return { ...index, lines: new Lines(text, formatOf(language), index.starts) };
}

/** What a view is told of a text besides its rows. */
export function frameOf(
  { title, language }: Partial<Pick<CodeViewData, 'title' | 'language'>>,
  { lines, rowCount, log, diff }: CodeDocument,
): Omit<CodeViewData, 'isSmall'> {
  const largest = (numbers: Uint32Array): number => numbers.reduce((most, each) => Math.max(most, each), 0);
  return {
    title,
    language,
    lineCount: lines.count,
    rowCount,
    lastNumber: diff ? Math.max(largest(diff.oldNumbers), largest(diff.newNumbers)) : lines.count,
    levels: log?.levels,
    diff: diff?.totals,
    rows: [],
  };
}

function* countRows(lines: Lines): Work<Pick<TextIndex, 'rowCount' | 'extraRows'>> {
  let rowCount = lines.count;
  let extraRows: Uint32Array | undefined;
  yield* lines.each((index) => {
    if (lines.startOf(index + 1) - lines.startOf(index) <= MAX_ROW_LENGTH) return;
    const { length } = lines.at(index);
    if (length <= MAX_ROW_LENGTH) return;
    extraRows ??= new Uint32Array(lines.count);
    extraRows[index] = Math.ceil(length / PIECE_LENGTH) - 1;
    rowCount += extraRows[index];
  });
  return { rowCount, extraRows };
}

function* countLevels(marks: Uint8Array, extraRows: Uint32Array | undefined): Work<LevelCount[]> {
  const counts = new Map(LEVELS.map((level) => [level, { level, entries: 0, lines: 0, rows: 0 }]));
  yield* inBatches(marks.length, (from, to) => {
    for (let index = from; index < to; index++) {
      const count = counts.get(levelAt(marks, index)) as LevelCount;
      if (startsEntry(marks, index)) count.entries++;
      count.lines++;
      count.rows += 1 + (extraRows?.[index] ?? 0);
    }
  });
  return [...counts.values()].filter(({ lines }) => lines > 0);
}

function totalsOf({ files, changes }: Diff): DiffTotals {
  return {
    // A series of patches may change one file several times.
    files: new Set(files.map(({ path }) => path).filter(Boolean)).size,
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
    // Text with no change in it is in some other format, such as that of `--stat`.
    unknown: files.length > 0 ? files.some((file) => file.unknown) : changes.length > 0,
  };
}
