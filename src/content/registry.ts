import type { AnyContent, Kind } from './kind.ts';

/** The kinds that content may have, by name. */
export type Registry = ReadonlyMap<string, Kind>;

export function kindOf(kinds: Registry, { kind }: AnyContent): Kind {
  const found = kinds.get(kind);
  if (!found) throw new RangeError(`The result has a part of kind ${kind}, which needs a newer mcp-vitrine.`);
  return found;
}
