// What a chart draws, as rows. The summary, the model's questions, selections and the data table all read these.

import type { Json } from '../../base/json.ts';
import { count } from '../../base/text.ts';
import { TextMap } from '../../base/text-map.ts';
import type { ColumnType, Format, LabelOrder } from '../../data/column-info.ts';
import type { Grid } from '../../data/table-source.ts';

export const NEGATIVE_SHARES = 'A negative value is drawn as a share by its size, as if it were positive.';

export interface DrawnColumn {
  /** Such as `sum of sales`. */
  name: string;
  /** Such as `y` and `color`. */
  channels: string[];
  /** What the person reads on the axis or the legend, if the author chose that. */
  title?: string | undefined;
  /** That of the table's column which it comes from. */
  format?: Format | undefined;
  type: ColumnType;
  /** A figure, as against something that places or names a mark. */
  isMeasure: boolean;
  /** Whether a sum of its values means something, if that is known. */
  addsUp?: boolean | undefined;
  /** Times and bins, whose rows come in order. */
  isOrdered: boolean;
  /** For such a column that is text. */
  labelOrder?: LabelOrder | undefined;
}

export interface Stack {
  /** The column that is stacked, and those that say which stack a mark is in. */
  column: number;
  by: number[];
  /** Each stack is drawn at one size, so a mark shows its share. */
  asShares: boolean;
  /** Rows that are past the end of the axis. They are not seen, but are part of their stacks' totals. */
  beyond?: Json[][];
}

/** How a mark falls short of being drawn in full, within its axes. `LOSS_SENTENCES` says what each means. */
export type Loss = 'beyond' | 'unlisted' | 'uncoloured' | 'empty' | 'log' | 'cut' | 'overflowing';

export function isSeenDespite(loss: Loss | undefined): boolean {
  return loss === undefined || loss === 'cut' || loss === 'overflowing';
}

export const LOSS_SENTENCES: Record<Loss, (marks: string) => string> = {
  beyond: (marks) => `The chart leaves out ${marks} outside the range of an axis.`,
  unlisted: (marks) => `The chart leaves out ${marks} whose value is not in the domain of an axis.`,
  uncoloured: (marks) => `The chart leaves out ${marks} whose value is not in the domain of the colours.`,
  empty: (marks) => `${marks} cannot be placed, for want of a value.`,
  log: (marks) => `${marks} cannot be placed. A log scale has no room for zero or less.`,
  cut: (marks) => `The chart cuts off ${marks} at the end of an axis. The figures are not cut.`,
  overflowing: (marks) => `The chart draws ${marks} past the end of an axis.`,
};

/** A sentence for each kind of loss, which counts the marks. There is one item in `losses` for each mark. */
export function lossCaveats(losses: readonly Loss[]): string[] {
  return Object.entries(LOSS_SENTENCES).flatMap(([loss, sentence]) => {
    const { length } = losses.filter((each) => each === loss);
    return length > 0 ? sentence(count(length, 'mark')) : [];
  });
}

/** The marks of one kind, with a row for each mark or each point of a line. */
export interface Layer {
  mark: string;
  columns: DrawnColumn[];
  rows: Json[][];
  stack?: Stack | undefined;
  /** The composite mark, such as `boxplot`, that these marks are one piece of. */
  pieceOf?: string | undefined;
  /** Layers with the same one are drawn over one another. */
  panel?: unknown;
  /** The rows that are not drawn in full. Those with no place on an axis are only here, and not among `rows`. */
  losses?: ReadonlyMap<Json[], Loss>;
}

/** Drops the last digits, where a long sum of doubles gathers rounding errors. */
export function rounded(figure: number): number {
  return Number.isInteger(figure) ? figure : Number(figure.toPrecision(13));
}

/** Adds up `column` over the rows that have the same key. The other cells are those of the first such row. */
export function sumRows(rows: readonly Json[][], column: number, keyOf: (row: Json[]) => Json[]): Json[][] {
  const sums = new TextMap<Json[]>();
  for (const row of rows) {
    const key = JSON.stringify(keyOf(row));
    const sum = sums.get(key);
    if (sum) sum[column] = Number(sum[column]) + Number(row[column]);
    else sums.set(key, [...row]);
  }
  return [...sums.values()].map((row) => row.with(column, rounded(Number(row[column]))));
}

/** Stacked marks that differ in nothing but their size look like one. They have the same key. */
export function keyAsSeen({ column }: Stack, row: Json[]): Json[] {
  return row.with(column, Number(row[column]) < 0);
}

/** The cells that say which stack a mark is in. */
export function stackKey({ by }: Stack, row: Json[]): Json[] {
  return by.map((column) => row[column] as Json);
}

export function rowsAsSeen({ rows, stack }: Layer): Json[][] {
  return stack ? sumRows(rows, stack.column, (row) => keyAsSeen(stack, row)) : rows;
}

/** All layers, as they are seen, as one table. Where there are several, a first column tells them apart. */
export function gridOfLayers(layers: readonly Layer[]): Grid & { rows: Json[][] } {
  const types = new Map<string, ColumnType>();
  const all = layers.flatMap(({ columns }) => columns);
  for (const { name, type } of all) {
    types.set(name, (types.get(name) ?? type) === type ? type : 'text');
  }
  const names = [...types.keys()];
  const lead = <Cell>(cell: Cell): Cell[] => (layers.length > 1 ? [cell] : []);
  const rows = layers.flatMap((layer, index) => {
    const places = names.map((name) => layer.columns.findIndex((column) => column.name === name));
    return layer.rows.map((row) => [...lead(`${index + 1}: ${layer.mark}`), ...places.map((at) => row[at] ?? null)]);
  });
  const displays = names.map((name) => {
    const { addsUp, title, format } = all.find((column) => column.name === name) as DrawnColumn;
    return { addsUp, label: title && labelFor(name, title), format };
  });
  const labelOrders = names.map((name) => sharedOrder(all.filter((column) => column.name === name)));
  return {
    headers: [...lead('chart layer'), ...names],
    types: [...lead<ColumnType>('text'), ...types.values()],
    displays: [...lead({}), ...displays],
    labelOrders: [...lead(undefined), ...labelOrders],
    rows,
  };
}

/** A column's label says what a mean is of, and not that it is one. */
function labelFor(name: string, title: string): string {
  const [, step] = /^(mean|average|median|min|max|distinct|valid|stdev) of /.exec(name) ?? [];
  return step ? `${title} (${step})` : title;
}

/** Nothing unless each of the columns has an order. */
function sharedOrder(columns: DrawnColumn[]): LabelOrder | undefined {
  const orders = columns.flatMap(({ labelOrder }) => labelOrder ?? []);
  if (orders.length < columns.length) return undefined;
  return { starts: new Map(orders.flatMap(({ starts }) => [...starts])), type: orders[0]?.type };
}
