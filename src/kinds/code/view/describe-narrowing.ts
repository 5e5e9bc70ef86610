import { count, heading, withSeparators } from '../../../base/text.ts';
import { withReadCall } from '../../../ui/describe-picks.ts';
import type { Description } from '../../../ui/view-props.ts';
import { formatOf, NOUNS } from '../languages.ts';
import type { Found } from '../types.ts';
import type { Listing } from './listing.ts';

/** Tells the model which lines the person has picked out, as the call that gives the same. */
export function describeNarrowing(listing: Listing, search: string, found: Found | undefined): Description | undefined {
  const { view, link } = listing.edition;
  const isFiltered = listing.levels.length > 0;
  const done = [found && 'searched', isFiltered && 'filtered'].filter(Boolean).join(' and ');
  if (!done) return undefined;
  const name = heading(NOUNS[formatOf(view.language)].toLowerCase(), view.title);
  const extent = `${withSeparators(found?.lines ?? listing.lineCount)} of ${count(view.lineCount, 'line')}`;
  const first = `The person has ${done} the ${name}, and found ${extent}.`;
  const filters = [
    { column: 'level', op: 'in', value: [...listing.levels] },
    ...(found ? [{ column: 'text', op: 'contains', value: search }] : []),
  ];
  return withReadCall(first, link.address, isFiltered ? { filters } : { search });
}
