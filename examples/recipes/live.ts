import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { RichContent, Vitrine } from 'mcp-vitrine';

const vitrine = new Vitrine();
const FRAMES = 250;
let done = 0;

vitrine.registerTool('progress', { description: 'How far the render is', annotations: { readOnlyHint: true } }, () =>
  RichContent.metrics([{ label: 'Frames', value: done, max: FRAMES }]).withRefresh({
    tool: 'progress',
    on: 'render://progress',
  }),
);

// Your own work goes here.
setInterval(() => {
  done = Math.min(FRAMES, done + 1);
  vitrine.notifyUpdated('render://progress');
}, 1_000).unref();

serveStdio(() => vitrine.attach(new McpServer({ name: 'render', version: '1.0.0' })));
