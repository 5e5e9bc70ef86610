import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Json } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { clip, heading } from '../../../base/text.ts';
import { readCall } from '../../../ui/describe-picks.ts';
import type { Entry } from '../../../ui/picking.ts';
import { type Picks, useSelection } from '../../../ui/use-selection.tsx';
import type { PartLink, Selection } from '../../../ui/view-props.ts';
import { MAX_SELECTED_LENGTH, SELECTION_TOO_LONG, type Trail } from '../types.ts';
import type { Edition } from './edition.ts';
import { askForEach, type Branch, type Outline } from './outline.ts';

export interface PickedValues {
  picks: Picks;
  has(branch: Branch): boolean;
  entryOf(branch: Branch): Entry;
  /** Finds the selected values in the next edition, and then calls `swap` with where each path's value is now. */
  carryTo(next: Edition, swap: (moves: Map<string, Branch>) => void): Promise<void>;
}

/** A selection of values. Within one edition, each is known by its path. */
export function usePickedValues({ view, link }: Edition, matches: Outline | undefined): PickedValues {
  const [{ paths, ids }] = useState(() => ({ paths: [] as string[], ids: new Map<string, number>() }));
  const pathsOf = (some: Iterable<number>): string[] => [...some].map((id) => paths[id] as string);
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
      const values = await askForEach<Json>(link, 'values', 'paths', pathsOf(some));
      if (jsonLength(values, MAX_SELECTED_LENGTH) > MAX_SELECTED_LENGTH) throw new RangeError(SELECTION_TOO_LONG);
      return pathsOf(some).map((path, index) => ({ path, value: values[index] as Json }));
    },
  });

  // The server may drop this result once a refresh replaces it, so the trails are fetched ahead. If that fails, the
  // refresh tries again and says why.
  const trailsTo = useMemo(() => trailFetcher(link), [link]);
  useLayoutEffect(() => {
    if (link.mayRefresh()) trailsTo(pathsOf(picks.shown.keys())).catch(() => {});
  }, [trailsTo, picks.shown]);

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
    carryTo({ outline }, swap) {
      let moves = new Map<string, Branch>();
      return picks.carryOver(
        async (picked) => {
          const before = pathsOf(picked.keys());
          const found = await outline.follow(await trailsTo(before));
          moves = new Map(found.flatMap((branch, index) => (branch ? [[before[index] as string, branch]] : [])));
          return [...moves.values()].map(entryOf);
        },
        () => swap(moves),
      );
    },
  };
}

/** Gives a function for the trails to some paths, which asks for each only once unless that fails. */
function trailFetcher(link: PartLink): (paths: string[]) => Promise<Trail[]> {
  const trails = new Map<string, Promise<Trail>>();
  return (paths) => {
    const missing = paths.filter((path) => !trails.has(path));
    const answer = askForEach<Trail>(link, 'trails', 'paths', missing);
    for (const [index, path] of missing.entries()) {
      const trail = answer.then((all) => all[index] as Trail);
      trails.set(path, trail);
      trail.catch(() => trails.delete(path));
    }
    return Promise.all(paths.map((path) => trails.get(path) as Promise<Trail>));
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
