// The built-in kinds by name, and what can be done with content of any kind once its kind is looked up.
import type { JsonObject } from '../base/json.ts';
import { unpack } from '../base/packed.ts';
import { CONTROL_KEYS } from '../content/controls.ts';
import type { AnyContent, Kind, Registry } from '../content/kind.ts';
import { rowsOf } from '../content/links.ts';
import { DATA_STEP, pathBelow } from '../content/parts.ts';
import { chart } from '../kinds/chart/server/kind.ts';
import { code } from '../kinds/code/server/kind.ts';
import { dashboard } from '../kinds/dashboard/server/kind.ts';
import { form } from '../kinds/form/server/kind.ts';
import { gallery } from '../kinds/gallery/server/kind.ts';
import { image } from '../kinds/image/server/kind.ts';
import { json } from '../kinds/json/server/kind.ts';
import { markdown } from '../kinds/markdown/server/kind.ts';
import { metrics } from '../kinds/metrics/server/kind.ts';
import { anyOwnKind } from '../kinds/own/server/kind.ts';
import { pivot } from '../kinds/pivot/server/kind.ts';
import { swatches } from '../kinds/swatches/server/kind.ts';
import { table } from '../kinds/table/server/kind.ts';
import { tree } from '../kinds/tree/server/kind.ts';
import type { KindName } from './dict.ts';

const byName: Record<KindName, Kind> = {
  chart,
  code,
  dashboard,
  form,
  gallery,
  image,
  json,
  markdown,
  metrics,
  pivot,
  swatches,
  table,
  tree,
};

export const builtInKinds: Registry = new Map(Object.entries(byName));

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
  const dict = unpack(withDataOnce(content)) as JsonObject;
  for (const [, part] of partsIn(dict as unknown as AnyContent)) delete part.own;
  return dict;
}

/** The content without the `data` that its parts have from a dashboard, which they get again when a dict is read. */
function withDataOnce(content: AnyContent, lent?: AnyContent): AnyContent {
  const kind = anyKindOf(content);
  const isLent = (table: AnyContent | undefined): boolean => lent !== undefined && rowsOf(table) === rowsOf(lent);
  if (isLent(content)) {
    const { title } = content as { title?: string };
    const own = Object.entries(content).filter(([key]) => CONTROL_KEYS.some((each) => each === key));
    return {
      kind: 'table',
      ...(title !== (lent as { title?: string }).title && { title }),
      ...Object.fromEntries(own),
    };
  }
  const data = kind.data?.(content);
  const parts = kind.parts?.(content).map((part) => withDataOnce(part, data ?? lent));
  const copy = (parts && (kind.withParts?.(content, parts) as AnyContent | undefined)) ?? content;
  if (!isLent(data)) return copy;
  const { data: _, ...rest } = copy as AnyContent & { data?: AnyContent };
  return rest;
}
