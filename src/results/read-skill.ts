import { describe, isRecord } from '../kinds/intake.ts';
import { jsonForm } from '../kinds/json-form.ts';
import type { JsonObject } from '../kinds/model.ts';
import { newIntake, type Parsed, parsedContents } from '../kinds/parse.ts';
import { takeRich } from './rich-slot.ts';

/** A skill result, checked and copied. */
export interface Skill {
  success: boolean;
  message?: string;
  prompt?: string;
  error?: string;
  /** Without `__rich__`. */
  context: JsonObject;
  rich?: Parsed;
}

const PROTOCOL_RESULT_KEYS = ['content', 'structuredContent', 'isError', 'resultType', 'task'];

/** What a tool returned, as a skill result; nothing if it is already a protocol result. */
export function readSkill(given: unknown): Skill | undefined {
  const rich = parsedContents.get(given as object);
  if (rich) return { success: true, context: {}, rich };
  const returned = jsonForm(given);
  if (isRecord(returned) && PROTOCOL_RESULT_KEYS.some((key) => key in returned)) return undefined;
  if (!isRecord(returned) || !('success' in returned)) {
    throw new TypeError(
      `The tool returned ${describe(returned)}, which is not a RichContent, a skill result or a CallToolResult.`,
    );
  }
  const intake = newIntake('skill result');
  const [inContext, context] = intake.at('context', () => intake.object(returned.context ?? {}, takeRich));
  return {
    success: intake.required(returned, 'success', intake.boolean),
    ...intake.optional(returned, 'message', intake.string),
    ...intake.optional(returned, 'prompt', intake.string),
    ...intake.optional(returned, 'error', (error) => errorText(error, intake.json)),
    context: intake.at('context', () => intake.jsonObject(context)),
    ...(inContext && { rich: inContext }),
  };
}

/** A failure is worth reporting in whatever shape it came. */
function errorText(error: unknown, toJson: (value: unknown) => unknown): string {
  if (error instanceof Error) return error.message;
  return typeof error === 'string' ? error : JSON.stringify(toJson(error));
}
