// Tells logs and diffs from other text, and finds the texts that JSON only wraps.
import { isObject, type Json, type JsonObject, pathTo } from '../../base/json.ts';
import { clip } from '../../base/text.ts';
import { OwnedJson } from './json/json-pieces.ts';
import { MAX_TITLE_LENGTH, type TextShape } from './shape.ts';

export const SNIFFED_LENGTH = 8_000;

const COLOUR = /\p{Cc}\[[\d;]*m/gu;
const DIFF_HEADER = /^(diff --git \S|--- .*\r?\n\+\+\+ .*\r?\n@@+ -\d)/m;
const DIFF_LINE = /^([-+ @\\]|(diff|index|commit|rename|similarity|(old|new|deleted)( file)? mode|Binary) |[A-Z]\w+: )/;
/** Its message may be longer than its changes. */
const COMMIT = /^(From|commit) [0-9a-f]{40}\b/;

/** Brackets, quotes or bare commas before a time are those of code or of data. */
const LEAD = "^(?:[^(',]|, ){0,60}";
const WITH_TIME = new RegExp(String.raw`${LEAD}\d\d:\d\d:\d\d`);
const WITH_LEVEL = new RegExp(
  String.raw`${LEAD}\b(DEBUG|INFO|WARN(ING)?|ERROR)\b|^.{0,60}(\[|\blevel=|^npm )(debug|info|warn|error)`,
);
/** Docker Compose puts a container's name before each line. */
const OF_CONTAINER = /^[\w.-]+[-_]\d+ +\| /;
/** GitHub Actions puts the job, the step and the time there. */
const OF_JOB = /^[^\t]*\t[^\t]*\t\ufeff?[\d-]{10}T[\d:.]{8,}Z /;
/** The lines of BuildKit, of the kernel, and of compilers. */
const OF_TOOL = /^#\d+ \S|^\[ *\d+\.\d{3,}\] |^\S+[(:]\d+[,:]\d+\)?( -|:) (error|warning)\b/;
const OF_TEST = /^ ?(PASS|FAIL) |^ +[✓✔✕✗] |^\S+::\S+ (PASSED|FAILED|SKIPPED)\b|^=== RUN |^ *--- (PASS|FAIL|SKIP): /;
/** A test runner's report starts so, and may then be mostly the code and the values that failed. */
const REPORT = /^( ?(PASS|FAIL) +\S+\.\w+\b|=== RUN |--- FAIL: |=+ test session starts =)/;
const STACK_FRAME = /^\s+(at \S+ ?\(.*\)|File ".*", line \d+)/;
/** A transcript has times too, and is there to be read. */
const SPOKEN = /^\W?\d\d:\d\d:\d\d\S* +(- )?(?!(Debug|Info|Warn|Error))\p{Lu}\p{Ll}+( [\p{Lu}\d][\p{L}\d]*)?: /u;

/** A text that is neither a log nor a diff counts as a document from this length. */
const DOCUMENT_LENGTH = 1_000;
/** A value with more texts than this is a collection, and no wrapper. */
const MAX_TEXTS = 10;
const MAX_DEPTH = 3;

/** Most of its first lines decide, so that a guide that quotes a log or a diff is neither. */
export function textShape(text: string): TextShape {
  const start = startOf(text);
  const lines = linesOf(start);
  const isDiff = DIFF_HEADER.test(start) && (COMMIT.test(start) || mostMatch(lines, DIFF_LINE));
  return { kind: 'code', text, language: isDiff ? 'diff' : isLog(lines) ? 'log' : undefined };
}

/** Whether it is a log by more than its times, and has no header. Its delimiters then make no table of it. */
export function isPlainlyLog(text: string): boolean {
  const lines = linesOf(startOf(text));
  const marks = [WITH_LEVEL, OF_CONTAINER, OF_JOB];
  return lines.length > 2 && mostMatch(lines.slice(0, 1), ...marks) && mostMatch(lines, ...marks);
}

function isLog(lines: string[]): boolean {
  if (lines.length < 3) return false;
  if (REPORT.test(lines[0] as string) || mostMatch(lines, OF_TOOL, OF_TEST, OF_JOB, STACK_FRAME)) return true;
  const entries = lines.filter((line) => /^\S/.test(line));
  return entries.length > 2 && mostMatch(entries, WITH_TIME, WITH_LEVEL, OF_CONTAINER) && !mostMatch(entries, SPOKEN);
}

function startOf(text: string): string {
  return text.slice(0, SNIFFED_LENGTH).replace(COLOUR, '');
}

function linesOf(text: string): string[] {
  return text.split('\n').filter((line) => line.trim() !== '');
}

function mostMatch(lines: string[], ...patterns: RegExp[]): boolean {
  return lines.filter((line) => patterns.some((pattern) => pattern.test(line))).length > lines.length / 2;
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
