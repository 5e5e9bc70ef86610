import { RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { z } from 'zod';

const vitrine = new Vitrine();

// #region form
const newServer = z.object({ name: z.string().min(1), size: z.enum(['small', 'large']).default('small') });

vitrine.registerTool('new_server', {}, () => RichContent.form(newServer, { submitTool: 'create_server' }));
vitrine.registerTool('create_server', { inputSchema: newServer }, ({ name }) => skillSuccess(`Created ${name}.`));
// #endregion
