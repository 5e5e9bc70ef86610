// The summary of a log: its levels, its errors and its last lines. Errors that differ only in their numbers are listed
// once, with a note of which numbers those are.
import { clip, count, withSeparators } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import type { Lines } from '../document/lines.ts';
import { isCause, levelAt, startsEntry } from '../document/log.ts';
import type { LevelCount } from '../types.ts';

const MAX_GROUPS = 1_000;
const [LEAST_LINE_LENGTH, MAX_LINE_LENGTH] = [160, 400];
/** The share of the room that is kept for the log's last lines. */
const END_SHARE = 0.35;

/** Dates and times, in which the repeats of an error are expected to differ. */
const TIME = /\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d(?:[.,]\d+)?/g;
/** Counts, codes and ids. */
const NUMBER = /\b[0-9a-f]{8}[0-9a-f-]*\b|\d+/g;
/** A number that takes more values than this is a count or an id, and they are not listed. */
const MAX_VALUES = 4;
const LISTED_PLACES = 2;

/** Errors that are alike. The indexes are of the first one's lines, and of the last one's start. */
interface ErrorGroup {
  first: number;
  cause: number | undefined;
  last: number;
  times: number;
  tallies: Tallies;
}

export function levelCounts(levels: LevelCount[]): string {
  const stated = levels.filter(({ level }) => level !== 'none');
  if (stated.length === 0) return 'No line states a level, so errors cannot be told from the rest.';
  const counts = levels.map(
    ({ level, entries, lines }) =>
      `${withSeparators(entries)} ${level}${lines > entries ? ` (${count(lines, 'line')})` : ''}`,
  );
  return `Entries by level: ${counts.join(', ')}.`;
}

/** The errors and the end, each line after a line break. A short log is given whole. */
export function* logBody(lines: Lines, marks: Uint8Array, room: number): Work<string> {
  const whole = lastLines(lines, lines.count, room, Infinity);
  if (whole.length === lines.count) return whole.join('');
  const { groups, total } = yield* groupErrors(lines, marks);
  const errors = errorList(lines, groups, total, Math.floor(room * (1 - END_SHARE)));

  const lead = '\nIt ends:';
  const left = room - errors.length - lead.length;
  let end = lines.count;
  while (end > 1 && lines.count - end < 1_000 && lines.at(end - 1).trim() === '') end--;
  const last = lastLines(lines, end, left, Math.min(MAX_LINE_LENGTH, left - 1));
  return errors + (last.length > 0 ? lead + last.join('') : '');
}

function* groupErrors(lines: Lines, marks: Uint8Array): Work<{ groups: ErrorGroup[]; total: number }> {
  const groups = new Map<string, ErrorGroup>();
  let [total, first, newest] = [0, 0, ''];
  let cause: number | undefined;
  const headOf = (index: number): string => lines.at(index).slice(0, MAX_LINE_LENGTH);
  yield* lines.each((index) => {
    if (levelAt(marks, index) !== 'error') return;
    if (startsEntry(marks, index)) [first, cause] = [index, undefined];
    else if (isCause(marks, index)) cause = index;
    if (!startsEntry(marks, index + 1)) return;

    total++;
    const { template, numbers } = takeApart(cause === undefined ? headOf(first) : `${headOf(first)}\n${headOf(cause)}`);
    const group = groups.get(template) ?? { first, cause, last: first, times: 0, tallies: [] };
    group.last = first;
    tally(group.tallies, numbers, first);
    if (++group.times > 1) return;
    // At the limit, a new group replaces the one before it, so that the first errors and the very last are kept.
    if (groups.size === MAX_GROUPS) groups.delete(newest);
    groups.set(template, group);
    newest = template;
  });
  return { groups: [...groups.values()], total };
}

/** Where not all fit, it has the first, which tend to be the cause, and the last, which tend to be the outcome. */
function errorList(lines: Lines, groups: ErrorGroup[], total: number, room: number): string {
  const lead = '\nErrors:';
  const rest = (errors: number): string => (errors > 0 ? `\n… and ${count(errors, 'more error')}` : '');
  let left = room - lead.length - rest(total).length;
  const share = Math.max(LEAST_LINE_LENGTH, Math.floor(left / groups.length / 2));
  const lineLength = Math.min(MAX_LINE_LENGTH, share, Math.max(40, left >> 1));
  const listed: { group: ErrorGroup; text: string }[] = [];
  for (let turn = 0; turn < groups.length; turn++) {
    // The groups are taken from the start and from the end by turns.
    const fromEdge = Math.floor(turn / 2);
    const group = groups[turn % 2 === 0 ? fromEdge : groups.length - 1 - fromEdge] as ErrorGroup;
    const text = groupText(lines, group, lineLength);
    if (text.length > left) break;
    left -= text.length;
    listed.push({ group, text });
  }
  if (listed.length === 0) return '';
  listed.sort((one, other) => one.group.first - other.group.first);
  const unlisted = listed.reduce((sum, { group }) => sum - group.times, total);
  return lead + listed.map(({ text }) => text).join('') + rest(unlisted);
}

function groupText(lines: Lines, { first, cause, last, times, tallies }: ErrorGroup, length: number): string {
  const repeats =
    times > 1 ? ` [${withSeparators(times)} like this, the last at line ${last + 1}${differences(tallies)}]` : '';
  return numbered(lines, first, length) + repeats + (cause === undefined ? '' : numbered(lines, cause, length));
}

/** As many of the lines before `end` as fit in `room`, each cut to `length`. */
function lastLines(lines: Lines, end: number, room: number, length: number): string[] {
  const last: string[] = [];
  for (let index = end - 1, left = room; index >= 0 && length > 10; index--) {
    const line = numbered(lines, index, length);
    left -= line.length;
    if (left < 0) break;
    last.push(line);
  }
  return last.reverse();
}

function numbered(lines: Lines, index: number, length: number): string {
  return `\n${clip(`${index + 1}: ${lines.at(index)}`, length)}`;
}

/** For each place in a message, how often each number stands there, and the index of the first line with it. */
type Tallies = Map<string, { times: number; first: number }>[];

/** Parts a message into its numbers and the rest. Messages with one template have their numbers in the same places. */
function takeApart(message: string): { template: string; numbers: string[] } {
  const timeless = message.replace(TIME, '\0');
  return { template: timeless.replace(NUMBER, '0'), numbers: timeless.match(NUMBER) ?? [] };
}

function tally(tallies: Tallies, numbers: string[], index: number): void {
  for (const [place, number] of numbers.entries()) {
    const values = tallies[place] ?? new Map();
    tallies[place] = values;
    const known = values.get(number);
    if (known) known.times++;
    else if (values.size <= MAX_VALUES) values.set(number, { times: 1, first: index });
  }
}

/** Says which numbers differ, as in `; numbers differ: 503 ×199, 401 at line 58`. It is empty if none do. */
function differences(tallies: Tallies): string {
  const varying = tallies.filter(({ size }) => size > 1);
  if (varying.length === 0) return '';
  const listed = varying
    .filter(({ size }) => size <= MAX_VALUES)
    .sort((one, other) => one.size - other.size)
    .slice(0, LISTED_PLACES)
    .map((values) =>
      [...values]
        .map(
          ([number, { times, first }]) =>
            `${clip(number, 12)} ${times > 1 ? `×${withSeparators(times)}` : `at line ${first + 1}`}`,
        )
        .join(', '),
    );
  if (listed.length === 0) return '; numbers differ';
  return `; numbers differ: ${listed.join('; ')}${listed.length < varying.length ? '; and others' : ''}`;
}
