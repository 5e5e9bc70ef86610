import { setTimeout as pause } from 'node:timers/promises';
import { completable, McpServer } from '@modelcontextprotocol/server';
import { blob, json, RichContent, skillError, skillSuccess, text, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { ballPng } from '../../src/kinds/image/examples.ts';
import { run } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch.ts';
import { CONFORMANCE, node22, serveSessions } from './support.ts';

const png = ballPng([255, 0, 0], 0, 8);
const embedded = {
  type: 'resource',
  resource: { uri: 'test://embedded-resource', mimeType: 'text/plain', text: 'Inside' },
};

const vitrine = new Vitrine();
vitrine.resource('test://static-text', 'text', 'Some text', () => text('Words')).add();
vitrine.resource('test://static-binary', 'binary', 'A picture', () => blob(png, 'image/png')).add();
vitrine.resource('test://watched-resource', 'watched', 'It changes', () => text('Now')).add();
vitrine.template('test://template/{id}/data', 'template', 'By id', ({ vars }) => json(vars)).add();
const tools = {
  test_simple_text: () => skillSuccess('Done'),
  test_image_content: () => RichContent.image(png),
  test_audio_content: () => ({ content: [{ type: 'audio', data: 'AAAA', mimeType: 'audio/wav' }] }),
  test_embedded_resource: () => ({ content: [embedded] }),
  test_multiple_content_types: () => ({
    content: [{ type: 'text', text: 'All' }, { type: 'image', data: 'AAAA', mimeType: 'image/png' }, embedded],
  }),
  test_error_handling: () => skillError('It failed', 'On purpose'),
  async test_tool_with_progress({ mcpReq }) {
    for (const progress of [0, 50, 100]) {
      await mcpReq.notify({
        method: 'notifications/progress',
        params: { progressToken: mcpReq._meta.progressToken, progress, total: 100 },
      });
      await pause(50);
    }
    return skillSuccess('Done');
  },
};
for (const [name, callback] of Object.entries(tools)) vitrine.registerTool(name, { description: name }, callback);

function makeServer() {
  const server = vitrine.attach(new McpServer({ name: 'conformance', version: '1' }));
  // The suite completes a prompt, which has to pass through our middleware to the SDK.
  const argsSchema = z.object({ arg1: completable(z.string(), () => ['testing']) });
  server.registerPrompt('test_prompt_with_arguments', { argsSchema }, () => ({ messages: [] }));
  return server;
}

test.each([
  'server-initialize',
  'completion-complete',
  'tools-list',
  ...['simple-text', 'image', 'audio', 'embedded-resource', 'mixed-content', 'error', 'with-progress'].map(
    (name) => `tools-call-${name}`,
  ),
  ...['list', 'read-text', 'read-binary', 'templates-read', 'subscribe', 'unsubscribe'].map(
    (name) => `resources-${name}`,
  ),
])('conformance: %s', async (scenario) => {
  const args = [CONFORMANCE, 'server', '--url', await serveSessions(makeServer), '--scenario', scenario];
  const { code, stdout } = await run(node22(), args, { cwd: await scratchFolder(), timeout: 60_000 });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Passed: (\d+)\/\1, 0 failed/)]);
});
