// Draws a cell: in its row, as a total under its column, and in full under the table.
// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.

import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { memo } from '../../../base/kept.ts';
import { clip, isOpenable, messageOf } from '../../../base/text.ts';
import type { Tone } from '../../../data/column-info.ts';
import { cellText, matchKey } from '../../../data/values/text.ts';
import { useAsync } from '../../../ui/async.ts';
import { Problem } from '../../../ui/components.tsx';
import { Link, useLinks } from '../../../ui/link.tsx';
import { type PageRow, shownCell, type TablePage } from '../types.ts';
import { type Column, isOrdered } from './columns.ts';
import { totalColumn, totalLabel } from './figures.ts';
import type { PageSource } from './source.ts';

/** Longer text is words, whatever digits it has. */
const MAX_NUMBER_LENGTH = 64;
const MAIL_ADDRESS = /^[^\s@:/?&%#,;<>]+@[^\s@:/?&%#,;<>]+\.\p{L}+$/u;
const MAX_SHOWN_LENGTH = 100_000;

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

/** The figure under a column. Under groups, the header already says which figure it is. */
export function Total({
  totals,
  column,
  ofGroups,
}: {
  totals: PageRow;
  column: Column;
  ofGroups: boolean;
}): VNode | null {
  const { totalled: total, index, name, type } = column;
  const figure = useMemo(() => (total ? totalColumn(column, index, name) : column), [column]);
  if (ofGroups && index === 0) return <span class="hint">All</span>;
  if (!ofGroups && !total) return null;
  const text = figure.textIn(totals);
  const { label, meaning } = total ? totalLabel(column) : {};
  return (
    <bdi title={meaning} data-whole={type !== 'text' || figure.type === 'number' || undefined}>
      {label && <span class="hint">{label} </span>}
      {text || '–'}
    </bdi>
  );
}

/** All of a cell that its column cuts short or rounds. */
export function CellDetail({ row, column, source }: { row: PageRow; column: Column; source: PageSource }): VNode {
  const fetchWhole = useMemo(() => () => wholeCell(row, column, source), [row, column, source]);
  const { value = cellText(shownCell(row, column.index)), error, retry } = useAsync(fetchWhole);
  return (
    <>
      <section class="notice table-detail" tabIndex={0} dir="auto" aria-label={`All of ${clip(column.header, 60)}`}>
        {clip(value, MAX_SHOWN_LENGTH)}
      </section>
      {error && <Problem message={`The rest of this cell cannot be shown. ${error}`} retry={retry} />}
    </>
  );
}

async function wholeCell(row: PageRow, { index }: Column, source: PageSource): Promise<string> {
  const text = cellText(shownCell(row, index));
  if (!row.cut || !text.endsWith('…')) return text;
  return cellText(shownCell((await source<TablePage>({ ids: [row.id] })).rows[0] ?? row, index));
}

/** Whether the number has digits that are not drawn. */
export function isRounded(row: PageRow, column: Column): boolean {
  const number = row.numbers?.[column.index] ?? row.cells[column.index];
  if (column.type !== 'number' || typeof number !== 'number') return false;
  const digits = String(number)
    .replace(/e.*|\D/g, '')
    .replace(/^0+|0+$/g, '');
  return !column.textIn(row).replace(/\D/g, '').includes(digits);
}

interface CellLinks {
  /** Absent where the host opens no links. */
  open: ((row: PageRow, column: Column) => void) | undefined;
  error: string | undefined;
}

/** A long address is fetched whole before it is opened. */
export function useCellLinks(source: PageSource): CellLinks {
  const { follow, refusal } = useLinks();
  const [error, setError] = useState<string>();
  function open(row: PageRow, column: Column): void {
    setError(undefined);
    wholeCell(row, column, source).then(
      (cell) => {
        const url = addressIn(cell);
        if (url) follow?.(url);
      },
      (failure: unknown) => setError(messageOf(failure)),
    );
  }
  return { open: follow && open, error: error ?? refusal };
}
