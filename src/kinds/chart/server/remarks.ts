import { isObject, type Json, type JsonObject, listOf, objectOf, stringOf } from '../../../base/json.ts';
import { oneLine, withSeparators } from '../../../base/text.ts';
import { mixedIn, mixedUnitsRemark } from '../../../data/messages.ts';
import { isSameUnit } from '../../../data/values/numbers.ts';
import { DOUBTS, isChartJs, type PreparedChart } from '../types.ts';

const LISTED_FIELDS = 30;

/** What preparing a chart finds out, for the person and the model alike. */
export interface Remarks {
  problems: Set<string>;
  doubts: Set<string>;
  notes: Set<string>;
  zone?: string;
  isReduced?: true;
  countsBeyond?: true;
}

export function newRemarks(): Remarks {
  return { problems: new Set(), doubts: new Set(), notes: new Set() };
}

export function finishRemarks({ problems, doubts, notes, ...rest }: Remarks): PreparedChart {
  const all = [...notes, ...(rest.zone ? [`Times are in ${rest.zone}.`] : [])];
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

// A chart reads `$5` and `7 EUR` as plain numbers. Where it puts such amounts together, its picture says so too, since a
// picture is saved or sent without the notes under it.

const MAX_DOUBT_LENGTH = 700;

/** Those that came with a specification, whose records no longer show them. */
export function statedDoubts(spec: JsonObject): string[] {
  return listOf(spec[DOUBTS]).flatMap((doubt) => (stringOf(doubt) ? oneLine(doubt, MAX_DOUBT_LENGTH) : []));
}

/** For fields or series that each have one unit or none, and are drawn as one figure or along one axis. */
export function doubtsAcross(subject: string, units: (string | undefined)[]): string[] {
  const written = units.filter((unit) => unit !== undefined);
  const distinct = written.filter((unit, index) => written.findIndex((each) => isSameUnit(each, unit)) === index);
  return distinct.length > 1 ? [mixedUnitsRemark(subject, distinct)] : [];
}

/** Changes a specification of either engine in place, so that its subtitle ends with a line on the units that it mixes. */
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
