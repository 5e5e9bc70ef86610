// Lays out a dashboard's parts as rows of cards. The styles wrap a row whose cards would be too narrow.
import type { VNode } from 'preact';
import type { Part } from '../../../protocol/part.ts';
import { useBatches } from '../../../ui/components.tsx';
import type { LayoutProps } from './layout-props.ts';
import { LinkedPart } from './linked-part.tsx';

/** Parts are drawn, and so fetched, this many at a time. */
const BATCH = 24;
/** These lay out their own columns, so they take a whole row by default. */
const WIDE_KINDS = ['table', 'pivot', 'metrics', 'gallery', 'dashboard'];

interface Cell {
  part: Part;
  span: number;
  /** The cells of its row in a wide frame, with itself among them. */
  row: Cell[];
}

export function Cards({ view: { parts, columns = 2 }, keys, names }: LayoutProps): VNode {
  const [shown, more] = useBatches(parts, BATCH);
  return (
    <>
      <div class="dashboard-grid" style={{ '--columns': columns }}>
        {cellsOf(shown, columns).map(({ part, span, row }, index) => (
          <div
            key={keys[index]}
            class="dashboard-cell"
            data-holds={part.kind}
            data-alone={row.length === 1}
            // What a row has to spare goes to its parts that have no span from the author.
            data-fixed={part.span !== undefined && spanOf(row) < columns}
            style={{ '--span': span }}
          >
            <LinkedPart part={part} name={names[index]} />
          </div>
        ))}
      </div>
      {more}
    </>
  );
}

function cellsOf(parts: Part[], columns: number): Cell[] {
  let row: Cell[] = [];
  return parts.map((part) => {
    const span = Math.min(columns, part.span ?? (WIDE_KINDS.includes(part.kind) ? columns : 1));
    if (spanOf(row) + span > columns) row = [];
    const cell = { part, span, row };
    row.push(cell);
    return cell;
  });
}

function spanOf(row: Cell[]): number {
  return row.reduce((total, { span }) => total + span, 0);
}
