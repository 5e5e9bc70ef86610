import { oneLine, withSeparators } from '../../../../base/text.ts';
import type { PreparedChart } from '../../types.ts';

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
