import { clip } from '../../base/text.ts';
import { briefOf, textOf } from '../../protocol/result-text.ts';
import { resultUri } from '../../protocol/view-protocol.ts';
import type { Description } from '../../ui/view-props.ts';
import type { Shown } from '../part-tree.ts';
import type { Fresh } from './fetch-fresh.ts';

/** Tells the model that a part is no longer as it was `given`, and what the person sees in its place. */
export function describeRefresh(given: Shown, fresh: Fresh | undefined, failure: string | undefined): Description {
  const { part, origin } = given;
  const place = [part.path && `part ${part.path} of `, origin.handle ? resultUri(origin.handle) : 'the result'].join(
    '',
  );
  const failed = failure === undefined ? '' : `The last refresh failed, so the data may be old: ${clip(failure, 200)}`;
  if (!fresh) return (room) => clip(`The person still sees ${place}. ${failed}`, room);
  const time = new Date(fresh.origin.madeAt ?? 0).toISOString();
  const lead = `The view has refreshed ${place}. As of ${time} it shows:`;
  const brief = briefOf(textOf(fresh.result));
  return (room) => {
    const first = [clip(failed, room / 4), lead].filter(Boolean).join('\n');
    return `${first}\n${brief(room - first.length - 1)}`;
  };
}
