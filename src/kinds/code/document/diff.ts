// Reads a unified diff: its files, and what each line is. A hunk's header says how long the hunk is, which tells a
// removed `-- comment` from the header of the next file.
import { count, withSeparators } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import type { Change, DiffTotals } from '../types.ts';
import type { Lines } from './lines.ts';

const CHANGES: readonly Change[] = ['note', 'file', 'hunk', 'context', 'added', 'removed'];

const HUNK = /^(@{2,9}) -(\d{1,9})(?:,(\d+))? (?:-[\d,]+ )*\+(\d{1,9})(?:,(\d+))? @@/;
const GIT_HEADER = /^(?:index|(?:old|new|new file|deleted file) mode|mode|(?:dis)?similarity index) /;
const MOVE = /^(rename|copy) (from|to) (.*)/;
const BINARY = /^Binary files (.{1,4096}?) and (.{1,4096}) differ$/;
const WORD_MARKS = /\[-[^\n[]*-\]|\{\+[^\n{]*\+\}/;
const COMMIT = /^(?:From|commit) [0-9a-f]{7,64}\b/;

const ESCAPED: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const QUOTED_PAIR = /^("(?:[^"\\]|\\.)*"|[^"]+) ("(?:[^"\\]|\\.)*"|[^"]+)$/;
/** `a/` and `b/`, or the letters of git's `diff.mnemonicPrefix`. */
const SIDE = /^[abciow12]\//;
const MAX_PATH_LENGTH = 8_192;

const NO_FILE = '/dev/null';

export interface DiffFile {
  /** Empty for changes under no header. */
  path: string;
  /** The index of its first line. */
  start: number;
  added: number;
  removed: number;
  status?: 'new' | 'deleted' | 'renamed' | 'copied';
  from?: string;
  isBinary?: true;
  /** Its changes are not given line by line, so `added` and `removed` mean nothing. */
  unknown?: true;
}

export interface Diff {
  files: DiffFile[];
  changes: Uint8Array;
  /** By line, its number in the old and in the new file. It is 0 where there is none, or the diff does not say. */
  oldNumbers: Uint32Array;
  newNumbers: Uint32Array;
}

interface Hunk {
  /** How many columns of signs there are. A merge has one for each parent. */
  signs: number;
  /** The next line's numbers. */
  old: number;
  new: number;
  oldLeft: number;
  newLeft: number;
  /** The index of its first line, if its header has numbers to check it by. */
  start?: number;
  changed?: true;
}

export function changeAt({ changes }: Diff, index: number): Change {
  return CHANGES[changes[index] as number] as Change;
}

export function* readDiff(lines: Lines): Work<Diff> {
  const reader = new DiffReader(lines);
  yield* lines.each((index) => reader.read(index));
  reader.endHunk('', lines.count);
  return reader.diff;
}

const unnumberedHunk = (): Hunk => ({ signs: 1, old: 0, new: 0, oldLeft: 0, newLeft: 0 });

class DiffReader {
  readonly diff: Diff;
  readonly #lines: Lines;
  /** A diff that was written by hand may have changes with no header at all. */
  #hunk: Hunk | undefined;
  readonly #hasNumberedHunks: boolean;
  readonly #hasWordMarks: boolean;
  /** The file whose header is being read, if it began with a `diff` line of git's. */
  #opened: DiffFile | undefined;
  #newNameAt = -1;

  constructor(lines: Lines) {
    const { count, text } = lines;
    this.#lines = lines;
    this.#hasNumberedHunks = /@@ -\d|diff --git /.test(text);
    this.#hasWordMarks = WORD_MARKS.test(text);
    this.diff = {
      files: [],
      changes: new Uint8Array(count),
      oldNumbers: new Uint32Array(count),
      newNumbers: new Uint32Array(count),
    };
  }

  read(index: number): void {
    const line = this.#at(index);
    if (!this.#hasNumberedHunks) this.#hunk ??= unnumberedHunk();
    const change = index === this.#newNameAt ? 'file' : (this.#inHunk(line, index) ?? this.#outsideHunk(line, index));
    this.diff.changes[index] = CHANGES.indexOf(change);
  }

  /**
   * Checks the hunk against its header and the line after it. The file's counts are unknown if the hunk was cut short,
   * or is a word diff, in which a leading `+` or `-` is only text.
   */
  endHunk(next: string, end: number): void {
    const hunk = this.#hunk;
    this.#hunk = undefined;
    if (!hunk?.start) return;
    const { start, oldLeft, newLeft, changed } = hunk;
    // `~` ends a line in the porcelain form.
    const hasNoSigns = !changed || next === '~' || (this.#hasWordMarks && (oldLeft || newLeft));
    const breaksOff = (oldLeft > 0 || newLeft > 0) && !/^(?:$|@@|diff )/.test(next);
    if (hasNoSigns || breaksOff) this.#lastFile(start).unknown = true;
    const { changes, oldNumbers, newNumbers } = this.diff;
    if (hasNoSigns) for (const facts of [changes, oldNumbers, newNumbers]) facts.fill(0, start, end);
  }

  #lastFile(index: number): DiffFile {
    return this.diff.files.at(-1) ?? this.#addFile('', index);
  }

  #at(index: number): string {
    return this.#lines.at(index).replace(/␍$/, '');
  }

