// What becomes of a mark that its scales have no room for. Left to itself, Vega draws a value that a scale lacks at the
// plot's corner, lets a value past the end of an axis push the plot out of the frame, and draws nothing on a log scale
// that has a zero. Here such marks are left out or cut off, and can be counted afterwards.
import { type Data, expressionFunction, type GroupMark, type Mark, type Scale, type Spec } from 'vega';
import { isObject, type Json, type JsonObject, objectOf } from '../../../base/json.ts';
import type { Loss } from '../layers.ts';
import { type Item, PATHS, type RunningScale, type Mark as SceneMark } from './scene.ts';
import { unquoted } from './stand-ins.ts';
import { markOf, nameIn, type Unit, unescaped } from './units.ts';

const PAINTS = ['fill', 'stroke'] as const;
const DISCRETE = /^(band|point|ordinal)$/;
/** Vega-Lite wraps the marks of each line, and of each stack with round corners, in a group. */
const WRAPPED_DATA = /^(faceted_path|stack_group)_/;
const SCALE_CALL = /scale\(["'](\w+)["']/;
const FIELD_READ = /datum\[("(?:[^"\\]|\\.)*")\]/g;
/** As a share of an axis. A stack of shares may end a rounding error past 1. */
const TOLERANCE = 1e-9;

type Scope = Spec | GroupMark;

/** The fields of a mark's record that one scale turns into its place. */
interface Placement {
  scale: Scale;
  fields: string[];
  /** The mark reaches from the axis to its value, as a bar does. */
  hasBaseline: boolean;
}

/** The scales that may lack room for some of one unit's marks. */
export interface Limits {
  /** Axes whose ends are set, and so need not take in every value. */
  bounded: Placement[];
  /** Axes that list their values, and log axes. */
  partial: Placement[];
  /** Those of the fill and the stroke that come from a colour scale. */
  paints: (typeof PAINTS)[number][];
}

export interface ItemWithLoss {
  item: Item;
  loss: Loss | undefined;
}

function isBeyond(value: unknown, domain: unknown[]): boolean {
  const [least, most] = endsOf(domain);
  const slack = (most - least) * TOLERANCE;
  return value != null && (Number(value) < least - slack || Number(value) > most + slack);
}

expressionFunction('isBeyond', isBeyond);

/** The least and the greatest of a scale's domain. */
export function endsOf(domain: unknown[]): [number, number] {
  const ends = domain.map(Number);
  return [Math.min(...ends), Math.max(...ends)];
}

/** Changes a compiled specification in place. Gives the limits of each unit's marks, by the name of those marks. */
export function keepToDomains(scopes: Scope[], units: Unit[]): Map<string, Limits> {
  for (const scope of scopes) leaveZeroOffLogScales(scope);
  const scales = scopes.flatMap((scope) => scope.scales ?? []);
  const found = new Map<string, Limits>();
  const byName = new Map(units.map((unit) => [nameIn(unit.name, 'marks'), unit]));
  for (const scope of scopes.filter((each) => !isWrapper(each))) {
    for (const outer of scope.marks ?? []) {
      const mark = unwrapped(outer);
      const unit = byName.get(mark.name ?? '');
      if (!unit || WRAPPED_DATA.test(sourceOf(outer).data)) continue;
      const placements = placementsOf(mark, outer, scales);
      const mayOverflow = markOf(unit).clip === false;
      const bounded = placements.filter(({ scale }) => isBounded(scale) && (!mayOverflow || isClamped(scale)));
      const partial = placements.filter(({ scale }) => scale.type === 'log' || isListed(scale));
      if (partial.length > 0) leaveOutUnplaced(scope, outer, partial);
      if (!mark.clip) clipIfBeyond(scope, outer, bounded);
      const paints = PAINTS.filter((paint) => JSON.stringify(encodingOf(mark)[paint] ?? null).includes('"scale":'));
      found.set(mark.name as string, { bounded, partial, paints });
    }
  }
  return found;
}

function isWrapper(scope: Scope | Mark): scope is GroupMark {
  const { from } = scope as { from?: { facet?: { name: string } } };
  return WRAPPED_DATA.test(from?.facet?.name ?? '');
}

function unwrapped(outer: Mark): Mark {
  const innermost = (mark: Mark): Mark => (mark.type === 'group' && mark.marks?.[0] ? innermost(mark.marks[0]) : mark);
  return isWrapper(outer) ? innermost(outer) : outer;
}

/** The object that names the data of a mark or of its wrapper. */
function sourceOf({ from }: Mark): { data: string } {
  return (from && 'facet' in from ? from.facet : from) as { data: string };
}

function encodingOf({ encode }: Mark): JsonObject {
  return (encode?.update ?? {}) as JsonObject;
}

function isListed(scale: Scale): boolean {
  return DISCRETE.test(scale.type ?? '') && !readsData(scale);
}

function isBounded(scale: Scale): boolean {
  const setsAnEnd = ['domainMin', 'domainMax', 'domainRaw'].some((key) => key in scale);
  return !DISCRETE.test(scale.type ?? '') && (setsAnEnd || !readsData(scale));
}

function isClamped(scale: Scale): boolean {
  return 'clamp' in scale && scale.clamp === true;
}

function readsData({ domain }: Scale): boolean {
  return JSON.stringify(domain ?? null).includes('"data":');
}

function placementsOf(mark: Mark, outer: Mark, scales: Scale[]): Placement[] {
  const placements = new Map<Scale, Placement>();
  const add = (reference: JsonObject, hasBaseline: boolean): void => {
    const signal = String(reference.signal ?? '');
    const name = reference.scale ?? SCALE_CALL.exec(signal)?.[1];
    const scale = scales.find((each) => each.name === name);
    const read = [...signal.matchAll(FIELD_READ)].map(([, quoted]) => unquoted(quoted as string));
    const fields = typeof reference.field === 'string' ? [unescaped(reference.field)] : read;
    if (isObject(reference.offset)) add(reference.offset, false);
    if (!scale || fields.length === 0) return;
    const all = [...new Set([...(placements.get(scale)?.fields ?? []), ...fields])];
    placements.set(scale, { scale, fields: all, hasBaseline: hasBaseline && all.length === 1 });
  };
  for (const axis of ['x', 'y']) {
    const keys = [axis, `${axis}c`, `${axis}2`];
    const encodings = [mark, outer].map(encodingOf);
    const encoding = encodings.find((each) => keys.some((key) => key in each)) ?? {};
    // Of a list of rules, the last is for a valid value.
    for (const key of keys) add(objectOf([encoding[key] as Json].flat().at(-1)), `${axis}2` in encoding);
  }
  return [...placements.values()];
}

/** Puts the records that have no place in a data set of their own. A line keeps a gap where a log scale has none. */
function leaveOutUnplaced(scope: Scope, outer: Mark, partial: Placement[]): void {
  const [mark, source] = [unwrapped(outer), sourceOf(outer)];
  const allPlaced = (placements: Placement[]): string =>
    testsOf(placements, (scale, value) => `isFinite(scale(${scale}, ${value}))`).join(' && ') || 'true';
  const gaps = PATHS.includes(mark.type) ? partial.filter(({ scale }) => scale.type === 'log') : [];
  const kept = allPlaced(partial.filter((each) => !gaps.includes(each)));
  addFiltered(scope, `${mark.name}_unplaced`, source.data, `!(${allPlaced(partial)})`);
  source.data = addFiltered(scope, `${mark.name}_placed`, source.data, kept);
  if (gaps.length === 0) return;
  const encoding = encodingOf(mark);
  encoding.defined = { signal: `(${objectOf(encoding.defined).signal ?? true}) && ${allPlaced(gaps)}` };
}

/** Clipping also halves a point on the plot's edge, so it is on only while some mark goes past an axis. */
function clipIfBeyond(scope: Scope, outer: Mark, bounded: Placement[]): void {
  const unclamped = bounded.filter(({ scale }) => !isClamped(scale));
  const tests = testsOf(unclamped, (scale, value) => `isBeyond(${value}, domain(${scale}))`);
  if (tests.length === 0) return;
  const beyond = addFiltered(scope, `${unwrapped(outer).name}_beyond`, sourceOf(outer).data, tests.join(' || '));
  // Vega takes a signal here, though its types do not say so.
  Object.assign(outer, { clip: { signal: `length(data('${beyond}')) > 0` } });
}

/** An expression for each field, made from the expressions for its scale's name and its value. */
function testsOf(placements: Placement[], write: (scale: string, value: string) => string): string[] {
  return placements.flatMap(({ scale, fields }) =>
    fields.map((field) => write(JSON.stringify(scale.name), `datum[${JSON.stringify(field)}]`)),
  );
}

function addFiltered(scope: Scope, name: string, source: string, expr: string): string {
  scope.data = [...(scope.data ?? []), { name, source, transform: [{ type: 'filter', expr }] }];
  return name;
}

/** A log scale takes its domain from the values above zero, or if there are none from those below. */
function leaveZeroOffLogScales(scope: Scope): void {
  for (const scale of (scope.scales ?? []).filter((each) => each.type === 'log' && readsData(each))) {
    const domain = scale.domain as unknown as JsonObject;
    const parts = [domain.fields ?? domain].flat().map((each, index) => {
      const part = typeof each === 'string' ? { data: domain.data, field: each } : each;
      const { data, field } = objectOf(part as Json);
      if (typeof data !== 'string' || typeof field !== 'string') return part;
      const signed: Data = {
        name: `${scale.name}_signed_${index}`,
        source: data,
        transform: [
          { type: 'project', fields: [field], as: ['value'] },
          { type: 'joinaggregate', ops: ['max'], fields: ['value'], as: ['most'] },
          { type: 'filter', expr: 'datum.most > 0 ? datum.value > 0 : datum.value < 0' },
        ],
      };
      scope.data = [...(scope.data ?? []), signed];
      return { data: signed.name, field: 'value' };
    });
    scale.domain = { fields: parts } as Scale['domain'];
  }
}

/** Stand-ins for the items that were left out of the marks called `name`. `marks` are all those of the running chart. */
export function unplacedIn(marks: SceneMark[], name: string, { partial }: Limits): ItemWithLoss[] {
  if (partial.length === 0) return [];
  const listed = partial.filter(({ scale }) => isListed(scale));
  const logFields = partial.flatMap(({ scale, fields }) => (scale.type === 'log' ? fields : []));
  const groups = marks.flatMap(({ marktype, items }) => (marktype === 'group' ? items : []));
  const dataName = `${name}_unplaced`;
  // A group inherits the data of those around it, so only the one that has this as its own counts.
  const holders = groups.filter(({ context }) => context && Object.hasOwn(context.data, dataName));
  return holders.flatMap((group) => {
    const records = group.context?.data[dataName]?.values.value ?? [];
    // A record with an empty cell is only a gap in a line, on any scale.
    const filled = records.filter((datum) => logFields.every((field) => datum[field] != null));
    return filled.map((datum): ItemWithLoss => {
      const isUnlisted = listed.some((placement) =>
        placement.fields.some((field) => runningScale(group, placement)(datum[field]) === undefined),
      );
      return { item: { mark: { group }, datum } as Item, loss: isUnlisted ? 'unlisted' : 'log' };
    });
  });
}

/** Nothing for an item that is drawn in full. One that gets no colour is still seen if it has an outline. */
export function lossOf(item: Item, { bounded, paints }: Limits): Loss | undefined {
  const isUnpainted = PAINTS.every((paint) => !item[paint] || item[paint] === 'transparent');
  return isUnpainted && paints.some((paint) => !item[paint]) ? 'uncoloured' : lossAtEnds(item, bounded);
}

/** Whether an item lies past the end of an axis, wholly or in part. It goes by values, so is the same at any size. */
function lossAtEnds({ mark, datum = {} }: Item, bounded: Placement[]): Loss | undefined {
  const losses = bounded.map((placement): Loss | undefined => {
    const { scale, fields, hasBaseline } = placement;
    const domain = runningScale(mark.group, placement).domain();
    const values = fields.map((field) => Number(datum[field] ?? NaN));
    // A stack whose axis starts above zero still shows where it ends.
    const isStack = fields.some((field) => field.endsWith('_start'));
    const ends = isStack && values.some(Boolean) ? values.filter(Boolean) : values;
    if (!ends.some((value) => isBeyond(value, domain))) return undefined;
    const baseline = hasBaseline ? [isBeyond(0, domain) ? domain[0] : 0] : [];
    const [[from, to], [least, most]] = [endsOf([...values, ...baseline]), endsOf(domain)];
    const isPinned = isClamped(scale) && from === to;
    return isPinned || (to > least && from < most) ? 'cut' : 'beyond';
  });
  return losses.includes('beyond') ? 'beyond' : losses.find(Boolean);
}

function runningScale(group: Item | null, { scale }: Placement): RunningScale {
  return group?.context?.scales[scale.name]?.value as RunningScale;
}
