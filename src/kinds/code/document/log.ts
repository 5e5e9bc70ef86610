// Divides a log into entries: a line with a level, and the stack trace or other lines that belong to it.
import type { Work } from '../../../base/work.ts';
import type { Level } from '../types.ts';
import { levelOf } from './level-of.ts';
import type { Lines } from './lines.ts';

export const LEVELS: readonly Level[] = ['error', 'warn', 'info', 'debug', 'none'];

/** A line's mark is its level's index, with these flags. */
const [LEVEL_BITS, FOLLOWS, CAUSE] = [7, 8, 16];
const NO_LEVEL = LEVELS.indexOf('none');
const HEAD_LENGTH = 300;

const TRACEBACK = /^Traceback \(most recent call last\)/;
const EXCEPTION = /^(?:Exception in thread |(?:Uncaught )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::|$))/;
const CHAINED = /^(?:During handling of the above|The above exception was)/;
const FRAME = /^(?:at \S+ ?\(|\.\.\. \d+ (?:more|common)|[}\]]$|[Ss]tack (?:back)?trace:|\S+:\d+:\d+: note: )/;
/** As PHP, gdb and Dart write them. The number alone makes no frame: BuildKit numbers its steps so. */
const NUMBERED_FRAME = /^#\d+ (?![\d.]+ )(?:[ {<]|0x|\[internal f|.*\(\d+\): |\S+ \(|.*\) at )/;
const GOROUTINE = /^goroutine \d+ \[/;
const GO_FRAME = /^(?:\S+\(.*\)$|created by )/;
/** Some loggers pad a short level on the left. */
const PADDED_LEVEL = /^ {1,4}\[?[A-Z]{4,}\b/;

export function levelAt(marks: Uint8Array, index: number): Level {
  return LEVELS[(marks[index] as number) & LEVEL_BITS] as Level;
}

export function startsEntry(marks: Uint8Array, index: number): boolean {
  return ((marks[index] ?? 0) & FOLLOWS) === 0;
}

/** Whether the line names the exception in a stack trace. */
export function isCause(marks: Uint8Array, index: number): boolean {
  return ((marks[index] as number) & CAUSE) !== 0;
}

export function* markLog(lines: Lines): Work<Uint8Array> {
  const marks = new Uint8Array(lines.count).fill(NO_LEVEL);
  const entries = new EntryReader();
  let lastWritten = -1;
  yield* lines.each((index) => {
    const line = lines.at(index);
    if (!/\S/.test(line)) return;
    const mark = entries.markOf(line);
    // Blank lines are part of an entry only if it goes on after them.
    if (mark & FOLLOWS) marks.fill(mark & ~CAUSE, lastWritten + 1, index);
    marks[index] = mark;
    lastWritten = index;
  });
  return marks;
}

/** The stack trace that an entry is in. It is `named` once its exception is, and a later trace is a new error. */
type Trace = 'python' | 'go' | 'named';

class EntryReader {
  #level: Level = 'none';
  #trace: Trace | undefined;

  markOf(line: string): number {
    const head = line.slice(0, HEAD_LENGTH);
    const isInEntry = this.#level !== 'none';
    if (head[0] === ' ' || head[0] === '\t') {
      const isOwn = !isInEntry || (this.#trace !== 'python' && PADDED_LEVEL.test(head)) || /^ +\d+:\d+ /.test(head);
      const level = isOwn ? levelOf(line) : undefined;
      return level || !isInEntry ? this.#start(level ?? 'none') : this.#follow();
    }
    const level = levelOf(line);
    if (this.#trace === 'python' && (!level || EXCEPTION.test(head))) return this.#follow('named') | CAUSE;
    if (level) return this.#start(level);
    if (TRACEBACK.test(head)) return this.#startTrace('python');
    if (GOROUTINE.test(head)) return this.#startTrace('go');
    if (EXCEPTION.test(head)) return this.#startTrace('named') | CAUSE;
    if (!isInEntry) return this.#start('none');
    if (head.startsWith('Caused by')) return this.#follow() | CAUSE;
    if (CHAINED.test(head)) this.#trace = undefined;
    else if (!FRAME.test(head) && !NUMBERED_FRAME.test(head) && !(this.#trace === 'go' && GO_FRAME.test(head)))
      return this.#start('none');
    return this.#follow();
  }

  /** A trace belongs to the error or warning above it. With neither, nothing caught it, so it is an error itself. */
  #startTrace(trace: Trace): number {
    const isReported = (this.#level === 'error' || this.#level === 'warn') && this.#trace !== 'named';
    const mark = isReported ? this.#follow() : this.#start('error');
    this.#trace = trace;
    return mark;
  }

  #start(level: Level): number {
    this.#level = level;
    this.#trace = undefined;
    return LEVELS.indexOf(level);
  }

  #follow(trace = this.#trace): number {
    this.#trace = trace;
    return LEVELS.indexOf(this.#level) | FOLLOWS;
  }
}
