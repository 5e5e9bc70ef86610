import type { ServerContext } from '@modelcontextprotocol/server';
import { isRecord } from '../base/intake.ts';
import { REFRESH_ARGUMENT, REFRESH_META_KEY, type RefreshMark } from '../protocol/live.ts';
import type { Middleware } from './middleware.ts';

const fromArguments = new WeakMap<AbortSignal, unknown>();

/** Takes the mark out of a call's arguments, before any schema or tool sees them. */
export const withoutMarkArgument: Middleware = (request, ctx, next) => {
  const given = request.params?.arguments;
  if (!isRecord(given) || !(REFRESH_ARGUMENT in given)) return next(request, ctx);
  const { [REFRESH_ARGUMENT]: mark, ...others } = given;
  fromArguments.set(ctx.mcpReq.signal, mark);
  return next({ ...request, params: { ...request.params, arguments: others } }, ctx);
};

/** Nothing unless a view made the call to refresh itself. A mark only decides where the caller's own result is held. */
export function refreshMarkOf({ mcpReq }: ServerContext): RefreshMark | undefined {
  const mark = mcpReq._meta?.[REFRESH_META_KEY] ?? fromArguments.get(mcpReq.signal);
  return isRecord(mark) && typeof mark.view === 'string'
    ? { view: mark.view, mayStayLocal: mark.mayStayLocal === true }
    : undefined;
}
