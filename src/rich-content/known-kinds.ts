import type { AnyContent, Kind } from '../content/kind.ts';
import { anyOwnKind } from '../kinds/own/server/kind.ts';
import { builtInKinds } from './built-in-kinds.ts';

/** For `RichContent`, which knows no `Vitrine`: the built-in kinds, and the process's last of each other name. */
export const processKinds: Map<string, Kind> = new Map(builtInKinds);

/** A stand-in serves for any author's kind, so a stored result opens unregistered. It cannot parse or summarise. */
export function anyKindOf(content: AnyContent): Kind {
  const found = builtInKinds.get(content.kind) ?? ('data' in content && (anyOwnKind as Kind));
  if (!found) throw new RangeError(`The result has a part of kind ${content.kind}, which needs a newer mcp-vitrine.`);
  return found;
}

/** This content and all inside it, parents first, each with its path. */
export function partsIn(content: AnyContent, path = ''): [string, AnyContent][] {
  const inner = anyKindOf(content).parts?.(content) ?? [];
  return [[path, content], ...inner.flatMap((part, index) => partsIn(part, (path && `${path}.`) + index))];
}
