// Written against the release, and never to be changed: a stdio server that uses every option and builder method.
import { McpServer as McpServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { InMemoryServerEventBus, McpServer, requireScopes } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import {
  attachRichContent,
  blob,
  json,
  NotFoundError,
  RichContent,
  raw,
  skillError,
  skillSuccess,
  skillSuccessWithTable,
  text,
  Vitrine,
} from 'mcp-vitrine';
import { directory, diskStore, file } from 'mcp-vitrine/node';
import { attachV1 } from 'mcp-vitrine/sdk-v1';
import { z } from 'zod';

const [results, user = 'ann', sdk] = process.argv.slice(2);
const vitrine = new Vitrine({
  store: diskStore(results),
  resultTtlMs: 3_600_000,
  principal: () => user,
  bus: new InMemoryServerEventBus(),
  onError: () => {},
  maskErrors: true,
  resourceTools: true,
  maxReadBytes: 5_000_000,
  pageSize: 2,
});

vitrine
  .resource('config://app', 'config', 'Old', () => json({ on: true }))
  .withTitle('Settings')
  .withDescription('New')
  .withMimeType('application/json')
  .withAnnotations({ priority: 1 })
  .withIcons([{ src: 'data:,' }])
  .withMeta({ mine: 1 })
  .withSize(11)
  .withCache({ ttlMs: 5_000, cacheScope: 'public' })
  .add();
vitrine.resource('x://bytes', 'bytes', '', () => blob(Uint8Array.of(1, 2, 3))).add();
vitrine.resource('x://raw', 'raw', '', () => raw({ uri: 'x://other', text: 'r' })).add();
vitrine.resource('x://self', 'self', '', () => file(new URL(import.meta.url))).add();
vitrine.resource('x://broken', 'broken', '', () => Promise.reject(new Error('secret'))).add();
vitrine
  .resource('x://removed', 'removed', '', () => text(''))
  .add()
  .remove();
vitrine
  .resource('x://guarded', 'guarded', '', () => text('g'))
  .withScopeChallenge(() => requireScopes('a')({ authInfo: { scopes: [] } }))
  .add();
vitrine
  .template('shots://{shot}/{frame}{?layer}', 'frame', 'One frame', ({ uri, vars, signal }) => {
    if (vars.get('shot') !== 'a b') throw new NotFoundError();
    return text(`${uri} ${vars.int('frame')} ${vars.lookup('layer')} ${signal.aborted}`);
  })
  .withList(() => [{ vars: { shot: 'a b', frame: 1 }, name: 'first' }])
  .withComplete('shot', (typed) => [`${typed} b`])
  .add();
directory(vitrine, 'code://', new URL('.', import.meta.url), {
  include: ['*.js'],
  exclude: 'lib*',
  dotfiles: false,
  watch: false,
  name: 'code',
  description: 'Programs',
});

const dot = RichContent.image(
  Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
    'base64',
  ),
  'image/png',
  { alt: 'Dot' },
);
const rows = Array.from({ length: 5_000 }, (_, index) => [`frame${index}`, index % 100]);
const tools = {
  frames: () => skillSuccessWithTable('Frames', ['File', 'Seconds'], rows, { title: 'All', scene: 'Main' }),
  image: () => dot,
  wordy: () => attachRichContent(skillError('Two failed', 'ENOMEM', { log: `${'x'.repeat(20_000)}END` }), dot),
  printed: () => ({ success: true, message: 'Done', prompt: 'Go on', error: null, context: { n: 1 } }),
  failed: () => skillError('No scene', 'ENOENT'),
  plain: () => ({ content: [{ type: 'text', text: 'as is' }], _meta: { mine: 1 } }),
  kinds: () =>
    RichContent.dashboard(
      [
        RichContent.chart({
          title: 'Bars',
          data: { values: [{ a: 'x' }] },
          mark: 'bar',
          encoding: { x: { field: 'a' } },
        }),
        RichContent.form({ type: 'object', properties: { name: { type: 'string' } } }, { submitTool: 'double' }),
        RichContent.gallery([dot]),
        dot.withSpan(1),
        RichContent.markdown('Notes').withRefresh({ tool: 'kinds' }),
        RichContent.metrics([{ label: 'Done', value: 7 }]),
        RichContent.swatches([{ label: 'Oak', color: 'brown' }]),
        RichContent.table([{ name: 'Teapot' }]).withActions([{ label: 'Hide', tool: 'printed' }]),
        RichContent.tree([{ label: 'Root', children: [{ label: 'Leaf' }] }]),
      ],
      { title: 'Kinds' },
    ),
  touch() {
    vitrine.notifyUpdated('config://app');
    vitrine.notifyListChanged();
    return skillSuccess('Touched');
  },
};
for (const [name, callback] of Object.entries(tools)) vitrine.registerTool(name, { description: name }, callback);
vitrine.registerTool('double', { inputSchema: { n: z.number() }, outputSchema: z.object({ n: z.number() }) }, ({ n }) =>
  skillSuccess('Doubled', { n: 2 * n }),
);

const info = { name: 'released', version: '1' };
if (sdk === 'v1') await attachV1(vitrine, new McpServerV1(info)).connect(new StdioServerTransport());
else serveStdio(() => vitrine.attach(new McpServer(info)));
