// The ways to a held result: a tool for the view, two for the model, and resources for both.

import type { ServerContext } from '@modelcontextprotocol/server';
import type { Fields } from '../base/intake.ts';
import { messageOf } from '../base/text.ts';
import { withRowNumbers } from '../delivery/held-rows.ts';
import { laterResultNotes } from '../delivery/later-result.ts';
import { SHOW_TOOL } from '../delivery/model-text.ts';
import { Polls } from '../delivery/polls.ts';
import { replyToView } from '../delivery/view-service.ts';
import { mimeOf } from '../kinds/image/server/format.ts';
import { findHandle, READ_TOOL, VIEW_TOOL } from '../protocol/view-protocol.ts';
import { PRIVATE } from '../resources/cache.ts';
import { type Content, raw, text } from '../resources/contents.ts';
import type { TemplateReadRequest } from '../resources/definition.ts';
import { NotFoundError } from '../resources/errors.ts';
import type { ResourceService } from '../resources/service.ts';
import type { RichDict } from '../rich-content/dict.ts';
import { type HeldResults, ResultGoneError } from '../store/held-results.ts';
import type { OpenResult } from '../store/open-result.ts';
import { InvalidVarsError } from '../template/invalid-vars-error.ts';
import { CompiledTemplate } from '../template/uri-template.ts';
import { READ_ARGUMENTS, READ_DESCRIPTION, SHOW_ARGUMENTS, SHOW_DESCRIPTION } from './read-arguments.ts';
import { richTool, type ToolDelivery } from './rich-tool.ts';
import { describedBy, READ_ONLY, type Tool, textResult } from './tool.ts';

const VIEW_ARGUMENTS = describedBy(
  {
    handle: { type: 'string' },
    ask: { type: 'string' },
    part: { type: 'string' },
    query: { type: 'object' },
    slice: { type: 'integer' },
  },
  ['handle'],
);

/** Adds the resources to the catalog, and returns the tools. */
export function addHeldAccess(resources: ResourceService, delivery: ToolDelivery): Tool[] {
  const [{ catalog }, { held, updates }] = [resources, delivery];
  const polls = new Polls(held, updates, (uri, ctx) => resources.authorize(uri, ctx));
  const open = async (request: Fields, ctx: ServerContext): Promise<[result: OpenResult, notes: string[]]> => {
    if (typeof request.handle !== 'string') throw new TypeError("handle is missing. It is in the result's last line.");
    const handle = findHandle(request.handle) ?? request.handle;
    const result = await held.open(handle, ctx);
    return [result, laterResultNotes(result, handle, request)];
  };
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
        return text(
          await replyToView(held, polls, { ...JSON.parse(vars.get('request')), handle: vars.get('handle') }, ctx),
        );
      } catch (error) {
        return text(messageOf(error));
      }
    },
  });

  return [
    {
      name: READ_TOOL,
      config: {
        title: 'Read a result',
        description: READ_DESCRIPTION,
        inputSchema: READ_ARGUMENTS,
        annotations: READ_ONLY,
      },
      async call(args, ctx) {
        const [result, notes] = await open(args as Fields, ctx);
        const { handle: _handle, ...request } = await withRowNumbers(held, args as Fields, ctx);
        return textResult([await readResult(result, request, ctx.mcpReq.signal), ...notes].join('\n'));
      },
    },
    richTool(
      SHOW_TOOL,
      { description: SHOW_DESCRIPTION, inputSchema: SHOW_ARGUMENTS, annotations: READ_ONLY },
      async (request: Fields, ctx: ServerContext) => {
        const [result, notes] = await open(request, ctx);
        const { showResult } = await import('../delivery/show-result.ts');
        return showResult(result, await withRowNumbers(held, request, ctx), notes, ctx.mcpReq.signal);
      },
      delivery,
    ),
    {
      name: VIEW_TOOL,
      config: {
        title: 'Load more of a view',
        description: `Feeds the view that the person sees. Not for the model: use ${READ_TOOL}.`,
        inputSchema: VIEW_ARGUMENTS,
        annotations: READ_ONLY,
        _meta: { ui: { visibility: ['app'] } },
      },
      call: async (args, ctx) => textResult(await replyToView(held, polls, args, ctx)),
    },
  ];
}

/** The code that answers questions is loaded at the first one, so that a server starts without it. */
async function readResult(result: OpenResult, request: Fields, signal: AbortSignal): Promise<string> {
  return (await import('../delivery/read-result.ts')).readResult(result, request, signal);
}

/** An image is its bytes. Anything else is a page of what the model's tool would give. */
async function readAsResource(held: HeldResults, { uri, vars, ctx }: TemplateReadRequest): Promise<Content> {
  const result = await held.open(vars.get('handle'), ctx).catch((error: unknown) => {
    throw error instanceof ResultGoneError ? new NotFoundError(error.message) : error;
  });
  const [offset, limit] = ['offset', 'limit'].map((name) => (vars.has(name) ? vars.int(name) : undefined));
  const part = vars.get('part');
  try {
    const dict = part === 'context' ? undefined : (result.root.at(part).content as RichDict);
    if (dict?.kind === 'image') return raw({ uri, mimeType: mimeOf(dict), blob: dict.data });
    const request = { part, offset, limit: limit ?? 100, search: vars.lookup('search') };
    const page = await readResult(result, request, ctx.mcpReq.signal);
    return text([page, ...laterResultNotes(result, vars.get('handle'), request)].join('\n'));
  } catch (error) {
    throw new InvalidVarsError(messageOf(error));
  }
}
