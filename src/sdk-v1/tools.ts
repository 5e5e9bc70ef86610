// v1's own registerTool takes Zod alone, so our tools are served beside it.
import {
  type AnyObjectSchema,
  objectFromShape,
  type ZodRawShapeCompat,
} from '@modelcontextprotocol/sdk/server/zod-compat.js';
import { toJsonSchemaCompat } from '@modelcontextprotocol/sdk/server/zod-json-schema-compat.js';
import type {
  CallToolResult,
  JSONRPCRequest,
  ListToolsResult,
  ServerContext,
  StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import { messageOf } from '../base/text.ts';
import { checkSchema } from '../delivery/sending/structured.ts';
import { textResult } from '../protocol/result-text.ts';
import { hasCode, INVALID_PARAMS, URL_ELICITATION_REQUIRED, WireError } from '../resources/errors.ts';
import { ifHandled, type Middleware, type TakesMiddleware } from '../server/middleware.ts';
import { withoutMarkArgument } from '../server/rich-tool.ts';
import type { Tool, ToolSchema } from '../server/tool.ts';
import { refuseInputRequired } from './use.ts';

export function useTools(
  server: TakesMiddleware,
  tools: ReadonlyMap<string, Tool>,
  capabilities: () => object | undefined,
): void {
  server.use('tools/list', async (request, ctx, next) => {
    const theirs = (await ifHandled(next(request, ctx))) as ListToolsResult | undefined;
    const taken = theirs?.tools.find(({ name }) => tools.has(name));
    if (taken) throw new Error(`The tool ${taken.name} is registered both on the server and on the Vitrine.`);
    return { ...theirs, tools: [...[...tools.values()].map(describe), ...(theirs?.tools ?? [])] };
  });

  const serve: Middleware = async (request, ctx, next) => {
    const name = String(request.params?.name);
    const tool = tools.get(name);
    if (!tool)
      return (
        (await ifHandled(next(request, ctx))) ?? Promise.reject(new WireError(INVALID_PARAMS, `Tool ${name} not found`))
      );
    try {
      return await call(tool, request, ctx, capabilities());
    } catch (error) {
      if (hasCode(error, URL_ELICITATION_REQUIRED)) throw error;
      return { ...textResult(messageOf(error)), isError: true };
    }
  };
  server.use('tools/call', (request, ctx, next) =>
    withoutMarkArgument(request, ctx, async (plain) => serve(plain, ctx, next)),
  );
}

async function call(
  tool: Tool,
  request: JSONRPCRequest,
  ctx: ServerContext,
  capabilities: object | undefined,
): Promise<CallToolResult> {
  const { inputSchema, outputSchema, scopeChallenge } = tool.config;
  const challenge = await scopeChallenge?.({ request, authInfo: ctx.http?.authInfo });
  if (challenge)
    throw new Error(challenge.errorDescription ?? `This tool needs the scope ${challenge.scopes.join(' ')}.`);
  const given = request.params?.arguments ?? {};
  const args =
    inputSchema && (await checkSchema(asOneSchema(inputSchema), given, `Invalid arguments for tool ${tool.name}`));
  const result = await tool.call(args, ctx, { capabilities, outputSchema: outputSchema && asOneSchema(outputSchema) });
  const { content = [], ...rest } = refuseInputRequired(result) as Partial<CallToolResult>;
  return { ...rest, content };
}

function describe({ name, config: { inputSchema, outputSchema, scopeChallenge: _challenge, ...rest } }: Tool): object {
  return {
    name,
    ...rest,
    inputSchema: inputSchema ? toJsonSchema(inputSchema, 'input') : { type: 'object', properties: {} },
    ...(outputSchema && { outputSchema: toJsonSchema(outputSchema, 'output') }),
  };
}

/** Zod 3, which many v1 servers use, validates as a Standard Schema but cannot describe itself. */
function toJsonSchema(given: ToolSchema, side: 'input' | 'output'): object {
  const schema = asOneSchema(given);
  const described =
    schema['~standard'].jsonSchema?.[side]({ target: 'draft-07' }) ??
    toJsonSchemaCompat(schema as unknown as AnyObjectSchema, { pipeStrategy: side });
  return { type: 'object', ...described };
}

function asOneSchema(schema: ToolSchema): StandardSchemaWithJSON {
  if ('~standard' in schema) return schema as StandardSchemaWithJSON;
  return objectFromShape(schema as unknown as ZodRawShapeCompat) as unknown as StandardSchemaWithJSON;
}
