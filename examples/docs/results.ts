import { homedir } from 'node:os';
import { join } from 'node:path';
import { attachRichContent, RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { diskStore } from 'mcp-vitrine/node';
import { pngRenderer } from 'mcp-vitrine/png';
import { z } from 'zod';

// #region store
const vitrine = new Vitrine({
  store: diskStore(join(homedir(), '.cache', 'studio', 'results')),
  resultTtlMs: 7 * 24 * 60 * 60 * 1000,
});
// #endregion

const objects = [{ name: 'Teapot', faces: 6320 }];

// #region tool
vitrine.registerTool('heavy_objects', { inputSchema: z.object({ least: z.number() }) }, ({ least }) => {
  const found = objects.filter(({ faces }) => faces >= least);
  return attachRichContent(skillSuccess('Heavy objects', { least }), RichContent.table(found));
});
// #endregion

// #region actions
vitrine.registerTool('list_objects', {}, () =>
  RichContent.table(objects)
    .withActions([{ label: 'Hide', tool: 'hide_objects' }])
    .withRefresh({ tool: 'list_objects' }),
);

const inputSchema = z.object({ selection: z.array(z.object({ name: z.string() })) });
vitrine.registerTool('hide_objects', { inputSchema }, ({ selection }) => skillSuccess(`Hid ${selection.length}.`));
// #endregion

// #region png
new Vitrine({ renderChart: pngRenderer() });
// #endregion