  #inHunk(line: string, index: number): Change | undefined {
    const hunk = this.#hunk;
    if (!hunk) return undefined;
    if (line.startsWith('\\')) return 'note';
    const signs = line.slice(0, hunk.signs);
    if (!/^[ +-]*$/.test(signs)) return undefined;
    // Hunks that were written by hand often run past their stated length. `-- ` starts a mail's signature.
    const isOver = hunk.oldLeft <= 0 && hunk.newLeft <= 0;
    if (isOver && (/^(?:|-- ?|---)$/.test(line) || this.#namesFiles(line, index))) return undefined;

    const change = signs.includes('-') ? 'removed' : signs.includes('+') ? 'added' : 'context';
    if (change === 'removed' ? signs[0] === '-' : signs[0] !== '+') {
      hunk.oldLeft--;
      if (hunk.old > 0) this.diff.oldNumbers[index] = hunk.old++;
    }
    if (change !== 'removed') {
      hunk.newLeft--;
      if (hunk.new > 0) this.diff.newNumbers[index] = hunk.new++;
    }
    if (change !== 'context') {
      this.#lastFile(index)[change]++;
      hunk.changed = true;
    }
    return change;
  }

  #outsideHunk(line: string, index: number): Change {
    this.endHunk(line, index);
    if (line.startsWith('@@')) {
      this.#hunk = readHunk(line, index + 1);
      this.#opened = undefined;
      return 'hunk';
    }
    const [, style, names = ''] = /^diff --(git|cc|combined) (.*)/.exec(line) ?? [];
    if (style) {
      this.#opened = this.#addFile(style === 'git' ? gitPath(names) : readPath(names), index);
      return 'file';
    }
    if (this.#namesFiles(line, index)) {
      this.#newNameAt = index + 1;
      this.#compare(line.slice(4), this.#at(index + 1).slice(4), index);
      return 'file';
    }
    const [, before, after] = BINARY.exec(line) ?? [];
    if (before && after) {
      this.#compare(before, after, index).isBinary = true;
      return 'file';
    }
    if (COMMIT.test(line)) this.#opened = undefined;
    return this.#opened && readGitHeader(line, this.#opened) ? 'file' : 'note';
  }

  #namesFiles(line: string, index: number): boolean {
    return line.startsWith('--- ') && this.#at(index + 1).startsWith('+++ ');
  }

  #compare(writtenBefore: string, writtenAfter: string, index: number): DiffFile {
    const [before, after] = [readPath(writtenBefore), readPath(writtenAfter)];
    const file = this.#opened ?? this.#addFile(comparedPath(before, after), index);
    this.#opened = undefined;
    if (before === NO_FILE) file.status = 'new';
    if (after === NO_FILE) file.status = 'deleted';
    return file;
  }

  #addFile(path: string, start: number): DiffFile {
    const file = { path, start, added: 0, removed: 0 };
    this.diff.files.push(file);
    return file;
  }
}

function readHunk(line: string, start: number): Hunk {
  const [, marks, oldStart, oldLength = '1', newStart, newLength = '1'] = HUNK.exec(line.slice(0, 300)) ?? [];
  if (!marks) return unnumberedHunk();
  return {
    start,
    signs: marks.length - 1,
    old: Number(oldStart),
    new: Number(newStart),
    oldLeft: Number(oldLength),
    newLeft: Number(newLength),
  };
}

/** Notes what the line says of the file. False if it is none of git's headers. */
function readGitHeader(line: string, file: DiffFile): boolean {
  const [, move, side, name = ''] = MOVE.exec(line) ?? [];
  if (move) {
    file.status = move === 'rename' ? 'renamed' : 'copied';
    file[side === 'from' ? 'from' : 'path'] = readPath(name);
  } else if (line.startsWith('new file mode')) file.status = 'new';
  else if (line.startsWith('deleted file mode')) file.status = 'deleted';
  else if (line === 'GIT binary patch' || line === 'Binary files differ') file.isBinary = true;
  else return GIT_HEADER.test(line);
  return true;
}

/** Reads a file's name from a header, without the time that may follow it and without git's quoting. */
function readPath(written: string): string {
  const [name = ''] = written.slice(0, MAX_PATH_LENGTH).split('\t');
  if (!/^".*"$/.test(name)) return name;
  return name
    .slice(1, -1)
    .replace(/(?:\\[0-7]{3})+|\\(.)/g, (octets, letter?: string) =>
      letter ? (ESCAPED[letter] ?? letter) : decodeOctets(octets),
    );
}

/** The name of the file that two sides of a comparison stand for. */
function comparedPath(before: string, after: string): string {
  if (after === NO_FILE) return before.replace(/^a\//, '');
  if (before === NO_FILE) return after.replace(/^b\//, '');
  return SIDE.test(before) && SIDE.test(after) && before[0] !== after[0] ? after.slice(2) : after;
}

/**
 * Reads the file's name from the two names after `diff --git`. They may hold spaces, so the line is split in the middle.
 * Where the two differ in length, a later header gives the right name.
 */
function gitPath(written: string): string {
  const pair = written.slice(0, MAX_PATH_LENGTH);
  const quoted = pair.includes('"') ? QUOTED_PAIR.exec(pair) : null;
  const middle = pair.length >> 1;
  const before = quoted?.[1] ?? pair.slice(0, pair[middle] === ' ' ? middle : pair.lastIndexOf(' '));
  return comparedPath(readPath(before), readPath(pair.slice(before.length + 1)));
}

function decodeOctets(octets: string): string {
  const digits = octets.split('\\').slice(1);
  return new TextDecoder().decode(Uint8Array.from(digits, (octet) => Number.parseInt(octet, 8)));
}

/** The size of a diff, such as `2 files, +10 -3`, for the summary and the view. */
export function diffExtent(totals: DiffTotals): string {
  const { files } = totals;
  return `${files > 0 ? `${count(files, 'file')}, ` : ''}${changeCounts(totals)}`;
}

export function changeCounts({ added, removed, unknown }: Omit<DiffTotals, 'files'>): string {
  return unknown ? 'line counts unknown' : `+${withSeparators(added)} -${withSeparators(removed)}`;
}
