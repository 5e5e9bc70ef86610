import type { Kind } from '../kind.ts';
import { listWithin } from '../text.ts';

export const swatches: Kind<'swatches'> = {
  parse: (fields, intake) => ({
    items: intake.required(fields, 'items', (value) =>
      intake.list(value, (item) =>
        intake.object(item, (given) => ({
          label: intake.required(given, 'label', intake.string),
        })),
      ),
    ),
  }),
  summarize: ({ items }, room) => listWithin('Swatches:', items, room, ({ label }) => label),
  grid: ({ items }) => ({ headers: ['label'], rows: items.map(({ label }) => [label]) }),
  view: ({ items }) => ({ items }),
};
