// Tells logs and diffs from other text, and finds the texts that JSON only wraps.
import { isObject, type Json, type JsonObject, pathTo } from '../../base/json.ts';
import { clip } from '../../base/text.ts';
import { OwnedJson } from './json/json-pieces.ts';
import { MAX_TITLE_LENGTH, type TextShape } from './shape.ts';

export const SNIFFED_LENGTH = 8_000;

const COLOUR = /\p{Cc}\[[\d;]*m/gu;
const DIFF_HEADER = /^(diff --git \S|--- .*\r?\n\+\+\+ .*\r?\n@@+ -\d)/m;
const DIFF_LINE = /^([-+ @\\]|(diff|index|commit|rename|similarity|(old|new|deleted)( file)? mode|Binary) |[A-Z]\w+: )/;
const LOG_ENTRY =
  /^.{0,60}(\d\d:\d\d:\d\d|\b(DEBUG|INFO|WARN(ING)?|ERROR)\b|(\[|\blevel=|^npm )(debug|info|warn|error))/;

/** A text that is neither a log nor a diff counts as a document from this length. */
const DOCUMENT_LENGTH = 1_000;
/** A value with more texts than this is a collection, and no wrapper. */
const MAX_TEXTS = 10;
const MAX_DEPTH = 3;

/** Most of its first lines decide, so that a guide that quotes a log or a diff is neither. */
export function textShape(text: string): TextShape {
  const start = text.slice(0, SNIFFED_LENGTH).replace(COLOUR, '');
  const lines = start.split('\n').filter((line) => line.trim() !== '');
  if (DIFF_HEADER.test(start) && mostMatch(lines, DIFF_LINE)) return { kind: 'code', text, language: 'diff' };
  const entries = lines.filter((line) => /^\S/.test(line));
  return { kind: 'code', text, language: entries.length > 2 && mostMatch(entries, LOG_ENTRY) ? 'log' : undefined };
}

function mostMatch(lines: string[], pattern: RegExp): boolean {
  return lines.filter((line) => pattern.test(line)).length > lines.length / 2;
}

/**
 * The logs, diffs and documents in an object such as `{ exitCode, stdout }`, each with its path as its title. `rest` is
 * the object without them.
 */
export function textsApart(given: unknown): { texts: TextShape[]; rest: JsonObject } {
  const texts: TextShape[] = [];
  const withoutTexts = (object: JsonObject, parent: string, depth: number): JsonObject => {
    const left: [string, Json][] = [];
    for (const [key, member] of Object.entries(object)) {
      if (texts.length > MAX_TEXTS) break;
      const text = typeof member === 'string' && member.includes('\n') ? textShape(member) : undefined;
      if (text && (text.language || text.text.length > DOCUMENT_LENGTH)) {
        texts.push({ ...text, title: clip(pathTo(parent, key), MAX_TITLE_LENGTH) });
      } else if (isObject(member) && depth < MAX_DEPTH) {
        left.push([key, withoutTexts(member as JsonObject, pathTo(parent, key), depth + 1)]);
      } else left.push([key, member]);
    }
    return Object.fromEntries(left);
  };
  const value = given instanceof OwnedJson ? given.value : given;
  const rest = isObject(value) ? withoutTexts(value as JsonObject, '', 1) : {};
  return texts.length > MAX_TEXTS ? { texts: [], rest: {} } : { texts, rest };
}
