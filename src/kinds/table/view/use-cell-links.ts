import { useState } from 'preact/hooks';
import { messageOf } from '../../../base/text.ts';
import { useLinks } from '../../../ui/link.tsx';
import type { PageRow } from '../types.ts';
import { addressIn } from './cell-content.tsx';
import { wholeCell } from './cell-detail.tsx';
import type { Column } from './columns.ts';
import type { Source } from './source.ts';

interface CellLinks {
  /** Absent where the host opens no links. */
  open: ((row: PageRow, column: Column) => void) | undefined;
  error: string | undefined;
}

/** A long address is fetched whole before it is opened. */
export function useCellLinks(source: Source): CellLinks {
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
