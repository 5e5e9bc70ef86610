import { useMemo, useState } from 'preact/hooks';
import type { Json } from '../../../base/json.ts';
import { clip, heading } from '../../../base/text.ts';
import { readCall } from '../../../ui/describe-picks.ts';
import type { Entry } from '../../../ui/picking.ts';
import { type Picks, useSelection } from '../../../ui/use-selection.tsx';
import type { PartLink, Selection } from '../../../ui/view-props.ts';
import type { Edition } from './edition.ts';
import type { Branch, Outline } from './outline.ts';

export interface PickedValues {
  picks: Picks;
  has(branch: Branch): boolean;
  entryOf(branch: Branch): Entry;
  /** What is now at the paths of these ids. */
  findIn(outline: Outline, ids: number[]): Promise<Entry[]>;
}

/** A selection of values, each known by its path. */
export function usePickedValues({ view, link }: Edition, matches: Outline | undefined): PickedValues {
  const [{ paths, ids }] = useState(() => ({ paths: [] as string[], ids: new Map<string, number>() }));
  const pathsOf = (some: number[]): string[] => some.map((id) => paths[id] as string);
  const rowless = useMemo(() => readByPath(link), [link]);
  // A value that is not among the matches fetched may be among the rest, so then the count is unknown.
  const countHidden = useMemo(() => {
    if (!matches) return undefined;
    return async (some: number[]): Promise<number> => {
      const fetched = matches.fetched();
      if (pathsOf(some).every((path) => fetched.has(path))) return 0;
      throw new Error('It is not known how many are hidden.');
    };
  }, [matches]);
  const picks = useSelection(rowless, {
    noun: 'value',
    heading: heading('JSON', view.title),
    countHidden,
    async fetchWhole(some) {
      const values = await link.page<Json[]>({ want: 'values', paths: pathsOf(some) });
      return pathsOf(some).map((path, index) => ({ path, value: values[index] as Json }));
    },
  });

  function entryOf({ path, node: { type, text, cut } }: Branch): Entry {
    if (!ids.has(path)) ids.set(path, paths.push(path) - 1);
    const json = type === 'string' ? JSON.stringify(text) : text;
    const item = { path, value: cut ? null : JSON.parse(json) };
    return [ids.get(path) as number, { item, line: `${clip(path, 300)}: ${json}`, partial: cut }];
  }

  return {
    picks,
    has: ({ path }) => picks.shown.has(ids.get(path) ?? -1),
    entryOf,
    async findIn(outline, some) {
      const found = await outline.locate(pathsOf(some));
      return pathsOf(some)
        .flatMap((path) => found.get(path) ?? [])
        .map(entryOf);
    },
  };
}

/** The ids of a selection are no rows of a table, so the model is told to read it by path instead. */
function readByPath(link: PartLink): PartLink {
  const hint = link.address ? `\nTo read one whole, ${readCall(link.address, { path: '…' })}` : '';
  const withHint = (selection: Selection): Selection => ({
    ...selection,
    async describe(room) {
      const text = await selection.describe(room - hint.length);
      return text && text + hint;
    },
  });
  return { ...link, address: undefined, select: (selection) => link.select(selection && withHint(selection)) };
}
