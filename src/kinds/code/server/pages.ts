import type { Fields } from '../../../base/intake.ts';
import { jsonLength } from '../../../base/json-length.ts';
import type { Work } from '../../../base/work.ts';
import { readChoice, readCount, readList, readText } from '../../../data/arguments.ts';
import type { CodeDocument } from '../document/document.ts';
import type { Lines } from '../document/lines.ts';
import { LEVELS } from '../document/log.ts';
import { findRow, rowsFrom } from '../document/rows.ts';
import type { CodePayload, CodeViewData, Found, Row } from '../types.ts';

/** Long enough for any one row, even with a colour for each character. */
const PAGE_LENGTH = 1_000_000;
const MAX_WHOLE_LENGTH = 500_000;
/** A log is the likeliest to be refreshed, and gains the least from being whole. */
const MAX_WHOLE_LOG_LENGTH = 100_000;

export function* firstView({ title, language }: CodePayload, document: CodeDocument, room: number): Work<CodeViewData> {
  const { lines, rowCount, log, diff } = document;
  const largest = (numbers: Uint32Array): number => numbers.reduce((most, each) => Math.max(most, each), 0);
  const frame: CodeViewData = {
    title,
    language,
    lineCount: lines.count,
    rowCount,
    lastNumber: diff ? Math.max(largest(diff.oldNumbers), largest(diff.newNumbers)) : lines.count,
    levels: log?.levels,
    diff: diff?.totals,
    isSmall: isSmall(lines),
    rows: [],
  };
  const whole = { ...frame, text: lines.text };
  if (frame.isSmall && jsonLength(whole, room) <= room) return whole;
  return { ...frame, rows: yield* rowsFrom(document, [], 0, room - jsonLength(frame, Infinity)) };
}

/** The whole text, a search's next hit, or a page of rows. */
export function* answerPage(document: CodeDocument, query: Fields): Work<string | Found | Row[]> {
  if (query.whole) {
    if (isSmall(document.lines)) return document.lines.text;
    throw new RangeError('This text is too long to be sent whole, so it can only be read in pages.');
  }
  const levels = readList('levels', query.levels, LEVELS.length, '["error"]').map((level) =>
    readChoice('level', level, LEVELS),
  );
  if (query.search == null) return yield* rowsFrom(document, levels, readCount('offset', query.offset, 0), PAGE_LENGTH);
  return yield* findRow(document, levels, {
    search: readText('search', query.search),
    from: readCount('from', query.from, 0),
    backwards: query.backwards === true,
  });
}

function isSmall({ text, format }: Lines): boolean {
  return text.length <= (format === 'log' ? MAX_WHOLE_LOG_LENGTH : MAX_WHOLE_LENGTH);
}
