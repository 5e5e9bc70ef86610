// Wraps an author's callback as a tool that names the viewer and may return rich content.
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ServerContext,
  type ToolAnnotations,
} from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../base/intake.ts';
import type { JsonObject } from '../base/json.ts';
import {
  ARRAY,
  BOOLEAN,
  checkOptions,
  FUNCTION,
  OBJECT,
  type OptionType,
  type OptionTypes,
  STRING,
} from '../base/options.ts';
import type { Delivery } from '../delivery/sending/rich-result.ts';
import { toWireResult } from '../delivery/sending/wire.ts';
import type { Updates } from '../delivery/viewing/updates.ts';
import { APPS_EXTENSION, drawnBy } from '../protocol/apps.ts';
import { REFRESH_ARGUMENT, REFRESH_META_KEY, type RefreshMark } from '../protocol/live.ts';
import { SCENE_META_KEY } from '../protocol/view-protocol.ts';
import { checkIcons } from '../resources/builders.ts';
import type { Middleware } from './middleware.ts';
import type { Page } from './page.ts';
import type { Tool } from './tool.ts';

export type ToolDelivery = Pick<Delivery, 'held' | 'sql' | 'renderChart' | 'report'> & { updates: Updates; page: Page };

/** ArkType's schemas are functions. */
const SCHEMA: OptionType = { expected: 'a schema', accepts: (value) => isRecord(value) || FUNCTION.accepts(value) };
const CONFIG: OptionTypes<Tool['config']> = {
  title: STRING,
  description: STRING,
  inputSchema: SCHEMA,
  outputSchema: SCHEMA,
  annotations: OBJECT,
  icons: ARRAY,
  scopeChallenge: FUNCTION,
  _meta: OBJECT,
  view: FUNCTION,
};
const ANNOTATIONS: OptionTypes<ToolAnnotations> = {
  title: STRING,
  readOnlyHint: BOOLEAN,
  destructiveHint: BOOLEAN,
  idempotentHint: BOOLEAN,
  openWorldHint: BOOLEAN,
};

/** The config is the SDK's and may grow, so a key that is like none of today's is passed on. */
export function checkToolConfig(name: string, config: Tool['config']): void {
  checkOptions(`config of the tool ${name}`, config, CONFIG, { open: true });
  checkOptions(`annotations of the tool ${name}`, config.annotations, ANNOTATIONS, { open: true });
  checkIcons(`the tool ${name}`, config.icons);
}

/** A tool that draws: it names the viewer, and what it returns is sent as docs/reference/results.md says. */
export function richTool(
  name: string,
  { view, ...config }: Tool['config'],
  handler: (...args: never[]) => unknown,
  delivery: ToolDelivery,
): Tool {
  const { resourceUri = config._meta?.['ui/resourceUri'] ?? delivery.page.uri } = Object(config._meta?.ui);
  const run = handler as (...args: unknown[]) => unknown;
  return {
    name,
    config: drawnBy(resourceUri, config),
    call: async (args, ctx, { capabilities, outputSchema }) =>
      toWireResult(() => (config.inputSchema ? run(args, ctx) : run(ctx)), view, {
        ...delivery,
        ctx,
        outputSchema,
        // Arguments may be secret, so they are kept only for a scope that may depend on them.
        call: { tool: name, arguments: config.scopeChallenge && (sentArgumentsOf(ctx) as JsonObject) },
        before: delivery.updates.now(),
        mark: refreshMarkOf(ctx),
        drawsViews: drawsViews(ctx, capabilities),
      }).then((result) => withToolName(result, name)),
  };
}

/** Names the tool in its result's scene. The view compares that with the host's name for it, to see a gateway's prefix. */
export function withToolName(result: CallToolResult, tool: string): CallToolResult {
  const scene = result._meta?.[SCENE_META_KEY];
  return isRecord(scene) ? { ...result, _meta: { ...result._meta, [SCENE_META_KEY]: { ...scene, tool } } } : result;
}

/** From 2026-07-28 each request says what the client can do. Before that only a lasting connection knows. */
export function drawsViews({ mcpReq }: ServerContext, known: object | undefined): boolean {
  const capabilities: unknown = Reflect.get(mcpReq.envelope ?? {}, CLIENT_CAPABILITIES_META_KEY) ?? known;
  return isRecord(capabilities) && isRecord(capabilities.extensions) && APPS_EXTENSION in capabilities.extensions;
}

// A view marks the calls by which it refreshes itself, so that their results replace one another in the store.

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
function sentArgumentsOf({ mcpReq }: ServerContext): Fields | undefined {
  return sent.get(mcpReq.signal)?.others;
}

/** Nothing unless a view made the call to refresh itself. A mark only decides where the caller's own result is held. */
export function refreshMarkOf({ mcpReq }: ServerContext): RefreshMark | undefined {
  const mark = mcpReq._meta?.[REFRESH_META_KEY] ?? sent.get(mcpReq.signal)?.mark;
  return isRecord(mark) && typeof mark.view === 'string'
    ? { view: mark.view, mayStayLocal: mark.mayStayLocal === true }
    : undefined;
}
