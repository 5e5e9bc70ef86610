import type { JsonObject } from '../base/json.ts';
import { unpack } from '../base/packed.ts';
import type { AnyContent, Kind } from '../content/kind.ts';
import { DATA_STEP, pathBelow } from '../content/parts.ts';
import type { Registry } from '../content/registry.ts';
import { anyOwnKind } from '../kinds/own/server/kind.ts';
import { builtInKinds } from './built-in-kinds.ts';

/** For `RichContent`, which knows no `Vitrine`: the built-in kinds, and the process's last of each other name. */
export const processKinds: Map<string, Kind> = new Map(builtInKinds);

/**
 * The kind of content that has been checked. A stand-in serves for an author's kind that is not in `registered`, so that a
 * stored result opens on any server. The stand-in cannot parse or summarise.
 */
export function anyKindOf(content: AnyContent, registered?: Registry): Kind {
  if (content.own) return registered?.get(content.kind) ?? (anyOwnKind as Kind);
  const found = builtInKinds.get(content.kind);
  if (!found) throw new RangeError(`The result has a part of kind ${content.kind}, which needs a newer mcp-vitrine.`);
  return found;
}

/** This content and all inside it, parents first, each with its path. That includes the tables that parts refer to. */
export function partsIn(content: AnyContent, path = ''): [string, AnyContent][] {
  const kind = anyKindOf(content);
  const data = kind.data?.(content);
  return [
    [path, content],
    ...(data ? partsIn(data, pathBelow(path, DATA_STEP)) : []),
    ...(kind.parts?.(content) ?? []).flatMap((part, index) => partsIn(part, pathBelow(path, index))),
  ];
}

/** A fresh copy of content in its public form, as plain JSON. */
export function publicDict(content: AnyContent): JsonObject {
  const dict = unpack(content) as JsonObject;
  for (const [, part] of partsIn(dict as unknown as AnyContent)) delete part.own;
  return dict;
}
