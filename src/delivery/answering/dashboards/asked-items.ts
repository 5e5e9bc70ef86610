// Reads the lists in the model's `dashboard` and `pivot`, with errors that say which item is at fault.
import { isRecord } from '../../../base/intake.ts';
import { messageOf } from '../../../base/text.ts';
import { readList } from '../../../data/arguments.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { withColumns } from '../../../data/figures.ts';
import { quotedName } from '../../../data/messages.ts';
import type { Aggregate, Figure, GroupUnit, TimeUnit } from '../../../data/query.ts';
import { readQuery } from '../../../data/read-query.ts';
import { spaced } from '../../../kinds/chart/labels.ts';
import { figureLabel } from '../../../kinds/pivot/labels.ts';
import type { Survey } from './survey.ts';

export const FIGURE_EXAMPLE = '{"op":"sum","column":"total"}';
/** In each of a dashboard's lists. */
export const MAX_ITEMS = 12;

/** One item may come without a list. An empty name is only what a model has filled in. */
export async function readItems<Item>(
  name: string,
  given: unknown,
  most: number,
  example: string,
  read: (item: unknown) => Item | Promise<Item>,
): Promise<Item[]> {
  const listed = typeof given === 'string' || isRecord(given) ? [given] : given;
  const items: Item[] = [];
  for (const [index, item] of readList(name, listed, most, `[${example}]`).entries()) {
    try {
      if (item !== '') items.push(await read(item));
    } catch (error) {
      throw new TypeError(`In ${name}[${index}]: ${messageOf(error)}`, { cause: error });
    }
  }
  return items;
}

/** It is read as an item of `aggregate` is. Its `label` or its `as` names it. */
export function readFigure(given: unknown, { columns }: Survey): Figure & { label?: string } {
  if (!isRecord(given)) throw new TypeError(`It must be an object, such as ${FIGURE_EXAMPLE}.`);
  const { label, as = label, ...term } = given;
  const figure = readQuery({ aggregate: [{ ...term, as }] }, columns, 0).grouping?.aggregates[0] as Aggregate;
  const named = withColumns(figure, (index) => (columns[index] as ColumnInfo).name);
  return as ? { ...named, label: figure.name } : named;
}

/** It is read as an item of `groupBy` is. */
export function readKey(given: unknown, survey: Survey): { info: ColumnInfo; unit?: TimeUnit; step?: number } {
  const { columns } = survey;
  const [key] = readQuery({ groupBy: [given] }, columns, 0).grouping?.keys ?? [];
  if (!key) throw new TypeError('It names no column.');
  const info = columns[key.column] as ColumnInfo;
  const own = survey.groupKeyOf(info)?.unit;
  if (own && key.unit && !fitsIn(own, key.unit)) {
    throw new RangeError(
      `${quotedName(info)} is grouped by ${own}, which cannot be regrouped by ${key.unit}. Change its unit in groupBy.`,
    );
  }
  return { info, unit: key.unit as TimeUnit, step: key.step };
}

/** Whether each period of one unit lies within one group of another. */
function fitsIn(unit: GroupUnit, other: GroupUnit): boolean {
  const longer: GroupUnit[] = ['month', 'quarter', 'year'];
  if (unit === other || unit === 'hour' || unit === 'day') return true;
  return longer.includes(unit) && longer.indexOf(other) > longer.indexOf(unit);
}

/** As it stands inside a title. */
export function nameOf({ name, label }: ColumnInfo): string {
  return label ?? spaced(name);
}

/** With `isOfOneRow`, the figure is a cell's own number. That of a group is then named as a figure of its rows. */
export function titleOf(figure: Figure, survey: Survey, isOfOneRow = false): string {
  if (figure.column === undefined && !figure.per && survey.isGrouped) return 'Groups';
  const labelBehind = (name: string): string | undefined => {
    const behind = survey.figureBehind(survey.find(name));
    return behind && figureLabel(withColumns(behind, nameOf));
  };
  const { op, column, per } = figure;
  if (column !== undefined && !per) {
    const keepsMeaning = op === 'sum' ? isOfOneRow || survey.find(column).addsUp : op === 'mean' && isOfOneRow;
    const own = keepsMeaning && labelBehind(column);
    if (own) return own;
  }
  const inner = (name: string): string =>
    labelBehind(name)?.replace(/^./, (first) => first.toLowerCase()) ?? nameOf(survey.find(name));
  return figureLabel(withColumns(figure, inner));
}
