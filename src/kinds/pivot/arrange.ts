// Puts a pivot's groups in the order in which they are shown, and gives the figure that each cell shows. The view, its
// export and the model's rows all come from here.
import type { Json } from '../../base/json.ts';
import { type Axis, addsUp, type Display, type Group, type GroupName, type Look, type Pivot } from './types.ts';

const SHARE_FORMAT: Intl.NumberFormatOptions = { style: 'percent', minimumFractionDigits: 1, maximumFractionDigits: 1 };

const NEGATIVE_SHARES =
  'Some figures are negative, so these are not parts of a whole: a share may be over 100%, or have the opposite sign to its figure.';

/** A group in its place on an axis. */
export interface Line {
  /** In the pivot's list of that axis. The total has 0. */
  index: number;
  /** Its own name, after those of the groups around it. The total has none. */
  names: GroupName[];
  /** Whether the groups in it are shown. Nothing if it has none. */
  isOpen: boolean | undefined;
  parent: Line | undefined;
}

export interface Arranged {
  /** A group comes before those in it, and the total comes last. */
  rows: Line[];
  /** A group comes after those in it, and the total comes last. */
  columns: Line[];
  values: Look[];
  /** The index of the column that orders the rows, if the pivot has it. */
  sortedBy: number | undefined;
  figureAt(row: number, column: number, value: number): Json;
  /** The pivot's own, and any on its shares. */
  notes: string[];
}

export function arrange(
  pivot: Pivot,
  { shares, sort }: Display,
  isCollapsed: (axis: Axis, names: GroupName[]) => boolean = () => false,
): Arranged {
  const isShare = pivot.layout.values.map((value) => shares !== undefined && addsUp(value));
  const workedOut = (row: number, column: number, value: number): Json => pivot.cells[row]?.[column]?.[value] ?? null;
  function figureAt(row: number, column: number, value: number): Json {
    const figure = workedOut(row, column, value);
    if (!isShare[value] || figure === null) return figure;
    const whole = workedOut(shares === 'row' ? row : 0, shares === 'column' ? column : 0, value);
    const share = Number(figure) / Number(whole);
    return Number.isFinite(share) ? share : null;
  }
  const values = pivot.looks.values.map((look, value): Look => {
    if (!isShare[value]) return look;
    return { label: `${look.label}, share of ${shares}`, type: 'number', format: SHARE_FORMAT };
  });

  const isNegative = (figure: Json, value: number): boolean => isShare[value] === true && Number(figure) < 0;
  const hasNegativeShares =
    shares && pivot.cells.some((row) => Object.values(row).some((cell) => cell.some(isNegative)));

  const sortedBy = sort && groupNamed(pivot.columns, sort.column ?? []);
  const { value = 0, descending = false } = sort ?? {};
  const compare =
    sortedBy === undefined
      ? undefined
      : byFigure((row) => figureAt(row, sortedBy, value), values[value]?.type === 'number', descending);
  return {
    rows: linesOf(pivot.rows, 'rows', isCollapsed, compare),
    columns: linesOf(pivot.columns, 'columns', isCollapsed),
    values,
    sortedBy,
    figureAt,
    notes: hasNegativeShares ? [...pivot.notes, NEGATIVE_SHARES] : pivot.notes,
  };
}

/** The index of the group with these names. A year may be given as a number, though its group has it as text. */
export function groupNamed(groups: readonly Group[], names: readonly GroupName[]): number | undefined {
  let index = 0;
  for (const name of names) {
    const around = index;
    index = groups.findIndex(([parent, own]) => parent === around && String(own ?? '') === String(name ?? ''));
    if (index < 0) return undefined;
  }
  return index;
}

type Comparison = (one: number, other: number) => number;

/** Rows with no figure come last in either direction. */
function byFigure(figureOf: (row: number) => Json, isNumber: boolean, descending: boolean): Comparison {
  return (one, other) => {
    const [first, second] = [figureOf(one), figureOf(other)];
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    const order = isNumber ? Number(first) - Number(second) : String(first).localeCompare(String(second), 'en');
    return descending ? -order : order;
  };
}

function linesOf(
  groups: readonly Group[],
  axis: Axis,
  isCollapsed: (axis: Axis, names: GroupName[]) => boolean,
  compare?: Comparison,
): Line[] {
  const children: number[][] = groups.map(() => []);
  for (const [index, [parent]] of groups.entries()) children[parent]?.push(index);
  const lines: Line[] = [];
  function add(index: number, parent: Line | undefined): void {
    const names = parent ? [...parent.names, (groups[index] as Group)[1]] : [];
    const inside = children[index] as number[];
    const isOpen = inside.length > 0 ? !parent || !isCollapsed(axis, names) : undefined;
    const line = { index, names, isOpen, parent };
    const comesFirst = axis === 'rows' && parent !== undefined;
    if (comesFirst) lines.push(line);
    if (isOpen) for (const child of compare ? inside.sort(compare) : inside) add(child, line);
    if (!comesFirst) lines.push(line);
  }
  add(0, undefined);
  return lines;
}
