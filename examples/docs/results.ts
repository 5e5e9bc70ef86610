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

// #region png
new Vitrine({ renderChart: pngRenderer() });
// #endregion
