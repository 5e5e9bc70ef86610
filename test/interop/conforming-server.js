// What the conformance suite asks of a server, on the bare SDK. Run as a program, it serves stdio.
import { setTimeout as pause } from 'node:timers/promises';
import { completable, McpServer, ResourceTemplate } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const text = (words) => ({ type: 'text', text: words });
const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };
const embedded = (uri) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'Inside' } });
const titled = ['a', 'b'].map((value) => ({ const: value, title: value.toUpperCase() }));
const choice = { type: 'string', enum: ['a', 'b'] };

const eliciting =
  (properties) =>
  async (_, { mcpReq }) => {
    const params = { message: 'Please answer', requestedSchema: { type: 'object', properties } };
    return [text(JSON.stringify(await mcpReq.send({ method: 'elicitation/create', params })))];
  };

async function inSteps(step) {
  for (const progress of [0, 50, 100]) await step(progress).then(() => pause(50));
  return [text('Done')];
}

const TOOLS = {
  test_simple_text: () => [text('Words')],
  test_image_content: () => [image],
  test_audio_content: () => [{ type: 'audio', data: 'AAAA', mimeType: 'audio/wav' }],
  test_embedded_resource: () => [embedded('test://embedded-resource')],
  test_multiple_content_types: () => [text('All'), image, embedded('test://mixed')],
  test_error_handling: () => Promise.reject(new Error('On purpose')),
  test_tool_with_logging: (_, { mcpReq }) => inSteps((progress) => mcpReq.log('info', `At ${progress}`)),
  test_tool_with_progress: (_, { mcpReq: { notify, _meta } }) =>
    inSteps((progress) => notify({ method: 'notifications/progress', params: { ..._meta, progress, total: 100 } })),
  async test_sampling({ prompt }, { mcpReq }) {
    const params = { messages: [{ role: 'user', content: text(prompt) }], maxTokens: 100 };
    return [(await mcpReq.send({ method: 'sampling/createMessage', params })).content];
  },
  test_elicitation: eliciting({ username: { type: 'string' }, email: { type: 'string' } }),
  test_elicitation_sep1034_defaults: eliciting({
    name: { type: 'string', default: 'John Doe' },
    age: { type: 'integer', default: 30 },
    score: { type: 'number', default: 95.5 },
    status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
    verified: { type: 'boolean', default: true },
  }),
  test_elicitation_sep1330_enums: eliciting({
    untitledSingle: choice,
    titledSingle: { type: 'string', oneOf: titled },
    legacyEnum: { ...choice, enumNames: ['A', 'B'] },
    untitledMulti: { type: 'array', items: choice },
    titledMulti: { type: 'array', items: { anyOf: titled } },
  }),
};

export function conformingServer() {
  const capabilities = { logging: {}, resources: { subscribe: true } };
  const server = new McpServer({ name: 'conforming', version: '1' }, { capabilities });
  for (const [name, run] of Object.entries(TOOLS)) {
    const config = { description: name, inputSchema: z.looseObject({}) };
    server.registerTool(name, config, async (args, ctx) => ({ content: await run(args, ctx) }));
  }
  const inputSchema = z.strictObject({ address: z.object({ city: z.string() }).meta({ id: 'address' }) });
  server.registerTool('json_schema_2020_12_tool', { description: 'Has definitions', inputSchema }, () => ({
    content: [],
  }));

  const contents = (body) => (uri) => ({ contents: [{ uri: uri.href, mimeType: 'text/plain', ...body(uri) }] });
  const asText = contents(({ href }) => ({ text: href }));
  server.registerResource('text', 'test://static-text', {}, asText);
  server.registerResource(
    'binary',
    'test://static-binary',
    {},
    contents(() => ({ blob: image.data })),
  );
  server.registerResource('data', new ResourceTemplate('test://template/{id}/data', { list: undefined }), {}, asText);
  for (const method of ['resources/subscribe', 'resources/unsubscribe'])
    server.server.setRequestHandler(method, () => ({}));

  const prompt = (name, shape, blocks) =>
    server.registerPrompt(name, { description: name, ...(shape && { argsSchema: z.object(shape) }) }, (args) => ({
      messages: blocks(args).map((content) => ({ role: 'user', content })),
    }));
  prompt('test_simple_prompt', undefined, () => [text('Simple')]);
  prompt('test_prompt_with_image', undefined, () => [image, text('Look')]);
  const twoArguments = { arg1: completable(z.string(), () => ['testing']), arg2: z.string() };
  prompt('test_prompt_with_arguments', twoArguments, ({ arg1, arg2 }) => [text(`${arg1} ${arg2}`)]);
  prompt('test_prompt_with_embedded_resource', { resourceUri: z.string() }, ({ resourceUri }) => [
    embedded(resourceUri),
  ]);
  return server;
}

if (process.argv[1] === import.meta.filename) serveStdio(conformingServer);
