// Gives a server of SDK v1 the `use` and the request context of v2.
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { ErrorCode, McpError, type ServerNotification, type ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import {
  isInputRequiredResult,
  type JSONRPCRequest,
  type Result,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Middleware, TakesMiddleware } from '../server/middleware.ts';

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;
type Handler = (request: JSONRPCRequest, extra: Extra) => Promise<Result>;

export function withMiddleware(peer: object): TakesMiddleware {
  // v1 has no public way to wrap a handler, least of all one that the author sets later.
  const handlers: Map<string, Handler> | undefined = Reflect.get(peer, '_requestHandlers');
  if (!(handlers instanceof Map)) throw new Error('This version of @modelcontextprotocol/sdk is not supported.');
  const layers = new Map<string, Middleware>();
  const inner = handlers.get.bind(handlers);
  handlers.get = (method) => {
    const layer = layers.get(method);
    if (!layer) return inner(method);
    return async (request, extra) => {
      const next = async (passed: JSONRPCRequest): Promise<Result> => {
        const handler = inner(method);
        if (!handler) throw new McpError(ErrorCode.MethodNotFound, 'Method not found');
        return handler(passed, extra);
      };
      return refuseInputRequired(await layer(request, toContext(method, extra), next));
    };
  };
  return { use: (method, middleware) => layers.set(method, middleware) };
}

/** v1 would send an input-required result as it is, and its clients would not know it. */
export function refuseInputRequired(result: Result): Result {
  if (!isInputRequiredResult(result)) return result;
  throw new Error('The handler returned inputRequired(…), which needs @modelcontextprotocol/server 2, not SDK v1.');
}

function toContext(method: string, extra: Extra): ServerContext {
  const { sessionId, requestId, signal, _meta, sendNotification, sendRequest, authInfo, requestInfo } = extra;
  const mcpReq = { id: requestId, method, signal, _meta, notify: sendNotification, send: sendRequest };
  return { sessionId, mcpReq, ...((requestInfo ?? authInfo) && { http: { authInfo } }) } as unknown as ServerContext;
}
