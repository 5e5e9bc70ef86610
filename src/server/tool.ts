import type {
  CallToolResult,
  InputRequiredResult,
  ServerContext,
  StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import type { ToolConfig, ToolSchema } from './tool-types.ts';

/** A tool in the form that either SDK can serve. */
export interface Tool {
  name: string;
  /** Replaced, and never changed in place, when the page's URI changes. That is how attached servers notice. */
  config: ToolConfig<ToolSchema | undefined>;
  call(args: unknown, ctx: ServerContext, serving: Serving): Promise<CallToolResult | InputRequiredResult>;
}

/** What only the SDK that serves a call knows. */
export interface Serving {
  /** The client's, where the connection knows them. */
  capabilities: object | undefined;
  /** As one schema, even if it was given key by key. The tool checks its own result against it. */
  outputSchema: StandardSchemaWithJSON | undefined;
}

export const READ_ONLY = {
  readOnlyHint: true,
  destructiveHint: false,
  openWorldHint: false,
} as const;
