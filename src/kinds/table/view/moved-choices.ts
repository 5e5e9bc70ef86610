import { counterparts } from '../../../ui/counterparts.ts';
import type { Choices, PickedFilters } from './choices.ts';

/** The same choices for a table whose columns a refresh has moved. Those about a column that has gone are left out. */
export function movedChoices(choices: Choices, before: readonly string[], after: readonly string[]): Choices {
  if (before === after) return choices;
  const moves = counterparts(before, after);
  const moved = <About extends { column: number }>(about: About | undefined): About | undefined => {
    const column = about && moves.get(about.column);
    return about && column !== undefined ? { ...about, column } : undefined;
  };
  const movedPick = (picked: PickedFilters | undefined): PickedFilters | undefined =>
    picked && { ...picked, filters: picked.filters.flatMap((filter) => moved(filter) ?? []) };
  const byColumn = <Value>(values: Record<number, Value>, change: (value: Value) => Value): Record<number, Value> =>
    Object.fromEntries(
      [...moves].flatMap(([from, to]) => (from in values ? [[to, change(values[from] as Value)]] : [])),
    );

  const { typed, picked, sort, figures, hidden } = choices;
  const grouping = moved(choices.grouping);
  return {
    typed: { ...typed, filters: typed.filters && byColumn(typed.filters, (text) => text) },
    picked: byColumn(picked, movedPick),
    sort: moved(sort),
    grouping: grouping && { ...grouping, opened: movedPick(grouping.opened) },
    figures: figures?.flatMap((figure) => moved(figure) ?? []),
    hidden: new Set([...hidden].flatMap((column) => moves.get(column) ?? [])),
  };
}
