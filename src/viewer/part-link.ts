import type { JsonObject } from '../base/json.ts';
import type { Part } from '../protocol/part.ts';
import { tellModel } from '../ui/model-context.ts';
import type { DrawnPart, PartLink } from '../ui/view-props.ts';
import { ask } from './ask.ts';
import type { Refresher } from './live/refresher.ts';
import type { Selections } from './selections.ts';
import type { Origin } from './shown.ts';

export function linkTo(
  { path }: Part,
  { handle, askedAt }: Origin,
  selections: Selections,
  refresher: Refresher,
): PartLink {
  let held: { asked: string; handle: Promise<string> } | undefined;
  const link: PartLink = {
    page: (query, signal) => ask(handle, { ask: 'page', part: path, query }, signal),
    async child<View>(index: number, query?: JsonObject): Promise<View> {
      const part = path === '' ? String(index) : `${path}.${index}`;
      if (query) return ask(handle, { ask: 'page', part, query });
      return (await ask<DrawnPart<View>>(handle, { ask: 'part', part })).view;
    },
    select(selection) {
      selections.set(selection);
      tellModel('choices', selections, selection?.describe);
    },
    tell: (description) => tellModel('choices', selections.narrowing, description),
    address: handle ? { handle, ...(path && { part: path }) } : undefined,
    holdRows(query) {
      const asked = JSON.stringify(query);
      if (held?.asked !== asked) held = { asked, handle: ask(handle, { ask: 'hold', part: path, query }) };
      return held.handle;
    },
    refresh: () => refresher.askNearest(),
    mayRefresh: () => refresher.mayRefresh,
    askedAt,
    markOutdated: () => refresher.markOutdated(),
    hasActions: selections.hasActions,
  };
  return link;
}
