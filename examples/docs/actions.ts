import { RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { z } from 'zod';

const vitrine = new Vitrine();
let servers = [{ id: 1, name: 'web' }];
const jobs = [{ id: 1, status: 'running' }];

// #region actions
vitrine.registerTool('list_servers', {}, () =>
  RichContent.table(servers, { key: 'id' })
    .withActions([
      { label: 'Delete', tool: 'remove', needs: 'some', confirm: 'Delete {count}?', danger: true, refresh: true },
    ])
    .withRefresh({ tool: 'list_servers' }),
);

const inputSchema = z.object({ selection: z.array(z.object({ id: z.int() })) });
vitrine.registerTool('remove', { inputSchema }, ({ selection }) => {
  servers = servers.filter(({ id }) => !selection.some((row) => row.id === id));
  return skillSuccess(`Deleted ${selection.length}.`);
});
// #endregion

// #region live
vitrine.registerTool('list_jobs', { annotations: { readOnlyHint: true } }, () =>
  RichContent.table(jobs, { key: 'id' }).withRefresh({ tool: 'list_jobs', on: 'jobs://all' }),
);

// Wherever a job changes:
vitrine.notifyUpdated('jobs://all');
// #endregion
