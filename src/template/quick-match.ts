// The quick way to match a template whose expressions each hold one variable, such as `{id}`, `{+path}`, `{.ext}` or
// `{/segments*}`. Earlier variables take as much text as they can, so the fixed text after each is put as far right as it
// can go. Where that leaves a doubt, the full matcher decides, and so the two always give the same answer.

import { lazy } from '../base/kept.ts';
import { splitsCharacter } from './canonical.ts';
import type { Capture, Matcher } from './capture.ts';
import { fullMatcher, stopsOf } from './full-match.ts';
import type { Piece, Variable } from './syntax.ts';

/** A variable, and the fixed text between it and the next. */
interface Slot {
  variable: Variable;
  /** It ends with the next expression's operator, if that writes one. */
  after: string;
  /** Whether its value may run past the end of a path segment. */
  spansSegments: boolean;
  /** Finds a character with which the value is left to the full matcher. */
  doubtful: RegExp | undefined;
}

const SEGMENT_END = /[/?#]/;

/** Matches the pieces in their order, the quick way if the template allows it. */
export function sequenceMatcher(pieces: readonly Piece[]): Matcher {
  const full = lazy(() => fullMatcher(pieces));
  return quickMatcher(pieces, (text) => full()(text)) ?? full();
}

/** Nothing for a template with other expressions. `full` must match the same template. */
export function quickMatcher(pieces: readonly Piece[], full: Matcher): Matcher | undefined {
  const slots: Slot[] = [];
  let prefix = '';
  // An expression such as `{.ext}` may be absent with its dot, which only the full matcher considers.
  let hasOptionalText = false;
  // While this holds, each variable has only one possible place, so no other reading can compete.
  let isAnchored = true;

  for (const [index, piece] of pieces.entries()) {
    const fixedText = typeof piece === 'string' ? piece : piece.operator.first;
    const previous = slots.at(-1);
    if (previous) previous.after += fixedText;
    else prefix += fixedText;
    if (typeof piece === 'string') continue;

    const { operator, variables } = piece;
    const variable = variables[0] as Variable;
    if (variables.length > 1 || operator.named || variable.maxLength !== Infinity) return undefined;
    const spansSegments = operator.reserved || (variable.exploded && operator.separator === '/');
    const next = pieces[index + 1];
    const isLast = pieces.slice(index + 1).every((later) => typeof later === 'string');
    const fillsSegment = !spansSegments && typeof next === 'string' && SEGMENT_END.test(next);
    hasOptionalText ||= operator.first !== '';
    isAnchored &&= isLast || (fillsSegment && !hasOptionalText);
    slots.push({ variable, after: '', spansSegments, doubtful: doubtfulIn(variable, isAnchored) });
  }

  if (slots.length === 0) return (text) => (text === prefix ? [] : undefined);
  return (text) => {
    const ends = text.startsWith(prefix) ? latestEnds(slots, text, prefix.length) : undefined;
    if (!ends) return hasOptionalText ? full(text) : undefined;
    return capturesAt(ends, slots, text, prefix.length) ?? full(text);
  };
}

/** With a character that expansion would have escaped, another reading may go first, unless there can be no other. */
function doubtfulIn(variable: Variable, isAnchored: boolean): RegExp | undefined {
  const { strict, lenient } = stopsOf(variable, variable.exploded ? variable.operator.separator : ',');
  const characters = isAnchored ? lenient : strict;
  return characters === '' ? undefined : new RegExp(`[${characters.replace(']', '\\]')}]`);
}

/** The latest place at which each variable can end, or nothing if the fixed texts do not all fit. */
function latestEnds(slots: Slot[], text: string, firstStart: number): number[] | undefined {
  const last = slots.length - 1;
  const ends = new Array<number>(slots.length);

  // Going right, a variable ends no later than its segment does.
  let start = firstStart;
  for (let index = 0; index <= last; index++) {
    const { after, spansSegments } = slots[index] as Slot;
    const limit = spansSegments ? text.length : segmentEnd(text, start);
    const end = lastPlaceOf(after, text, limit);
    if (end < firstStart) return undefined;
    ends[index] = end;
    start = end + after.length;
  }
  if (start !== text.length) return undefined;

  // Going left, a variable's fixed text ends no later than the next variable does.
  for (let index = last - 1; index >= 0; index--) {
    const { after } = slots[index] as Slot;
    const limit = (ends[index + 1] as number) - after.length;
    if ((ends[index] as number) <= limit) continue;
    const end = lastPlaceOf(after, text, limit);
    if (end < firstStart) return undefined;
    ends[index] = end;
  }
  return ends;
}

/** Nothing if a value is in doubt. */
function capturesAt(ends: number[], slots: Slot[], text: string, firstStart: number): Capture[] | undefined {
  const captures = new Array<Capture>(slots.length);
  let start = firstStart;
  for (let index = 0; index < slots.length; index++) {
    const { variable, after, doubtful } = slots[index] as Slot;
    const end = ends[index] as number;
    const value = text.slice(start, end);
    if (splitsCharacter(text, end) || doubtful?.test(value)) return undefined;
    captures[index] = { variable, text: value };
    start = end + after.length;
  }
  return captures;
}

/** As `lastIndexOf`, but -1 for a negative limit, which that would take for 0. */
function lastPlaceOf(fixedText: string, text: string, limit: number): number {
  if (limit < 0) return -1;
  return fixedText === '' ? limit : text.lastIndexOf(fixedText, limit);
}

function segmentEnd(text: string, from: number): number {
  for (let index = from; index < text.length; index++) {
    const character = text[index];
    if (character === '/' || character === '?' || character === '#') return index;
  }
  return text.length;
}
