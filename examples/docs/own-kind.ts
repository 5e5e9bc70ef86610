import { Vitrine } from 'mcp-vitrine';
import { z } from 'zod';

const vitrine = new Vitrine();

// #region seats
const seats = vitrine.kind('seats', {
  schema: z.array(z.object({ id: z.string(), free: z.boolean() })),
  summarize: (all) => `${all.filter(({ free }) => free).length} of ${all.length} are free.`,
  script(element, all, api) {
    for (const seat of all) {
      const button = element.appendChild(document.createElement('button'));
      Object.assign(button, { textContent: seat.id, disabled: !seat.free, onclick: () => api.select([seat]) });
    }
  },
});

vitrine.registerTool('seats', {}, () =>
  seats([{ id: 'A1', free: true }], { title: 'Row A' })
    .withActions([{ label: 'Book', tool: 'book', needs: 'one', refresh: true }])
    .withRefresh({ tool: 'seats' }),
);
// #endregion
