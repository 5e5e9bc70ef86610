// All that depends on `server.use`, which the SDK marks experimental. SDK v1 runs the same middleware through a shim.
import type {
  InitializeResult,
  JSONRPCRequest,
  ListResourcesResult,
  ListResourceTemplatesResult,
  Result,
  ServerContext,
} from '@modelcontextprotocol/server';
import { isRecord } from '../base/intake.ts';
import { messageOf } from '../base/text.ts';
import { listHint, takesHints } from '../resources/access.ts';
import type { Found } from '../resources/catalog.ts';
import {
  hasCode,
  INVALID_PARAMS,
  INVALID_REQUEST,
  METHOD_NOT_FOUND,
  notFound,
  WireError,
} from '../resources/errors.ts';
import { type ResourceService, requestedUri } from '../resources/service.ts';
import { hasFileHost, normalized } from '../resources/uris.ts';
import { CATCH_ALL_TEMPLATE, DETOUR_URI, requestedUris } from './catch-all.ts';
import type { Connection } from './connection.ts';

type Next = (request: JSONRPCRequest, ctx: ServerContext) => Promise<Result>;
export type Middleware = (request: JSONRPCRequest, ctx: ServerContext, next: Next) => Result | Promise<Result>;

export interface TakesMiddleware {
  use(method: string, middleware: Middleware): unknown;
}

/** Where our resources stand among those that the SDK serves itself. */
interface Placement {
  /** The author registered resources on the SDK before attaching, so the SDK may match one of those before ours. */
  theirsFirst: boolean;
  /** The server has our hidden template, through which the SDK hands us any read. SDK v1 servers have none. */
  hasCatchAll: boolean;
}

/** Serves the catalog beside whatever the author registered on the SDK. Below, `theirs` is what the SDK answers. */
export function useResources(
  server: TakesMiddleware,
  resources: ResourceService,
  connection: Connection,
  { theirsFirst, hasCatchAll }: Placement,
): void {
  const { catalog } = resources;

  server.use('initialize', async (request, ctx, next) => {
    const result = (await next(request, ctx)) as InitializeResult;
    if (ctx.sessionId !== undefined) connection.join();
    // An HTTP client without a session could never be notified, so it is not offered subscriptions.
    return connection.lasting ? result : { ...result, capabilities: { ...result.capabilities, resources: {} } };
  });

  server.use('resources/read', async (request, ctx, next) => {
    const uri = resources.uriToRead(request.params?.uri);
    // The detour takes the read through the SDK, which adds its cache hints and handles input-required results.
    const serve = (found: Found): Promise<Result> => {
      if (!hasCatchAll) return resources.read(found, uri, ctx);
      requestedUris.set(ctx.mcpReq.signal, uri);
      return next({ ...request, params: { ...request.params, uri: DETOUR_URI } }, ctx);
    };
    // A static resource of ours wins over the author's templates on the SDK, which would otherwise match first.
    const fixed = theirsFirst && catalog.findStatic(uri);
    if (fixed) return serve(fixed);
    if (normalized(uri) !== uri) requestedUris.set(ctx.mcpReq.signal, uri);
    try {
      return await next(request, ctx);
    } catch (error) {
      if (error instanceof WireError || !isUnclaimed(error, uri)) throw error;
      const found = catalog.find(uri);
      if (found) return serve(found);
      // The SDK's error stands unless ours says more: v1's lacks the URI, and neither warns that what follows `file://`
      // is a host name, whose case a client may change.
      throw isRecord((error as WireError).data) && !hasFileHost(uri) ? error : notFound(uri);
    }
  });

  server.use('resources/list', async (request, ctx, next) => {
    const { items, ...more } = await resources.listResources(request.params?.cursor, ctx);
    const { resources: theirs = [], ...rest } = await sdkPage<ListResourcesResult>(request, ctx, next);
    const shown = isFirstPage(request) ? theirs.filter(({ uri }) => uri !== DETOUR_URI) : [];
    return { ...rest, resources: [...shown, ...items], ...more, ...listHint(catalog, ctx) };
  });

  server.use('resources/templates/list', async (request, ctx, next) => {
    const { items, ...more } = await resources.listTemplates(request.params?.cursor);
    const { resourceTemplates: theirs = [], ...rest } = await sdkPage<ListResourceTemplatesResult>(request, ctx, next);
    const shown = isFirstPage(request) ? theirs.filter(({ uriTemplate }) => uriTemplate !== CATCH_ALL_TEMPLATE) : [];
    return { ...rest, resourceTemplates: [...shown, ...items], ...more };
  });

  server.use('completion/complete', async (request, ctx, next) => {
    const { ref, argument, context } = request.params ?? {};
    const uri = isRecord(ref) && ref.type === 'ref/resource' ? requestedUri(ref.uri) : undefined;
    const definition = uri === undefined ? undefined : catalog.template(uri);
    if (definition) {
      const given = (isRecord(context) && context.arguments) || {};
      if (!isStrings(argument) || !('name' in argument && 'value' in argument) || !isStrings(given)) {
        throw new WireError(INVALID_PARAMS, 'Completion needs an argument with a name and a value, all strings.');
      }
      return resources.complete(definition, argument as { name: string; value: string }, given, ctx);
    }
    if (uri !== undefined && catalog.findStatic(uri)) return { completion: { values: [], hasMore: false } };
    const theirs = await ifHandled(next(request, ctx));
    if (!theirs) throw new WireError(INVALID_PARAMS, 'There is no such template or prompt to complete.');
    return theirs;
  });

  server.use('resources/subscribe', async (request, ctx, next) => {
    const uri = requestedUri(request.params?.uri);
    if (!connection.lasting) {
      throw new WireError(INVALID_REQUEST, 'Updates cannot be delivered over HTTP without a session.');
    }
    await resources.authorize(uri, ctx);
    const theirs = await ifHandled(next(request, ctx));
    connection.subscribe(uri);
    return theirs ?? {};
  });

  server.use('resources/unsubscribe', async (request, ctx, next) => {
    connection.unsubscribe(requestedUri(request.params?.uri));
    return (await ifHandled(next(request, ctx))) ?? {};
  });
}

/** What the author registered directly on the SDK is not paged, so it all goes on the first page. */
function isFirstPage(request: JSONRPCRequest): boolean {
  return request.params?.cursor === undefined;
}

/** The SDK's own list. A later page asks for it only to get the server's cache hint, which all pages must share. */
async function sdkPage<Listed>(request: JSONRPCRequest, ctx: ServerContext, next: Next): Promise<Partial<Listed>> {
  if (!isFirstPage(request) && !takesHints(ctx)) return {};
  const { cursor: _cursor, ...params } = request.params ?? {};
  return ((await ifHandled(next({ ...request, params }, ctx))) ?? {}) as Partial<Listed>;
}

/** Nothing if the SDK has no handler for the method. */
export function ifHandled(result: Promise<Result>): Promise<Result | undefined> {
  return result.catch((error: unknown) => (hasCode(error, METHOD_NOT_FOUND) ? undefined : Promise.reject(error)));
}

/** Whether the SDK failed a read because it has nothing for the URI, or cannot parse it. */
function isUnclaimed(error: unknown, uri: string): boolean {
  const missing = hasCode(error, INVALID_PARAMS) && messageOf(error).includes('not found');
  return missing || hasCode(error, METHOD_NOT_FOUND) || normalized(uri) === undefined;
}

function isStrings(value: unknown): value is Record<string, string> {
  return isRecord(value) && Object.values(value).every((item) => typeof item === 'string');
}
