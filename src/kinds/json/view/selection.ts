// What a selected JSON value is to an action and to the model, and how it is followed through a refresh.
import type { Json } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { clip } from '../../../base/text.ts';
import { readCall } from '../../../ui/describe-picks.ts';
import { inRequests } from '../../../ui/outline/outline.ts';
import type { OutlineSource } from '../../../ui/outline/source.ts';
import type { PartLink, Selection } from '../../../ui/view-props.ts';
import { type JsonNode, MAX_SELECTED_LENGTH, SELECTION_TOO_LONG, type Trail } from '../types.ts';

type JsonSource = OutlineSource<JsonNode>;
type Ask = JsonSource['ask'];

export function selectionOf(
  link: PartLink,
  ask: Ask,
): Pick<JsonSource, 'entryOf' | 'fetchWhole' | 'selectionLink' | 'keysIn' | 'onSelected'> {
  // A value's id is the place of its path in this list, to which it is added when it is first selected.
  const paths: string[] = [];
  const ids = new Map<string, number>();
  const trailsTo = trailFetcher(ask);
  return {
    entryOf({ key: path, node: { type, text, cut } }) {
      if (!ids.has(path)) {
        ids.set(path, paths.length);
        paths.push(path);
      }
      const json = type === 'string' ? JSON.stringify(text) : text;
      const item = { path, value: cut ? null : JSON.parse(json) };
      return [ids.get(path) as number, { item, line: `${clip(path, 300)}: ${json}`, partial: cut }];
    },

    async fetchWhole(some) {
      const wanted = some.map((id) => paths[id] as string);
      const values = await askForEach<Json>(ask, 'values', 'paths', wanted);
      if (jsonLength(values, MAX_SELECTED_LENGTH) > MAX_SELECTED_LENGTH) throw new RangeError(SELECTION_TOO_LONG);
      return wanted.map((path, index) => ({ path, value: values[index] as Json }));
    },

    selectionLink: readByPath(link),

    async keysIn(next, selected) {
      const found = await askForEach<string | null>(
        next.ask,
        'followed',
        'trails',
        (await trailsTo(selected)) as Json[],
      );
      return found.map((path) => path ?? undefined);
    },

    // The server may drop this result once a refresh replaces it, so the trails are fetched ahead. If that fails, the
    // refresh tries again and says why.
    onSelected(selected) {
      if (link.mayRefresh()) trailsTo(selected).catch(() => {});
    },
  };
}

/** Gives a function for the trails to some paths, which asks for each only once unless that fails. */
function trailFetcher(ask: Ask): (paths: string[]) => Promise<Trail[]> {
  const trails = new Map<string, Promise<Trail>>();
  return (paths) => {
    const missing = paths.filter((path) => !trails.has(path));
    const answer = askForEach<Trail>(ask, 'trails', 'paths', missing);
    for (const [index, path] of missing.entries()) {
      const trail = answer.then((all) => all[index] as Trail);
      trails.set(path, trail);
      trail.catch(() => trails.delete(path));
    }
    return Promise.all(paths.map((path) => trails.get(path) as Promise<Trail>));
  };
}

/** The answer to each of the items, in as few requests as their length allows. */
async function askForEach<Answer>(ask: Ask, want: string, name: 'paths' | 'trails', items: Json[]): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const batch of inRequests(items)) answers.push(...(await ask<Answer[]>({ want, [name]: batch })));
  return answers;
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
