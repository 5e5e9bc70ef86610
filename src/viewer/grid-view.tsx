import type { VNode } from 'preact';
import { useCallback } from 'preact/hooks';
import type { Grid } from '../data/table-source.ts';
import type * as Engine from '../kinds/table/view/engines/table.ts';
import { Loading, Problem } from '../ui/components.tsx';
import { loadEngine } from '../ui/engines.ts';
import { useAsync } from '../ui/use-async.ts';
import { PartView } from './part.tsx';
import { NO_ORIGIN, OriginContext } from './part-tree.ts';

/** The table is no part of the result, so it has no handle, and no action hears of what is selected in it. */
export function GridView({ grid }: { grid: Grid }): VNode {
  const makePart = useCallback(async () => {
    const { viewOfGrid } = await loadEngine<typeof Engine>('table');
    return { kind: 'table', path: '', view: await viewOfGrid(grid) };
  }, [grid]);
  const { previous, value: part = previous, error } = useAsync(makePart);
  if (!part) return error ? <Problem message={error} /> : <Loading />;
  return (
    <OriginContext.Provider value={NO_ORIGIN}>
      <PartView part={part} />
    </OriginContext.Provider>
  );
}
