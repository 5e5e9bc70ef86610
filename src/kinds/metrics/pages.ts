// Works out the figures of metrics that come from data. The page runs this itself for a table that it has whole.
import type { Fields } from '../../base/intake.ts';
import type { Json } from '../../base/json.ts';
import { binNotes, quotedName } from '../../data/messages.ts';
import type { Narrowing } from '../../data/narrowing.ts';
import type { GroupKey } from '../../data/query.ts';
import { type Among, askCube, hasCube, readAmong, readStepKeys } from '../../data/read-linked.ts';
import type { AnswerRow, Asking, TableSource } from '../../data/table-source.ts';
import { UNITS } from '../../data/values/calendar.ts';
import { figuresOverTime, startsOf } from './periods.ts';
import type { Figures, MetricsAnswer, MetricsCube, Periods, Plan } from './types.ts';

/** Figures that one query gives: those over all the rows, or those that have the same periods. */
interface Batch {
  plans: Plan[];
  keys: GroupKey[];
  periods?: Periods;
}

/** The request is a `Narrowing`. With `by`, the answer is a cube by those keys, or null if no figure has one. */
export async function metricsPage(
  source: TableSource,
  plans: Plan[],
  request: Fields,
  asking?: Asking,
): Promise<MetricsAnswer | MetricsCube | null> {
  if (request.by == null) return figuresAmong(source, plans, request, asking);
  const { columns } = source;
  return cubeBy(source, plans, readAmong(request, columns), readStepKeys(request.by, columns), asking);
}

export async function figuresAmong(
  source: TableSource,
  plans: Plan[],
  narrowing: Fields,
  asking?: Asking,
): Promise<MetricsAnswer> {
  const among = readAmong(narrowing, source.columns);
  const figures = new Map<Plan, Figures>(plans.map((plan) => [plan, { value: null }]));
  const ask = async ({ plans: asked, keys, periods }: Batch): Promise<string[]> => {
    const aggregates = asked.map(({ figure }, index) => ({ ...figure, name: `figure ${index}` }));
    // Beside the periods there may be a group for the empty cells, and one for each text that is no date.
    const limit = periods ? 2 * startsOf(periods).length + 1 : 1;
    const sort = periods && [{ column: 0, descending: false }];
    const query = { ...among, grouping: { keys, aggregates, having: [] }, ...(sort && { sort }), offset: 0, limit };
    const { rows, notes } = await source.query(query, asking);
    if (!periods) {
      for (const [index, plan] of asked.entries()) Object.assign(figures.get(plan) as Figures, valueIn(rows[0], index));
      return notes;
    }
    const places = placesIn(periods, rows);
    for (const [index, plan] of asked.entries()) {
      const values = startsOf(periods).map((): number | null => null);
      for (const [at, { cells }] of rows.entries()) {
        const [place = -1, value] = [places[at], Number(cells[index + 1] ?? NaN)];
        if (place >= 0 && Number.isFinite(value)) values[place] = value;
      }
      Object.assign(
        figures.get(plan) as Figures,
        figuresOverTime(plan, values, (narrowing as Narrowing).filters ?? []),
      );
    }
    return trendNotes(notes, periods, keys, places);
  };
  const notes = await Promise.all(batchesOf(source, plans).map(ask));
  return { figures: [...figures.values()], notes: [...new Set(notes.flat())] };
}

/** A trend names its own periods and their time zone, so the remarks on those are left out. */
function trendNotes(notes: string[], { column }: Periods, keys: GroupKey[], places: number[]): string[] {
  const remarks = keys.flatMap((key) => binNotes(key, column));
  const undated = `Rows with no date in ${quotedName(column)} count in the figures, but not in their trends.`;
  return [...notes.filter((note) => !remarks.includes(note)), ...(places.includes(-1) ? [undated] : [])];
}

function valueIn(row: AnswerRow | undefined, index: number): Pick<Figures, 'value'> {
  const cell = row?.shown[index] ?? null;
  return { value: cell === null || typeof cell === 'number' ? cell : String(cell) };
}

async function cubeBy(
  source: TableSource,
  plans: Plan[],
  among: Among,
  by: GroupKey[],
  asking: Asking | undefined,
): Promise<MetricsCube | null> {
  const possible = plans.filter(({ figure }) => hasCube(figure, source.columns));
  const notes = new Set<string>();
  const ask = async ({ plans: asked, keys: own, periods }: Batch): Promise<MetricsCube['pieces']> => {
    const found = await askCube(source, among, { by, own, figures: asked.map(({ figure }) => figure) }, asking);
    if (!found) return [];
    const places = periods && placesIn(periods, found.groups);
    for (const note of places ? trendNotes(found.notes, periods, own, places) : found.notes) notes.add(note);
    return [{ cube: found.cube, plans: asked.map((plan) => plans.indexOf(plan)), ...(places && { places }) }];
  };
  const pieces = (await Promise.all(batchesOf(source, possible).map(ask))).flat();
  return pieces.length > 0 ? { pieces, notes: [...notes] } : null;
}

function batchesOf({ columns }: TableSource, plans: Plan[]): Batch[] {
  const batches = new Map<string, Batch>(plans.length > 0 ? [['', { plans, keys: [] }]] : []);
  for (const plan of plans) {
    const { periods } = plan;
    if (!periods) continue;
    const [unit, column] = [periods.unit, columns.findIndex(({ name }) => name === periods.column.name)];
    const name = `${column} ${unit}`;
    if (!batches.has(name)) batches.set(name, { plans: [], periods, keys: [{ column, unit, name: 'period' }] });
    batches.get(name)?.plans.push(plan);
  }
  return [...batches.values()];
}

/** For each group, the index of its period, or -1. */
function placesIn(periods: Periods, groups: AnswerRow[]): number[] {
  const places = new Map(
    startsOf(periods).map((start, index): [Json, number] => [UNITS[periods.unit].label(start), index]),
  );
  return groups.map(({ cells }) => places.get(cells[0] ?? null) ?? -1);
}
