// What preparing a chart finds out, in sentences for the person and the model alike.

import { isObject, type Json, type JsonObject, listOf, objectOf, stringOf } from '../../../base/json.ts';
import { commaList, count, oneLine, withSeparators } from '../../../base/text.ts';
import { isTemporal, typeNoun } from '../../../data/column-info.ts';
import { mixedIn, mixedUnitsNote, otherDoubt } from '../../../data/messages.ts';
import { dayText, zoneNamed } from '../../../data/values/calendar.ts';
import { isSameUnit } from '../../../data/values/numbers.ts';
import { clockOf } from '../clock.ts';
import { MEANT } from '../meant.ts';
import { DOUBTS, isChartJs, OF_GROUPS, type PreparedChart, ROWS_NOTE } from '../types.ts';
import { channelsOf, markOf, showsInvalid, typeOf, unitsOf } from '../vega/units.ts';
import { canonicalPath } from './records.ts';
import type { Rows } from './rows.ts';

const LISTED_FIELDS = 30;
const MAX_DOUBT_LENGTH = 700;

export interface Remarks {
  problems: Set<string>;
  doubts: Set<string>;
  notes: Set<string>;
  zone?: string | undefined;
  isReduced?: true;
  countsBeyond?: true;
}

export function newRemarks(): Remarks {
  return { problems: new Set(), doubts: new Set(), notes: new Set() };
}

export function finishRemarks({ problems, doubts, notes, ...rest }: Remarks): PreparedChart {
  const all = [...[...notes].filter((note) => !doubts.has(note)), ...(rest.zone ? [`Times are in ${rest.zone}.`] : [])];
  return {
    ...rest,
    ...(problems.size > 0 && { problems: [...problems] }),
    ...(doubts.size > 0 && { doubts: [...doubts] }),
    ...(all.length > 0 && { notes: all }),
  };
}

export function missingText(fields: readonly string[], names: readonly string[]): string {
  const quoted = (name: string): string => `"${oneLine(name, 60)}"`;
  const listed = names.slice(0, LISTED_FIELDS).map(quoted);
  const more = names.length > LISTED_FIELDS ? `, and ${withSeparators(names.length - LISTED_FIELDS)} more` : '';
  return `The chart's data has no field ${[...new Set(fields)].map(quoted).join(' or ')}. It has ${listed.join(', ') || 'none'}${more}.`;
}

/** Says which cells are left out or in doubt, and which zone the times are in. The rows must not be filtered yet. */
export async function remarkOnCells({ table, fields }: Rows, remarks: Remarks, spec: JsonObject = {}): Promise<void> {
  const noun = spec[OF_GROUPS] ? 'group' : 'record';
  const neededByPoints = fieldsOfPoints(spec);
  for (const [path, { column, info, use }] of fields) {
    const { name, type, mixedUnits, zone } = info;
    if (type === 'datetime' && zone) remarks.zone = zone;
    if (use === 'label' || !(type === 'number' || isTemporal(info))) continue;
    const { texts: misfits, range, empty } = await table.profile(column);
    const quoted = `"${oneLine(name, 60)}"`;
    if (mixedUnits) remarks.doubts.add(mixedUnitsNote(quoted, mixedUnits));
    const doubt = otherDoubt(info);
    const examples = commaList(misfits.first.slice(0, 3).map((text) => oneLine(text, 24)));
    const cause = doubt && !doubt.startsWith('no cell') ? doubt : `it has ${examples}`;
    if (!range && misfits.cells > 0) remarks.problems.add(`${quoted} cannot be drawn as ${typeNoun(type)}: ${cause}.`);
    else if (doubt) remarks.doubts.add(`In ${quoted}, ${doubt}.`);
    if (range && empty > 0 && use === 'time')
      remarks.notes.add(`${count(empty, noun)} with no ${quoted} cannot be placed in time.`);
    else if (range && empty > 0 && neededByPoints.includes(path))
      remarks.notes.add(`${count(empty, noun)} with no ${quoted} cannot be drawn.`);
    if (range && misfits.cells > 0) {
      const cells = count(misfits.cells, spec[OF_GROUPS] ? noun : 'cell');
      remarks.notes.add(`Left out for not being ${typeNoun(type)}: ${cells} of ${quoted} (${examples}).`);
    }
  }
}

