// The ways to a held result: a tool for the view, a tool for the model, and resources for both.

import { messageOf } from '../base/text.ts';
import { ContentPart } from '../content/parts.ts';
import { FILTER_OPERATORS } from '../data/query.ts';
import { READ_TOOL } from '../delivery/model-text.ts';
import { readResult } from '../delivery/read-result.ts';
import { ViewService } from '../delivery/view-service.ts';
import { mimeOf } from '../kinds/image/server/format.ts';
import { findHandle, VIEW_TOOL } from '../protocol/view-protocol.ts';
import { PRIVATE } from '../resources/cache.ts';
import type { Catalog } from '../resources/catalog.ts';
import { type Content, raw, text } from '../resources/contents.ts';
import type { TemplateReadRequest } from '../resources/definition.ts';
import { NotFoundError } from '../resources/errors.ts';
import { builtInKinds } from '../rich-content/built-in-kinds.ts';
import type { RichDict } from '../rich-content/dict.ts';
import { type HeldResults, ResultGoneError } from '../store/held-results.ts';
import { InvalidVarsError } from '../template/invalid-vars-error.ts';
import { CompiledTemplate } from '../template/uri-template.ts';
import { describedBy, READ_ONLY, type Tool, textResult } from './tool.ts';

const column = { type: 'string', description: 'A column name' };

const READ_ARGUMENTS = describedBy(
  {
    handle: { type: 'string', description: "The result's handle or its vitrine://results/ URI" },
    part: {
      type: 'string',
      description: 'A part of a dashboard, such as "1" or "1.0", or "context" for text that was cut',
    },
    offset: { type: 'integer', minimum: 0, description: 'Rows to skip, or characters of text' },
    limit: { type: 'integer', minimum: 1, description: 'Rows to give: 20 by default, at most 100' },
    columns: { type: 'array', items: column, description: 'Only these columns' },
    sort: { type: 'object', properties: { column, descending: { type: 'boolean' } }, required: ['column'] },
    search: { type: 'string', description: 'Only rows with this text in some cell' },
    filters: {
      type: 'array',
      description: 'Only rows that pass all of these',
      items: {
        type: 'object',
        properties: {
          column,
          op: { type: 'string', enum: [...FILTER_OPERATORS] },
          value: { anyOf: [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }] },
        },
        required: ['column', 'op'],
      },
    },
  },
  ['handle'],
);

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
export function addHeldAccess(catalog: Catalog, held: HeldResults): Tool[] {
  const views = new ViewService(held);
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
        return text(await views.reply({ ...JSON.parse(vars.get('request')), handle: vars.get('handle') }, ctx));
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
        description:
          'Reads a few rows of a table, chart, tree or other result that a tool of this server held under a handle. ' +
          'Sort and filter to answer a question, such as the ten largest, without reading everything.',
        inputSchema: READ_ARGUMENTS,
        annotations: READ_ONLY,
      },
      async call(args, ctx) {
        const { handle, ...request } = args as Record<string, unknown>;
        if (typeof handle !== 'string') throw new TypeError("handle is missing. It is in the result's last line.");
        return textResult(readResult(await held.open(findHandle(handle) ?? handle, ctx), request));
      },
    },
    {
      name: VIEW_TOOL,
      config: {
        title: 'Load more of a view',
        description: `Feeds the view that the person sees. Not for the model: use ${READ_TOOL}.`,
        inputSchema: VIEW_ARGUMENTS,
        annotations: READ_ONLY,
        _meta: { ui: { visibility: ['app'] } },
      },
      call: async (args, ctx) => textResult(await views.reply(args, ctx)),
    },
  ];
}

/** An image is its bytes. Anything else is a page of what the model's tool would give. */
async function readAsResource(held: HeldResults, { uri, vars, ctx }: TemplateReadRequest): Promise<Content> {
  const result = await held.open(vars.get('handle'), ctx).catch((error: unknown) => {
    throw error instanceof ResultGoneError ? new NotFoundError(error.message) : error;
  });
  const [offset, limit] = ['offset', 'limit'].map((name) => (vars.has(name) ? vars.int(name) : undefined));
  const part = vars.get('part');
  try {
    const dict =
      part === 'context' ? undefined : (new ContentPart(builtInKinds, result.content).at(part).content as RichDict);
    if (dict?.kind === 'image') return raw({ uri, mimeType: mimeOf(dict), blob: dict.data });
    return text(readResult(result, { part, offset, limit: limit ?? 100, search: vars.lookup('search') }));
  } catch (error) {
    throw new InvalidVarsError(messageOf(error));
  }
}
