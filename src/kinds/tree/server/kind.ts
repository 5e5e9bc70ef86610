import type { Json } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { lazy } from '../../../base/kept.ts';
import { count } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import type { TreeNodeInput, TreePayload, TreeViewData } from '../types.ts';
import { flatten } from './placed.ts';

const NODE_KEYS = ['label', 'detail', 'id', 'children'];
const MAX_NODES = 1_000_000;
const MAX_ID_LENGTH = 4_096;
const PLACED_BYTES = 66;

// Loaded at the first result, so that a server starts sooner.
const answers = lazy(() => import('./answers.ts'));

export const tree: Kind<TreePayload, TreeViewData> = {
  keys: ['nodes', 'title'],
  parse(fields, intake) {
    let total = 0;
    const nodes = (value: unknown): TreeNodeInput[] => intake.list(value, node);
    // An id is never cut, so it must fit in a page.
    const id = (value: unknown): Json => {
      const copy = intake.json(value);
      const fits = jsonLength(copy, MAX_ID_LENGTH) <= MAX_ID_LENGTH;
      return fits ? copy : intake.fail(`it is longer than the limit of ${count(MAX_ID_LENGTH, 'character')}`);
    };
    const node = (item: unknown): TreeNodeInput => {
      if (++total > MAX_NODES) intake.fail(`it has more than the limit of ${count(MAX_NODES, 'node')}`);
      return intake.item(item, NODE_KEYS, (given) => ({
        ...intake.optional(given, 'id', id),
        label: intake.required(given, 'label', intake.label),
        ...intake.optional(given, 'detail', intake.label),
        ...intake.optional(given, 'children', nodes),
      }));
    };
    return { nodes: intake.required(fields, 'nodes', nodes), ...intake.optional(fields, 'title', intake.string) };
  },

  summarize: async (payload, room) => (await answers()).summarizeTree(payload, room),

  grid: async (payload) => (await answers()).treeGrid(payload),

  extraBytes: (payload) => PLACED_BYTES * flatten(payload).length,

  view: async (payload, room) => (await answers()).treeView(payload, room),

  page: async (payload, query) => (await answers()).treePage(payload, query),
};
