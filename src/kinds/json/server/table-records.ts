// A table's nested cells can be asked about as those of JSON can: by a path, or by the name of a field inside them.

import { type Fields, isRecord } from '../../../base/intake.ts';
import { isObject, type Json, type JsonObject, own, setOwn } from '../../../base/json.ts';
import { memo } from '../../../base/kept.ts';
import { beforeHeavyWork } from '../../../base/turns.ts';
import { forEachIndex, inBatches, runInSlices, type Work } from '../../../base/work.ts';
import type { Kind } from '../../../content/kind.ts';
import { ContentPart } from '../../../content/parts.ts';
import { CellTable } from '../../../data/cells/cell-table.ts';
import { type Cells, CellsBuilder, cellAt, firstNested } from '../../../data/cells/cells.ts';
import { HeapBudget } from '../../../data/reader/json/json-pieces.ts';
import { table as tableKind } from '../../table/server/kind.ts';
import type { PackedTable } from '../../table/server/parse.ts';
import { gridOf } from '../../table/types.ts';
import { lastKept } from '../held-json.ts';
import { parsePath, readPathText, type Selector } from '../paths.ts';
import type { AskedJson } from '../types.ts';
import { json as jsonKind } from './kind.ts';

const INDEX = /^-?\d+$/;
const CELLS_PER_STEP = 1_024;
const MAX_INNER_FIELDS = 100;

/** Any number of questions may be asked, so a table keeps only the last part that answered in its place. */
const slotOf = memo((_: ContentPart): { last?: { key: string; part: Promise<ContentPart>; bytes: number } } => ({}));

/** Whether the part is a table whose title is the start of the path, as `items` is of `items[*].labels`. */
export function isTitledBy(part: ContentPart, path: string): boolean {
  const table = tableOf(part);
  return table !== undefined && titledWay(table, parsePath(path)) !== undefined;
}

/** Whether the part is a table that a path can lead into. */
export function takesPath(part: ContentPart, path: string): boolean {
  const table = tableOf(part);
  return table !== undefined && wayToRows(table, parsePath(path)) !== undefined;
}

/**
 * The part that answers a request. For a table that is JSON of its records if there is a path, and a wider table if the
 * request names fields inside its cells.
 */
export async function answering(
  part: ContentPart,
  request: Fields,
  signal: AbortSignal | undefined,
): Promise<ContentPart> {
  const path = readPathText(request.path);
  const table = tableOf(part);
  if (!table) return part;
  const fields = path === '' ? namesIn(request).flatMap((name) => innerField(table, name) ?? []) : [];
  if (path === '' && fields.length === 0) return part;
  await beforeHeavyWork(signal);
  if (path !== '') {
    const way = wayToRows(table, parsePath(path)) ?? [];
    return replacementFor(part, `path ${JSON.stringify(way)}`, jsonKind as Kind, (grow) => asJson(table, way, grow));
  }
  const key = `fields ${JSON.stringify(fields.map(({ name }) => name))}`;
  return replacementFor(part, key, tableKind as Kind, (grow) => withFields(table, fields, grow));
}

function tableOf({ content }: ContentPart): PackedTable | undefined {
  return content.kind === 'table' && !content.staysIn ? (content as unknown as PackedTable) : undefined;
}

function replacementFor(
  table: ContentPart,
  key: string,
  kind: Kind,
  make: (grow: (bytes: number) => void) => Work<object>,
): Promise<ContentPart> {
  const slot = slotOf(table);
  if (slot.last?.key === key) return slot.last.part;
  table.grow(-(slot.last?.bytes ?? 0));
  const grow = (bytes: number): void => {
    if (slot.last !== last) return;
    last.bytes += bytes;
    table.grow(bytes);
  };
  const around = { kindOf: () => kind, zones: table.zones, kept: lastKept(grow), grow };
  const part = Promise.resolve()
    .then(() => runInSlices(make(grow)))
    .then((payload) => new ContentPart({ kind: kind === jsonKind ? 'json' : 'table', ...payload }, around, table.path));
  const last = { key, part, bytes: 0 };
  slot.last = last;
  return part;
}

/**
 * The steps of a path that lead to the rows, since a table no longer has the wrapper that they came in. Nothing if it
 * does not start with the title, and the table has nothing nested or the path picks no rows.
 */
