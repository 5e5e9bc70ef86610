// The server's half of the pivot kind. It has no rows of its own, and asks its table for every figure.
import { jsonLength } from '../../../base/json-length.ts';
import { heading, messageOf } from '../../../base/text.ts';
import type { AnyContent, Kind, PartAccess } from '../../../content/kind.ts';
import type { Grid } from '../../../data/table-source.ts';
import { answerPage, withoutRows } from '../../table/server/kind.ts';
import type { TableViewData } from '../../table/types.ts';
import { arrange } from '../arrange.ts';
import { flatten, pivotText } from '../flat.ts';
import { columnsIn } from '../names.ts';
import { PIVOT_KEYS, readSpec } from '../read-layout.ts';
import { type FirstPivot, layoutOf, type Pivot, type PivotPayload } from '../types.ts';
import { workOutPivot } from '../work-out.ts';
import { summarizePivot, TOTALS_NOTE } from './summary.ts';

const NO_DATA = 'A pivot needs rows: pass it { data }, or put it in a dashboard that has data.';

type HeldPivot = PivotPayload<AnyContent>;

export const pivot: Kind<HeldPivot, TableViewData> = {
  keys: [...PIVOT_KEYS, 'data'],
  parse: (fields, intake) => ({
    ...readSpec(fields, intake),
    ...intake.optional(fields, 'data', (value) => intake.table(value)),
  }),
  data: ({ data }) => data,
  takesData: ({ data }) => data === undefined,
  columnsUsed: (payload) => columnsIn(layoutOf(payload)),
  withoutRows,

  // With a table, questions are asked of that.
  grid() {
    throw new TypeError(NO_DATA);
  },

  async summarize(payload, room, part) {
    const source = await part.table().catch(() => undefined);
    try {
      return summarizePivot(payload, await pivotOf(payload, part), room);
    } catch (error) {
      // Neither a database that fails nor one part among others may take the whole result with it.
      if (!part.data || (part.path === '' && source && !source.live)) throw error;
      return `${heading('Pivot', payload.title)}: it could not be worked out. ${messageOf(error)}`;
    }
  },

  async drawn(payload, part): Promise<Grid> {
    const worked = await pivotOf(payload, part);
    const arranged = arrange(worked, payload);
    const { columns, rows } = flatten(worked, arranged);
    return {
      headers: columns.map(({ label }) => label),
      rows,
      types: columns.map(({ type }) => type),
      displays: columns.map(({ format }) => ({ format })),
      notes: [`The figures are ${pivotText(worked, arranged.values)}.`, TOTALS_NOTE, ...arranged.notes],
    };
  },

  async view(payload, room, part) {
    const { data } = part;
    if (!data) throw new TypeError(NO_DATA);
    const { title, shading, shares, sort } = payload;
    const spec = { ...layoutOf(payload), shading, shares, sort };
    const viewWith = async (first: FirstPivot): Promise<TableViewData> => {
      const own = { title, pivot: first };
      const { view } = await data.view(Math.max(0, room - jsonLength(own, room)));
      return { ...(view as TableViewData), ...own };
    };
    const figures = await pivotOf(payload, part).catch(() => undefined);
    const bare = await viewWith({ spec });
    const filled = figures && (await viewWith({ spec, figures }));
    // From all its rows the page works out any figures itself, so a small table is not cut to make room for these.
    const losesRows = !bare.live && bare.rows.length === bare.total && filled?.rows.length !== bare.total;
    return filled && !losesRows && jsonLength(filled, room) <= room ? filled : bare;
  },

  page: (_, request, part, signal) => answerPage(request, part, signal),
};

function pivotOf(payload: HeldPivot, part: PartAccess): Promise<Pivot> {
  return part.once('pivot', async () => {
    const source = await part.table();
    // A table made from no records has no columns, so no field can be at fault.
    return workOutPivot(source, layoutOf(source.columns.length > 0 ? payload : {}));
  });
}
