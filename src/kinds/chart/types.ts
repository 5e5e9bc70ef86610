// What the server and the view both know of a chart: its payload, its prepared form, and the keys that we add to a spec.
import { type Json, type JsonObject, listOf, objectOf, stringOf } from '../../base/json.ts';
import type { Cube } from '../../data/cube.ts';

export interface ChartPayload<Table> {
  spec: JsonObject;
  /** The table that it draws, if the specification has no data of its own. */
  data?: Table;
}

/** A chart as the summary, the view and the PNG renderer all draw it. */
export interface PreparedChart {
  /** Absent if the chart is too large to draw. */
  spec?: JsonObject;
  /** The zone that its instants are written in, if it has any. */
  zone?: string;
  /** Its records are fewer than the author's, and stand for them. */
  isReduced?: true;
  /** A note counts its points outside the axes, since thinning has dropped most of those. */
  countsBeyond?: true;
  /** Sentences on what the author must mend. */
  problems?: string[];
  /** Sentences on figures that mix currencies or units. Whatever gives a figure gives these too. */
  doubts?: string[];
  /** Sentences on what the drawing leaves out or assumes. */
  notes?: string[];
  /** Absent unless the chart is so simple that the person may change its form. */
  forms?: FormChoices;
  /** Present if it draws a table, so that it can filter other parts and be filtered by them. */
  linkable?: Linkable;
}

export interface Linkable {
  /** By their names in the specification, the fields that are columns of the table just as it reads them. */
  fields: Record<string, LinkedField>;
  /** Its notes as they hold under any filter. */
  notes: string[];
  /** Each of its records is a group whose figures a cube can give. */
  hasCube: boolean;
  /** Its records are the rows of a held table, one for each and in their order. */
  isRowByRow: boolean;
  /** Present if its records are left out, for a page that has the rows. By key, the cells that the records have instead. */
  rewritten?: Record<string, Json[]>;
}

export interface LinkedField {
  column: string;
  /** The table may have values past the last bin, which the chart leaves out. */
  isCut?: true;
  /** Each label that is not the value itself, such as `$5.00`, with its value. */
  values?: [label: Json, value: Json][];
}

/** What a chart draws from among some of its table's rows. */
export interface FilteredChart {
  records: JsonObject[];
  notes: string[];
  /** Only if these records need another specification than all the rows do. It has the records too. */
  spec?: JsonObject;
}

/** A chart's records with no figures, and for each run of them the cube that gives the figures under these keys. */
export interface ChartCube {
  records: JsonObject[];
  runs: { keys: string[]; cube: Cube }[];
  /** The answers had notes, which may be others for each range of steps. */
  hasNotes: boolean;
}

export type FormMark = 'bar' | 'line' | 'area' | 'point' | 'arc';

export function isStackable(mark: FormMark): boolean {
  return mark === 'bar' || mark === 'area';
}

/** A chart with more places than this is not offered as a pie. */
export const MAX_SLICES = 12;

/** The ways in which one set of figures can be drawn. */
export interface ChartForm {
  mark: FormMark;
  /** The figures run across, and what they belong to runs down. */
  isSideways: boolean;
  /** Only bars and areas are stacked, so with another mark this has no effect. */
  isStacked: boolean;
}

/** The forms that draw a chart's own figures, with none added up, joined or hidden anew. */
export interface FormChoices {
  given: ChartForm;
  /** They include the given one. */
  marks: FormMark[];
  /** It has several series, which are right both stacked and apart. */
  canStack: boolean;
}

/** The key under which a prepared record, dataset or channel keeps the author's form of what we rewrote. */
export const GIVEN = '$given';
/** The key under which a specification has the `doubts` of the answer that it draws. */
export const DOUBTS = '$doubts';
/** The key under which a specification tells the model what its records are, where they are not an answer's own rows. */
export const ROWS_NOTE = '$rowsNote';
/** A specification has this key if each of its records is a group in the answer that it draws. */
export const OF_GROUPS = '$ofGroups';
/** Marks a record that stands for a group. In a channel that reads such records, it holds the aggregate's name. */
export const POOLED = '$pooled';
/** A specification has this key if the person chose its form, so that it is not turned to fit. */
export const KEEPS_FORM = '$keepsForm';
/** In a channel whose aggregate, bins or time unit only serve to draw it, the name that its values are known by. */
export const NAMED = '$named';
/** In a channel, the label of its column, from which its title is made unless it has one. */
export const LABEL = '$label';
/**
 * In a channel, the `Intl` format of its column, with which its values are written unless it has a format of its own. In
 * a dataset of Chart.js, that of the unit which its figures were written with.
 */
export const FORMAT = '$format';

/** A Chart.js configuration has a `type` or a list of datasets at the top. Vega-Lite has neither. */
export function isChartJs({ type, data, mark }: JsonObject): boolean {
  return !mark && (typeof type === 'string' || Array.isArray(objectOf(data).datasets));
}

/** The datasets of a Chart.js configuration. */
export function datasetsOf({ data }: JsonObject): JsonObject[] {
  return listOf(objectOf(data).datasets).map(objectOf);
}

/** A pooled channel keeps the field and the aggregate that its author gave it. */
export function asGiven(def: JsonObject): JsonObject {
  return { ...def, ...objectOf(def[GIVEN]) };
}

/** The records of a chart that draws a table. */
export function recordsIn({ data }: JsonObject): JsonObject[] {
  return listOf(objectOf(data).values) as JsonObject[];
}

export function titleOf(spec: JsonObject): string {
  const title = isChartJs(spec) ? objectOf(objectOf(spec.options).plugins).title : spec.title;
  return [objectOf(title).text ?? title]
    .flat()
    .flatMap((line) => stringOf(line) ?? [])
    .join(' ');
}