function wayToRows(table: PackedTable, selectors: Selector[]): string[] | undefined {
  const titled = titledWay(table, selectors);
  if (titled) return titled;
  if (!table.headers.some((header) => header.includes('.')) && !table.rows.columns.some((cells) => firstNested(cells)))
    return undefined;
  const end = selectors.findIndex(({ name, isDeep }) => name === undefined || isDeep || INDEX.test(name));
  if (end < 0) return selectors.length === 0 ? [] : undefined;
  // Any name may have been that of the wrapper, so a path that leads no further than the rows would always seem right.
  if (end > 0 && end === selectors.length - 1 && selectors[end]?.name === undefined) return undefined;
  return selectors.slice(0, end).map(({ name }) => name as string);
}

function titledWay(table: PackedTable, selectors: Selector[]): string[] | undefined {
  const way = (table.title?.split(' ').at(-1) ?? '').split(/[.[\]]+/).filter(Boolean);
  const fits = (step: string, at: number): boolean =>
    at < selectors.length && (selectors[at]?.name ?? (INDEX.test(step) ? step : undefined)) === step;
  return way.length > 0 && way.every(fits) ? way : undefined;
}

/** A dotted column becomes a nested field again, unless another column has the place of the object that it would be in. */
function* asJson(table: PackedTable, way: string[], grow: (bytes: number) => void): Work<AskedJson> {
  const { headers, rows, locale } = table;
  const taken = new Set(headers);
  const ways = headers.map((header) => {
    const keys = header.split('.');
    return keys.some((_, at) => at > 0 && taken.has(keys.slice(0, at).join('.'))) ? [header] : keys;
  });
  const budget = new HeapBudget();
  const records: JsonObject[] = [];
  const add = (row: number): void => {
    const record: JsonObject = {};
    for (const [column, keys] of ways.entries()) {
      let parent = record;
      for (const key of keys.slice(0, -1)) {
        if (!Object.hasOwn(parent, key)) setOwn(parent, key, {});
        parent = parent[key] as JsonObject;
      }
      setOwn(parent, keys.at(-1) as string, cellAt(rows.columns[column] as Cells, row));
    }
    records.push(record);
  };
  const rowsPerStep = Math.ceil(CELLS_PER_STEP / (headers.length || 1));
  yield* inBatches(
    rows.length,
    (from, to) => {
      for (let row = from; row < to; row++) add(row);
      budget.spendOn(records.slice(from));
    },
    rowsPerStep,
  );
  grow(budget.bytes);
  const wrapped = (inner: Json, step: string): Json =>
    /^\d{1,2}$/.test(step) ? [...new Array(Number(step)).fill(null), inner] : { [step]: inner };
  return { value: way.reduceRight(wrapped, records), ...(locale && { locale }), notes: gridOf(table).notes ?? [] };
}

interface InnerField {
  name: string;
  cells: Cells;
  steps: string[];
}

function namesIn({ filters, groupBy, aggregate, sort, columns }: Fields): string[] {
  const items = [filters, groupBy, aggregate, sort, columns].flat();
  const divisors = items.map((item) => isRecord(item) && item.per);
  const names = [...items, ...divisors].map((item) => (isRecord(item) ? item.column : item));
  return [...new Set(names.filter((name) => typeof name === 'string'))].slice(0, MAX_INNER_FIELDS);
}

function innerField({ headers, rows }: PackedTable, name: string): InnerField | undefined {
  if (headers.includes(name)) return undefined;
  const column = headers.findLastIndex((header) => name.startsWith(header) && /^[.[]/.test(name.slice(header.length)));
  const cells = rows.columns[column];
  if (!cells || !firstNested(cells)) return undefined;
  const steps = parsePath(name.slice(headers[column]?.length)).map(({ name: step, isDeep }) =>
    isDeep ? undefined : step,
  );
  return steps.every((step) => step !== undefined) ? { name, cells, steps } : undefined;
}

/** A field that no cell has gets no column, so that the request fails as one with any other wrong name does. */
function* withFields(table: PackedTable, fields: InnerField[], grow: (bytes: number) => void): Work<PackedTable> {
  const { length } = table.rows;
  const [headers, columns] = [[...table.headers], [...table.rows.columns]];
  for (const { name, cells, steps } of fields) {
    const builder = new CellsBuilder(length);
    let isFound = false;
    yield* forEachIndex(length, (row) => {
      const cell = steps.reduce(memberAt, cellAt(cells, row));
      isFound ||= cell !== undefined;
      builder.set(row, cell ?? null);
    });
    if (!isFound) continue;
    headers.push(name);
    columns.push(builder.build(length));
    grow((columns.at(-1) as Cells).bytes);
  }
  return { ...table, headers, rows: new CellTable(columns, length) };
}

function memberAt(value: Json | undefined, step: string): Json | undefined {
  if (Array.isArray(value)) return INDEX.test(step) ? value.at(Number(step)) : undefined;
  return isObject(value) ? own(value, step) : undefined;
}
