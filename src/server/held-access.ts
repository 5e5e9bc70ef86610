// The ways to a held result: a tool for the view, two for the model, and resources for both.

import type { ServerContext } from '@modelcontextprotocol/server';
import type { Fields } from '../base/intake.ts';
import { messageOf } from '../base/text.ts';
import { readAsResource, readForModel, showForModel } from '../delivery/answering/held-reader.ts';
import { serveViews } from '../delivery/viewing/view-service.ts';
import { textResult } from '../protocol/result-text.ts';
import { READ_TOOL, SHOW_TOOL, VIEW_TOOL } from '../protocol/view-protocol.ts';
import { PRIVATE } from '../resources/access.ts';
import { text } from '../resources/contents.ts';
import type { ResourceService } from '../resources/service.ts';
import { CompiledTemplate } from '../template/uri-template.ts';
import { describedBy } from './model-arguments.ts';
import { questionTools } from './read-arguments.ts';
import { richTool, type ToolDelivery } from './rich-tool.ts';
import { READ_ONLY, type Tool } from './tool.ts';

const VIEW_ARGUMENTS = describedBy(
  {
    handle: { type: 'string', description: 'Result' },
    ask: { type: 'string', description: 'What' },
    part: { type: 'string', description: 'Path' },
    query: {
      type: 'object',
      description: 'By kind',
      properties: { offset: { type: 'integer', description: 'To skip' } },
    },
    slice: { type: 'integer', description: 'Index' },
    stamp: { type: 'string', description: 'Digest' },
  },
  ['handle'],
);

/** Adds the resources to the catalog, and returns the tools. `tools` has all of the server's, now and later. */
export function addHeldAccess(
  resources: ResourceService,
  delivery: ToolDelivery,
  tools: ReadonlyMap<string, Tool>,
): Tool[] {
  const [{ catalog }, { held, updates, page }] = [resources, delivery];
  const replyToView = serveViews(
    held,
    updates,
    (uri, ctx) => resources.authorize(uri, ctx),
    (hash) => page.scriptWith(hash),
    tools,
  );
  const shared = { description: { name: 'held-result' }, unlisted: true, cache: PRIVATE };
  catalog.addTemplate({
    ...shared,
    template: new CompiledTemplate('vitrine://results/{handle}{?part,offset,limit,search}'),
    read: (request) => readAsResource(held, request),
  });
  catalog.addTemplate({
    ...shared,
    template: new CompiledTemplate('vitrine://results/{handle}/view{?request}'),
    forViewOnly: true,
    // Errors go as text, because hosts replace a read's error with one of their own.
    async read({ vars, ctx }) {
      try {
        return text(await replyToView({ ...JSON.parse(vars.get('request')), handle: vars.get('handle') }, ctx));
      } catch (error) {
        return text(messageOf(error));
      }
    },
  });

  const { read, show } = questionTools(delivery.sql !== undefined);
  return [
    {
      name: READ_TOOL,
      config: {
        title: 'Read a result',
        ...read,
        annotations: READ_ONLY,
      },
      call: async (args, ctx) => textResult(await readForModel(delivery, args as Fields, ctx)),
    },
    richTool(
      SHOW_TOOL,
      { ...show, annotations: READ_ONLY },
      (request: Fields, ctx: ServerContext) => showForModel(delivery, request, ctx),
      delivery,
    ),
    {
      name: VIEW_TOOL,
      config: {
        title: 'Load a view',
        description: `Feeds the view. Not for the model: use ${READ_TOOL}.`,
        inputSchema: VIEW_ARGUMENTS,
        annotations: READ_ONLY,
        _meta: { ui: { visibility: ['app'] } },
      },
      call: async (args, ctx) => textResult(await replyToView(args, ctx)),
    },
  ];
}
