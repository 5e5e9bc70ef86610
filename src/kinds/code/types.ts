// The payload of code, diffs and logs, and what passes between the server and their view.
export interface CodePayload {
  text: string;
  language?: string;
  title?: string;
  /** Why a text that looks like data was not read as such. The model is told. */
  remark?: string;
}

export type Format = 'source' | 'diff' | 'log' | 'plain';

export type Level = 'error' | 'warn' | 'info' | 'debug' | 'none';

/** What a line of a diff is. A `note` is any text around the changes, such as a commit message. */
export type Change = 'note' | 'file' | 'hunk' | 'context' | 'added' | 'removed';

/** Red, green and blue, from 0 to 255. */
export type Rgb = [number, number, number];

export interface TextStyle {
  /** A class of syntax, such as `keyword`. */
  token?: string;
  color?: Rgb;
  background?: Rgb;
  /** Such as `bold` and `underline`. */
  decorations?: string[];
}

export type TextRange = [start: number, end: number];

/** The spans of a text are in order, and do not overlap. */
export type StyledRange = [...TextRange, style: TextStyle];

/** A line as it is drawn, or one piece of a very long line. */
export interface Row {
  /** From 1. */
  line: number;
  text: string;
  /** It goes on with the line of the row above. */
  continues?: true;
  level?: Level;
  change?: Change;
  /** It is the first line of a file in a diff. */
  opens?: true;
  /** The line's numbers in the files that a diff compares. */
  old?: number;
  new?: number;
  spans?: StyledRange[];
}

export interface LevelCount {
  level: Level;
  entries: number;
  lines: number;
  rows: number;
}

export interface DiffTotals {
  files: number;
  added: number;
  removed: number;
  /** The counts are not known, so `added` and `removed` mean nothing. */
  unknown?: boolean;
}

/** How many lines have what was searched for, and the nearest row that has it. `ordinal` counts those lines from 1. */
export interface Found {
  lines: number;
  hit?: { row: number; ordinal: number };
}

export interface CodeViewData {
  title: string | undefined;
  language: string | undefined;
  lineCount: number;
  rowCount: number;
  /** The largest line number that is drawn. */
  lastNumber: number;
  levels: LevelCount[] | undefined;
  diff: DiffTotals | undefined;
  /** Whether the server gives the whole text if it is asked. */
  isSmall: boolean;
  /** The whole text if it fits. Else `rows` has the first rows. */
  text?: string;
  rows: Row[];
}
