import { json, RichContent, skillSuccess, type Vitrine } from 'mcp-vitrine';
import { z } from 'zod';
import { penguins } from './data.ts';

const SPECIES = ['Adelie', 'Chinstrap', 'Gentoo'] as const;

const search = z.object({
  species: z
    .array(z.enum(SPECIES))
    .min(1)
    .default([...SPECIES])
    .meta({ title: 'Species' }),
  leastMass: z.int().min(2500).max(6500).default(2500).meta({ title: 'Least body mass (g)' }),
});

export function addPenguins(vitrine: Vitrine): void {
  vitrine.resource('penguins://all', 'penguins', 'The Palmer Archipelago penguins', () => json(penguins)).add();

  vitrine.registerTool(
    'penguins',
    { description: 'Palmer Archipelago penguins, plotted and listed', inputSchema: search },
    ({ species, leastMass }) => {
      const found = penguins.filter(
        (penguin) => species.some((name) => name === penguin.Species) && (penguin['Body Mass (g)'] ?? 0) >= leastMass,
      );
      const chart = RichContent.chart({
        data: { values: found },
        mark: { type: 'point', tooltip: true },
        encoding: {
          x: { field: 'Flipper Length (mm)', type: 'quantitative', scale: { zero: false } },
          y: { field: 'Body Mass (g)', type: 'quantitative', scale: { zero: false } },
          color: { field: 'Species', type: 'nominal' },
          shape: { field: 'Species', type: 'nominal' },
        },
      });
      const table = RichContent.table(found).withActions([{ label: 'Weigh selected', tool: 'weigh_penguins' }]);
      return RichContent.dashboard([chart, table], { title: 'Palmer penguins', columns: 1 });
    },
  );

  vitrine.registerTool('find_penguins', { description: 'Asks the person which penguins to show' }, () =>
    RichContent.form(search, { title: 'Find penguins', submitTool: 'penguins', submitLabel: 'Show' }),
  );

  vitrine.registerTool(
    'weigh_penguins',
    {
      description: 'Total mass of the selected penguins',
      inputSchema: z.object({ selection: z.array(z.object({ 'Body Mass (g)': z.number() })) }),
      _meta: { ui: { visibility: ['app'] } },
    },
    ({ selection }) => {
      if (selection.length === 0) return skillSuccess('Select some rows first.');
      const grams = selection.reduce((sum, penguin) => sum + penguin['Body Mass (g)'], 0);
      return RichContent.metrics([
        { label: 'Penguins', value: selection.length },
        { label: 'Total mass', value: grams / 1000, unit: 'kg' },
      ]);
    },
  );
}
