// Divides a text into lines. Only their starts are kept, so a line's text is cut from the whole when it is needed.
import type { Work } from '../../../base/work.ts';
import type { Format } from '../types.ts';
import { isRedrawn, TO_LINE_START, visibleText } from './terminal.ts';

const LINES_PER_STEP = 256;
const CHARACTERS_PER_STEP = 50_000;

/** Where each line starts, and last where the text ends. A final line break starts no line. */
export function* lineStarts(text: string, format: Format): Work<Uint32Array> {
  const ends = lineEnds(text, format);
  let starts = new Uint32Array(1_024);
  let count = 0;
  /** What a terminal shows of the line so far. Nothing at its start. */
  let shown: string | undefined;
  for (let at = text.startsWith('\ufeff') ? 1 : 0, turn = 1; at < text.length; at = ends.lastIndex || Infinity) {
    const end = ends.exec(text);
    const isLast = !end || end[1];
    const state = shown || !isLast ? visibleText(text.slice(at, end?.index), format).trim() : '';
    // Text that a terminal would overwrite keeps a line of its own, unless it is an earlier state of a progress bar.
    if (shown === undefined || (shown && state && !isRedrawn(shown, state))) {
      if (count + 1 === starts.length) {
        const longer = new Uint32Array(2 * starts.length);
        longer.set(starts);
        starts = longer;
      }
      starts[count++] = at;
    }
    shown = isLast ? undefined : state || shown || '';
    if (turn++ % LINES_PER_STEP === 0) yield;
  }
  starts[count] = text.length;
  return starts.slice(0, count + 1);
}

/** Matches what ends a line, in its first group, and what sends a terminal's cursor back to the start of the line. */
function lineEnds(text: string, format: Format): RegExp {
  // Outside a log, carriage returns alone are the line breaks of an old Mac.
  if (format !== 'log' && !text.includes('\n')) return /(\r)/g;
  const isTerminalText = format === 'log' || format === 'plain';
  return isTerminalText ? new RegExp(`(\r?\n)|${TO_LINE_START.source}`, 'g') : /(\n)/g;
}

/** A text by its lines, whose indexes count from 0. */
export class Lines {
  readonly text: string;
  readonly format: Format;
  readonly count: number;
  readonly #starts: Uint32Array;
  /** In a diff, a carriage return is the compared file's own, unless every line ends with one. */
  readonly #keepsReturns: boolean;

  constructor(text: string, format: Format, starts: Uint32Array) {
    this.text = text;
    this.format = format;
    this.count = starts.length - 1;
    this.#starts = starts;
    this.#keepsReturns = format === 'diff' && /[^\r]\n/.test(text);
  }

  /** The line as the person, the model and a search see it. It is never longer than the raw one. */
  at(index: number): string {
    return visibleText(this.raw(index), this.format);
  }

  /** The line as it was written, with its escapes but without its line break. */
  raw(index: number): string {
    const start = this.startOf(index);
    let end = this.startOf(index + 1);
    if (this.text[end - 1] === '\n') end--;
    if (!this.#keepsReturns && end > start && this.text[end - 1] === '\r') end--;
    return this.text.slice(start, end);
  }

  startOf(index: number): number {
    return this.#starts[index] ?? this.text.length;
  }

  /** The line that has this place in the text. */
  indexAt(place: number): number {
    return Math.max(
      0,
      this.#starts.findLastIndex((start) => start <= place),
    );
  }

  /** Visits every index, in steps that are short however long the lines are. */
  *each(visit: (index: number) => void): Work {
    for (let index = 0; index < this.count; ) {
      const [last, far] = [Math.min(this.count, index + LINES_PER_STEP), this.startOf(index) + CHARACTERS_PER_STEP];
      while (index < last && this.startOf(index) < far) visit(index++);
      yield;
    }
  }
}
