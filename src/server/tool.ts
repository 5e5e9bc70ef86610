// The types of a tool: as an author registers it, and as either SDK serves it.
import type {
  CallToolResult,
  Icon,
  InputRequiredResult,
  ScopeChallengeHandler,
  ServerContext,
  StandardSchemaWithJSON,
  ToolAnnotations,
} from '@modelcontextprotocol/server';
import type { RichContent } from '../rich-content/rich-content.ts';
import type { SkillResult } from '../skills/skill.ts';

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

/** A Standard Schema, or the SDK's shorthand of a Zod schema for each key. */
export type ToolSchema = StandardSchemaWithJSON | Record<string, StandardSchemaWithJSON>;

/** The SDK's own tool configuration, and `view`. */
export interface ToolConfig<Input extends ToolSchema | undefined = undefined, Output extends ToolSchema = ToolSchema> {
  title?: string;
  description?: string;
  inputSchema?: Input;
  /** With one, what it gives back for a skill result's context (without `__rich__`) is sent as `structuredContent`. */
  outputSchema?: Output;
  annotations?: ToolAnnotations;
  icons?: Icon[];
  scopeChallenge?: ScopeChallengeHandler;
  _meta?: Record<string, unknown>;
  /**
   * Draws a successful result that has no rich content of its own. The result goes out as before, with one last text
   * block for the handle. If this throws or gives nothing, there is no view.
   */
  view?(
    result: CallToolResult & { structuredContent: Whole<Output> },
  ): RichContent | undefined | Promise<RichContent | undefined>;
}

/** As a script prints it: only `success` is needed. */
type PrintedSkill = Partial<Omit<SkillResult, 'context'>> & { success: boolean; context?: object | null };

/** A skill may have keys of its own. An interface has no index signature, so it is listed without them too. */
export type ToolOutput =
  RichContent | PrintedSkill | (PrintedSkill & Record<string, unknown>) | CallToolResult | InputRequiredResult;

type Parsed<Schema> = Schema extends StandardSchemaWithJSON ? StandardSchemaWithJSON.InferOutput<Schema> : never;

type ShapeArguments<Shape> = {
  [Key in keyof Shape as undefined extends Parsed<Shape[Key]> ? never : Key]: Parsed<Shape[Key]>;
} & { [Key in keyof Shape as undefined extends Parsed<Shape[Key]> ? Key : never]?: Parsed<Shape[Key]> };

type Whole<Schema> = Schema extends StandardSchemaWithJSON ? Parsed<Schema> : ShapeArguments<Schema>;

/** As in the SDK, the arguments come first only if the tool has an `inputSchema`. */
export type ToolHandler<Input extends ToolSchema | undefined = undefined> = [Input] extends [undefined]
  ? (ctx: ServerContext) => ToolOutput | Promise<ToolOutput>
  : (args: Whole<Input>, ctx: ServerContext) => ToolOutput | Promise<ToolOutput>;
