// Reads the model's `pivot`.
import { NO_CHOICE, readChoice, readObject } from '../../../data/arguments.ts';
import { isTemporal } from '../../../data/column-info.ts';
import { quotedName } from '../../../data/messages.ts';
import { TIME_UNITS } from '../../../data/query.ts';
import { type GroupedField, MAX_FIELDS, MAX_VALUES, type PivotSpec } from '../../../kinds/pivot/types.ts';
import { FIGURE_EXAMPLE, readFigure, readItems, readKey } from './asked-items.ts';
import type { Survey } from './survey.ts';

const KEYS = ['rows', 'columns', 'values', 'unit', 'shading', 'shares', 'sort'];
const EXAMPLE = `{"rows":["region"],"columns":["year"],"values":[${FIGURE_EXAMPLE}]}`;
/** About how many groups a column of dates is put into, where no unit is given. */
const MOST_PERIODS = { rows: 40, columns: 12 };

/** `changes` gets a sentence for each unit that is chosen here. */
export async function readPivot(given: unknown, survey: Survey, changes: string[]): Promise<PivotSpec> {
  const { rows, columns, values, unit, ...display } = readObject('pivot', given, KEYS, EXAMPLE);
  const forDates = unit && unit !== NO_CHOICE ? readChoice('pivot.unit', unit, TIME_UNITS) : undefined;
  const readAxis = (axis: keyof typeof MOST_PERIODS, fields: unknown): Promise<GroupedField[]> =>
    readItems(`pivot.${axis}`, fields, MAX_FIELDS, '"region"', async (field) => {
      const { info, unit: own, step } = readKey(field, survey);
      const column = info.name;
      if (!isTemporal(info)) return { column, step };
      const asked = own ?? forDates;
      if (asked) return { column, unit: readKey({ column, unit: asked }, survey).unit };
      const chosen = await survey.unitFor(info, MOST_PERIODS[axis]);
      changes.push(`${quotedName(info)} is grouped by ${chosen}. For another period, pass pivot.unit.`);
      return { column, unit: chosen };
    });
  const layout = {
    rows: await readAxis('rows', rows),
    columns: await readAxis('columns', columns),
    values: await readItems('pivot.values', values, MAX_VALUES, FIGURE_EXAMPLE, (item) => readFigure(item, survey)),
  };
  if (layout.rows.length + layout.columns.length === 0)
    throw new TypeError(`pivot needs rows or columns, as in ${EXAMPLE}.`);
  return { ...layout, ...display };
}
