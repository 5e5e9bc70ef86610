import type { Work } from '../base/work.ts';
import type { AnyContent, Kind } from './kind.ts';

/** The kinds that content may have, by name. */
export type Registry = ReadonlyMap<string, Kind>;

export function kindOf(kinds: Registry, { kind }: AnyContent): Kind {
  const found = kinds.get(kind);
  if (!found) throw new RangeError(`The result has a part of kind ${kind}, which needs a newer mcp-vitrine.`);
  return found;
}

/** Content from the JSON that a store gave back. */
export function* repack(kinds: Registry, stored: AnyContent): Work<AnyContent> {
  const kind = kindOf(kinds, stored);
  return kind.repack ? { ...stored, ...(yield* kind.repack(stored, (part) => repack(kinds, part))) } : stored;
}
