// The quick way to match most templates. A plain `{name}` holds no `/`, `?` or `#`, so those cut the text into
// segments, and each segment is matched by itself.
import { splitsCharacter } from './canonical.ts';
import type { Capture, Splitter } from './capture.ts';
import type { Piece, Variable } from './syntax.ts';

/** Expansion escapes these. With one in a value, another way to share out its segment may go first. */
const UNESCAPED = /[:[\]@!$&'()*+;=]/;

/** Fixed text, and then the variables up to the next delimiter, each with the fixed text that follows it. */
interface Segment {
  lead: string;
  slots: { variable: Variable; after: string }[];
}

/** Nothing for a template that has other expressions. `thorough` must match it too, and settles doubtful texts. */
export function segmentSplitter(pieces: readonly Piece[], thorough: Splitter): Splitter | undefined {
  const segments = segmentsOf(pieces);
  return segments && ((text) => split(segments, text, thorough));
}

function segmentsOf(pieces: readonly Piece[]): Segment[] | undefined {
  let segment: Segment = { lead: '', slots: [] };
  const segments = [segment];
  for (const piece of pieces) {
    const last = segment.slots.at(-1);
    const spans = last?.variable.operator.reserved;
    if (typeof piece !== 'string') {
      const [variable, other] = piece.variables as [Variable, Variable?];
      const isPlain = piece.operator.first === '' && !other && !variable.exploded && variable.maxLength === Infinity;
      // A `{+name}` takes the rest of the text, so it must be the last variable, and alone in its segment.
      if (!isPlain || spans || (last && piece.operator.reserved)) return undefined;
      segment.slots.push({ variable, after: '' });
    } else if (last) {
      const cut = spans ? piece.length : nextDelimiter(piece, 0);
      last.after = piece.slice(0, cut);
      if (cut === piece.length) continue;
      segment = { lead: piece.slice(cut), slots: [] };
      segments.push(segment);
    } else segment.lead = piece;
  }
  return segments;
}

/** Earlier variables take as much as they can, so each fixed text is looked for from the segment's end. */
function split(segments: Segment[], text: string, thorough: Splitter): Capture[] | undefined {
  const captures: Capture[] = [];
  let position = 0;
  for (const { lead, slots } of segments) {
    if (!text.startsWith(lead, position)) return undefined;
    const start = position + lead.length;
    const first = slots[0]?.variable;
    position = !first ? start : first.operator.reserved ? text.length : nextDelimiter(text, start);
    const taken = captures.length;
    let end = position - (slots.at(-1)?.after.length ?? 0);
    if (end < start || !text.startsWith(slots.at(-1)?.after ?? '', end)) return undefined;
    for (let index = slots.length - 1; index >= 0; index--) {
      const before = slots[index - 1]?.after ?? '';
      const at = index === 0 ? start : text.lastIndexOf(before, end - before.length);
      if (at < start || at + before.length > end) return undefined;
      const value = text.slice(at + before.length, end);
      if (splitsCharacter(text, end) || (slots.length > 1 && UNESCAPED.test(value))) return thorough(text);
      captures[taken + index] = { variable: slots[index]?.variable as Variable, text: value };
      end = at;
    }
  }
  return position === text.length ? captures : undefined;
}

function nextDelimiter(text: string, from: number): number {
  let index = from;
  for (let next = text[index]; next && next !== '/' && next !== '?' && next !== '#'; ) next = text[++index];
  return index;
}