/** A point that lacks one of these figures is left out, and leaves no gap by which that could be seen. */
function fieldsOfPoints(spec: JsonObject): string[] {
  const units = unitsOf(spec).filter(
    (unit) => /^(point|circle|square|tick)$/.test(unit.mark) && !(MEANT in markOf(unit)),
  );
  return units.flatMap((unit) => {
    const channels = channelsOf(unit).filter(({ name }) => /^(x|y|size|color)$/.test(name));
    if (showsInvalid(unit, spec) || channels.some(({ def }) => def.aggregate)) return [];
    return channels.flatMap((each) => (typeOf(each) === 'quantitative' ? canonicalPath(String(each.def.field)) : []));
  });
}

/** Those that came with a specification, whose records no longer show them. */
export function statedDoubts(spec: JsonObject): string[] {
  return listOf(spec[DOUBTS]).flatMap((doubt) => (stringOf(doubt) ? oneLine(doubt, MAX_DOUBT_LENGTH) : []));
}

/** Charts draw clocks (see ../clock.ts), which cannot tell apart the two hours that have the same ones in autumn. */
export function repeatedHourDoubts(times: readonly unknown[], zone: string): string[] {
  const clock = times.map(clockOf).find((each) => Number.isFinite(each) && zoneNamed(zone).comesTwice(each));
  if (clock === undefined) return [];
  return [
    `The clocks of ${zone} went back on ${dayText(clock)}. Times in the hour that came twice are all drawn in the first, so their order, lengths and offsets may be wrong.`,
  ];
}

/** What every answer about a chart's records or marks must say of them. The person sees that in the picture. */
export function rowsNotes(spec: JsonObject): string[] {
  return stringOf(spec[ROWS_NOTE]) ? [oneLine(spec[ROWS_NOTE] as string, MAX_DOUBT_LENGTH)] : [];
}

/** For fields or series that each have one unit or none, and are drawn as one figure or along one axis. */
export function doubtsAcross(subject: string, units: (string | undefined)[]): string[] {
  const written = units.filter((unit) => unit !== undefined);
  const distinct = written.filter((unit, index) => written.findIndex((each) => isSameUnit(each, unit)) === index);
  return distinct.length > 1 ? [mixedUnitsNote(subject, distinct)] : [];
}

/**
 * Changes a specification of either engine in place, so that its subtitle ends with a line on the units that it mixes. A
 * picture is saved or sent without the notes under it.
 */
export function captionDoubts(spec: JsonObject, doubts: Iterable<string>): void {
  const captions = [...doubts]
    .flatMap((doubt) => mixedIn(doubt) ?? [])
    .map((kinds) => `Treats different ${kinds} as if they were one`);
  if (captions.length === 0) return;
  const after = (lines: Json | undefined): Json[] => [...new Set([...[lines ?? []].flat(), ...captions])];
  if (isChartJs(spec)) {
    const options = objectOf(spec.options);
    const plugins = objectOf(options.plugins);
    const given = objectOf(plugins.subtitle);
    const subtitle = { align: 'start', padding: { bottom: 12 }, ...(given.display ? given : {}), display: true };
    const text = after(given.display ? given.text : undefined);
    spec.options = { ...options, plugins: { ...plugins, subtitle: { ...subtitle, text } } };
  } else {
    const title = isObject(spec.title) ? spec.title : { text: spec.title ?? null };
    // Vega-Lite draws no subtitle without a title, and takes a list of one empty line for a title.
    spec.title = { ...title, text: title.text || [''], subtitle: after(title.subtitle) };
  }
}
