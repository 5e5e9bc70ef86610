import { useMemo, useState } from 'preact/hooks';
import type { Json } from '../../../base/json.ts';
import { clip, heading } from '../../../base/text.ts';
import { readCall } from '../../../ui/describe-picks.ts';
import type { Entry } from '../../../ui/picking.ts';
import { type Picks, useSelection } from '../../../ui/use-selection.tsx';
import type { Edition } from './edition.ts';
import type { Branch, Outline } from './outline.ts';

export interface PickedValues {
  picks: Picks;
  has(branch: Branch): boolean;
  entryOf(branch: Branch): Entry;
  /** What is now at the paths of these ids. */
  findIn(outline: Outline, ids: number[]): Promise<Entry[]>;
}

/** Which values a search leaves out is only known to the server, so the count is given as unknown. */
const unknownCount = (): Promise<number> => Promise.reject(new Error('Not counted.'));

/** A selection of values, each known by its path. */
export function usePickedValues({ view, link }: Edition, isSearching: boolean): PickedValues {
  const [{ paths, ids }] = useState(() => ({ paths: [] as string[], ids: new Map<string, number>() }));
  const pathsOf = (some: number[]): string[] => some.map((id) => paths[id] as string);
  // The ids are no rows of a table, so the model is told to read by path instead.
  const rowless = useMemo(() => ({ ...link, address: undefined }), [link]);
  const picks = useSelection(rowless, {
    noun: 'value',
    heading: heading('JSON', view.title),
    legend: link.address ? ` (to read one whole, ${readCall(link.address, { path: '…' })})` : '',
    countHidden: isSearching ? unknownCount : undefined,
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
