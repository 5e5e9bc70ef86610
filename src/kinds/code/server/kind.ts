// The server's half of code, diffs and logs: the check of the payload, and what the view is sent.

import type { Fields } from '../../../base/intake.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { OwnedText } from '../../../base/own-copy.ts';
import { count } from '../../../base/text.ts';
import { beforeHeavyWork } from '../../../base/turns.ts';
import { runInSlices, type Work } from '../../../base/work.ts';
import { type Kind, type PartAccess, usesOnly } from '../../../content/kind.ts';
import { readChoice, readCount, readList, readText } from '../../../data/arguments.ts';
import { type CodeDocument, documentOf, frameOf, indexText } from '../document/document.ts';
import type { Lines } from '../document/lines.ts';
import { LEVELS } from '../document/log.ts';
import { findRow, rowsFrom } from '../document/rows.ts';
import type { CodePayload, CodeViewData, Found, Row } from '../types.ts';
import { gridOf } from './grid.ts';
import { readLines } from './read.ts';
import { summarizeText } from './summary.ts';

/** Each line takes memory of its own, which the limit on a result's size does not see. */
const MAX_LINES = 10_000_000;

/** Long enough for any one row, even with a colour for each character. */
const PAGE_LENGTH = 1_000_000;
const MAX_WHOLE_LENGTH = 500_000;
/** A log is the likeliest to be refreshed, and gains the least from being whole. */
const MAX_WHOLE_LOG_LENGTH = 100_000;

export const code: Kind<CodePayload, CodeViewData> = {
  keys: ['text', 'language', 'title', 'remark'],
  parse(fields, intake) {
    const owned = fields.text instanceof OwnedText ? fields.text.text : undefined;
    intake.spend(owned?.length ?? 0);
    const text = owned ?? intake.required(fields, 'text', intake.string);
    if (hasTooManyLines(text)) intake.fail(`it has more than the limit of ${count(MAX_LINES, 'line')}`);
    return {
      text,
      ...intake.optional(fields, 'language', intake.string),
      ...intake.optional(fields, 'title', intake.string),
      ...intake.optional(fields, 'remark', intake.string),
    };
  },

  summarize: async (payload, room, part) => runInSlices(summarizeText(payload, await open(payload, part), room)),

  grid: async (payload, part) => gridOf(await open(payload, part)),

  async read(payload, request, part, signal) {
    if (!usesOnly(request, ['search', 'around', 'offset', 'limit', 'locale'])) return undefined;
    if (request.search) await beforeHeavyWork(signal);
    return runInSlices(readLines(await open(payload, part), request), signal);
  },

  view: async (payload, room, part) => runInSlices(firstView(payload, await open(payload, part), room)),

  async page(payload, query, part, signal) {
    if (query.search) await beforeHeavyWork(signal);
    return runInSlices(answerPage(await open(payload, part), query), signal);
  },
};

function hasTooManyLines(text: string): boolean {
  if (text.length <= MAX_LINES) return false;
  let start = 0;
  for (let line = 0; line < MAX_LINES; line++) {
    const end = text.indexOf('\n', start);
    if (end < 0) return false;
    start = end + 1;
  }
  return start < text.length;
}

/** The text with its index, which is made once for the part. */
async function open(payload: CodePayload, part: PartAccess): Promise<CodeDocument> {
  return documentOf(payload, await part.once('index', () => runInSlices(indexText(payload))));
}

function* firstView(payload: CodePayload, document: CodeDocument, room: number): Work<CodeViewData> {
  const { lines } = document;
  const frame: CodeViewData = { ...frameOf(payload, document), isSmall: isSmall(lines) };
  const whole = { ...frame, text: lines.text };
  if (frame.isSmall && jsonLength(whole, room) <= room) return whole;
  return { ...frame, rows: yield* rowsFrom(document, [], 0, room - jsonLength(frame, Infinity)) };
}

/** The whole text, a search's next hit, or a page of rows. */
function* answerPage(document: CodeDocument, query: Fields): Work<string | Found | Row[]> {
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
