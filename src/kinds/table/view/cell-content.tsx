import type { VNode } from 'preact';
import { memo } from '../../../base/kept.ts';
import { isOpenable } from '../../../base/text.ts';
import type { Tone } from '../../../data/column-info.ts';
import { cellText, matchKey } from '../../../data/values/text.ts';
import { Link } from '../../../ui/link.tsx';
import { type PageRow, shownCell } from '../types.ts';
import type { Column } from './columns.ts';
import { isOrdered } from './figures.ts';

/** Longer text is words, whatever digits it has. */
const MAX_NUMBER_LENGTH = 64;
const MAIL_ADDRESS = /^[^\s@:/?&%#,;<>]+@[^\s@:/?&%#,;<>]+\.\p{L}+$/u;

const tonesByKey = memo(
  (tones: Readonly<Record<string, Tone>>) =>
    new Map(Object.entries(tones).map(([text, tone]) => [matchKey(text), tone])),
);

interface CellContentProps {
  row: PageRow;
  column: Column;
  /** Absent where the host opens no links. */
  onLink: (() => void) | undefined;
}

export function CellContent({ row, column, onLink }: CellContentProps): VNode {
  const text = column.textIn(row);
  const given = cellText(shownCell(row, column.index));
  const url = onLink && column.link && addressIn(given);
  return (
    <bdi
      data-whole={mustBeWhole(text, column) || undefined}
      data-tone={toneOf(given, column)}
      title={column.format && given !== text ? given : undefined}
    >
      {url ? (
        <Link url={url} onOpen={onLink} tabIndex={-1}>
          {text}
        </Link>
      ) : (
        text
      )}
    </bdi>
  );
}

/** A number, a date, an id or a telephone number must not be cut, since its start would read as another one. */
function mustBeWhole(text: string, column: Column): boolean {
  return text.length <= MAX_NUMBER_LENGTH && /\p{Nd}/u.test(text) && (isOrdered(column) || !/\p{L}/u.test(text));
}

function toneOf(text: string, { tones }: Column): Tone | undefined {
  if (!tones || text === '') return undefined;
  return Object.hasOwn(tones, text) ? tones[text] : tonesByKey(tones).get(matchKey(text));
}

/** The web or mail address that a cell holds. Nothing for any other scheme. */
export function addressIn(cell: string): string | undefined {
  const text = cell.trim();
  if (isOpenable(text)) return text;
  if (MAIL_ADDRESS.test(text)) return `mailto:${text}`;
  return /^www\.\S+$/i.test(text) ? `https://${text}` : undefined;
}
