// A view marks the calls by which it refreshes itself, so that their results replace one another in the store.
import type { ServerContext } from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../base/intake.ts';
import { REFRESH_ARGUMENT, REFRESH_META_KEY, type RefreshMark } from '../protocol/live.ts';
import type { Middleware } from './middleware.ts';

const sent = new WeakMap<AbortSignal, { mark: unknown; others: Fields }>();

/** Takes the mark out of a call's arguments, before any schema or tool sees them. */
export const withoutMarkArgument: Middleware = (request, ctx, next) => {
  const given = request.params?.arguments;
  if (!isRecord(given)) return next(request, ctx);
  const { [REFRESH_ARGUMENT]: mark, ...others } = given;
  sent.set(ctx.mcpReq.signal, { mark, others });
  return next(mark === undefined ? request : { ...request, params: { ...request.params, arguments: others } }, ctx);
};

/** A call's arguments as the client sent them, less the mark, before any schema changed them. */
export function sentArgumentsOf({ mcpReq }: ServerContext): Fields | undefined {
  return sent.get(mcpReq.signal)?.others;
}

/** Nothing unless a view made the call to refresh itself. A mark only decides where the caller's own result is held. */
export function refreshMarkOf({ mcpReq }: ServerContext): RefreshMark | undefined {
  const mark = mcpReq._meta?.[REFRESH_META_KEY] ?? sent.get(mcpReq.signal)?.mark;
  return isRecord(mark) && typeof mark.view === 'string'
    ? { view: mark.view, mayStayLocal: mark.mayStayLocal === true }
    : undefined;
}
