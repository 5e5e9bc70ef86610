import type { Kind } from '../kind.ts';
import { listWithin } from '../text.ts';

export const tree: Kind<'tree'> = {
  parse: (fields, intake) => ({
    nodes: intake.required(fields, 'nodes', (value) =>
      intake.list(value, (item) =>
        intake.object(item, (given) => ({
          label: intake.required(given, 'label', intake.string),
        })),
      ),
    ),
  }),
  summarize: ({ nodes }, room) => listWithin('Tree:', nodes, room, ({ label }) => label),
  grid: ({ nodes }) => ({ headers: ['label'], rows: nodes.map(({ label }) => [label]) }),
  view: ({ nodes }) => ({ nodes }),
};
