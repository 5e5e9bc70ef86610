import type { Work } from '../base/work.ts';
import type { AnyContent, Kind } from './kind.ts';

/** The kinds that content may have, by name. */
export type Registry = ReadonlyMap<string, Kind>;

/** For content that has been checked. */
export type KindOf = (content: AnyContent) => Kind;

/** Content from the JSON that a store gave back. */
export function* repack(kindOf: KindOf, stored: AnyContent): Work<AnyContent> {
  const kind = kindOf(stored);
  const data = kind.data?.(stored);
  return {
    ...stored,
    ...(kind.repack && (yield* kind.repack(stored, (part) => repack(kindOf, part)))),
    ...(data && { data: yield* repack(kindOf, data) }),
  };
}
