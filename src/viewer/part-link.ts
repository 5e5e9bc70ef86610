import type { JsonObject } from '../base/json.ts';
import type { Part } from '../protocol/part.ts';
import { tellModel } from '../ui/model-context.ts';
import type { DrawnPart, PartLink } from '../ui/view-props.ts';
import { ask } from './ask.ts';
import { refresherOf } from './live/refresher.ts';
import type { Origin, PartNode } from './part-tree.ts';

export function linkTo({ kind, path }: Part, { handle, askedAt }: Origin, node: PartNode): PartLink {
  const refresher = refresherOf(node);
  let held: { asked: string; handle: Promise<string> } | undefined;
  const link: PartLink = {
    page: (query, signal) => ask(handle, { ask: 'page', part: path, query }, signal),
    async child<View>(index: number, query?: JsonObject): Promise<View> {
      const part = path === '' ? String(index) : `${path}.${index}`;
      if (query) return ask(handle, { ask: 'page', part, query });
      return (await ask<DrawnPart<View>>(handle, { ask: 'part', part })).view;
    },
    // A refresh may give the part another kind, whose state has another shape.
    state: (key, initial) => node.state(`${kind} ${key}`, initial),
    select(selection) {
      node.selection.value = selection;
      tellModel('choices', node.selection, selection?.describe);
    },
    tell: (description) => tellModel('choices', node, description),
    address: handle ? { handle, ...(path && { part: path }) } : undefined,
    holdRows(query) {
      const asked = JSON.stringify(query);
      if (held?.asked !== asked) held = { asked, handle: ask(handle, { ask: 'hold', part: path, query }) };
      return held.handle;
    },
    refresh: () => refresher.askNearest(),
    mayRefresh: () => refresher.mayRefresh,
    askedAt,
    markOutdated: () => node.markOutdated(),
    hasActions: node.hasActions,
  };
  return link;
}
