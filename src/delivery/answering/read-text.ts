import { count, cutPoint, literalPattern, oneLine } from '../../base/text.ts';
import { READ_BUDGET } from '../../protocol/budgets.ts';

const MAX_MATCHES = 20;
const EXCERPT_MARGIN = 140;

/** A page of a long text, from `offset` in characters. */
export function textPage(text: string, offset: number): string {
  if (offset > 0 && offset >= text.length) return `Nothing is here: the text has ${count(text.length, 'character')}.`;
  const end = cutPoint(text, offset + READ_BUDGET - 100);
  return text.slice(offset, end) + (end < text.length ? `\nFor more, pass offset ${end}.` : '');
}

/** The places from `offset` on where a text has `search`, in any case, each with what is around it. */
export function textMatches(text: string, search: string, offset: number): string {
  const pattern = patternOf(search);
  pattern.lastIndex = offset;
  const lines: string[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (lines.length === MAX_MATCHES) return `${lines.join('\n')}\nFor more, pass offset ${match.index}.`;
    const start = cutPoint(text, Math.max(0, match.index - EXCERPT_MARGIN));
    const excerpt = text.slice(start, cutPoint(text, match.index + match[0].length + EXCERPT_MARGIN));
    lines.push(`At offset ${start}: ${oneLine(excerpt, 360)}`);
  }
  return lines.join('\n') || `"${oneLine(search, 80)}" is not in the text${offset > 0 ? ' after that offset' : ''}.`;
}

/** If a cut to `room` characters would hide the first place that has `search`, the text from just before that. */
export function fromMatch(text: string, search: string, room: number): string {
  const at = text.length > room ? text.search(patternOf(search)) : -1;
  const margin = Math.min(EXCERPT_MARGIN, room >> 2);
  return at > margin && at + search.length + margin > room ? `…${text.slice(cutPoint(text, at - margin))}` : text;
}

function patternOf(search: string): RegExp {
  return new RegExp(literalPattern(search), 'giu');
}
