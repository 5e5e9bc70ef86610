// Runs an author's tool, and tells a result that is already in the protocol's form from a skill's.
import {
  type CallToolResult,
  type ContentBlock,
  isInputRequiredResult,
  isSpecType,
} from '@modelcontextprotocol/server';
import { describe, type Fields, isRecord, jsonForm } from '../../base/intake.ts';
import { clip, messageOf } from '../../base/text.ts';
import type { Registry } from '../../content/kind.ts';
import { parsedContents } from '../../content/parse.ts';
import { withoutFormSecrets } from '../../kinds/form/server/withhold.ts';
import { DETAILS_BUDGET } from '../../protocol/budgets.ts';
import { heldHandle } from '../../protocol/result-text.ts';
import { ERROR_LEAD } from '../../protocol/view-protocol.ts';
import { hasCode, URL_ELICITATION_REQUIRED } from '../../resources/errors.ts';
import { readSkill, type Skill, withoutContent } from '../../skills/read-skill.ts';
import { resultBehind } from '../../skills/skill.ts';

/** Runs an author's tool, and reads what it gives as one of the two sorts of result. */
export async function runTool(
  run: () => unknown,
  kinds: Registry,
): Promise<{ skill: Skill } | { passed: CallToolResult }> {
  let given: unknown;
  try {
    given = await run();
  } catch (error) {
    return { skill: skillBehind(error, kinds) };
  }
  const returned = parsedContents.has(given as object) ? { success: true, __rich__: given } : jsonForm(given);
  const passed = isRecord(returned) && asProtocolResult(returned);
  if (passed) return { passed };
  if (isRecord(returned) && 'success' in returned) return { skill: readSkill(returned, kinds) };
  throw new TypeError(
    `The tool returned ${describe(returned)}, which is not a RichContent, a skill result or a CallToolResult.`,
  );
}

/**
 * An error goes on to the SDK, unless it hides an outcome, reads as a held result, or is too long, as one that holds a
 * script's stderr may be.
 */
function skillBehind(error: unknown, kinds: Registry): Skill {
  const unfinished = resultBehind(error);
  if (unfinished) return withoutContent(readSkill({ ...unfinished }, kinds), error);
  const text = messageOf(error);
  const canPass = text.length <= DETAILS_BUDGET && !heldHandle(text);
  if (canPass || hasCode(error, URL_ELICITATION_REQUIRED)) throw error;
  return readSkill({ success: false, error: text }, kinds);
}

const PROTOCOL_RESULT_KEYS = ['content', 'structuredContent', 'isError', 'resultType', 'task'];

/**
 * What a tool returned, if that is already a protocol result. Skills use the protocol's key names for their own facts,
 * so beside `success` the values decide.
 */
function asProtocolResult(returned: Fields): CallToolResult | undefined {
  const result = returned as CallToolResult;
  if (returned.success === undefined) {
    return PROTOCOL_RESULT_KEYS.some((key) => key in returned) ? result : undefined;
  }
  if (isInputRequiredResult(returned)) return result;
  const { content = [], structuredContent } = returned;
  if (!Array.isArray(content) || (content.length === 0 && structuredContent == null)) return undefined;
  if (!content.every((block) => isSpecType.ContentBlock(block))) return undefined;
  // Its context goes out as it is, and may have a form's dict in it.
  return withSkillWords(withoutFormSecrets(result), returned);
}

/** Neither an error, nor a request for input, nor a task that is still to run. */
export function isSuccess(result: Fields): boolean {
  return !result.isError && isComplete(result);
}

export function isComplete(result: Fields): boolean {
  return (result.resultType ?? 'complete') === 'complete' && !result.task;
}

/** Clients ignore `success`, `message` and `error`, so those become `isError` and a last block of text. */
function withSkillWords(result: CallToolResult, { success, message, error }: Fields): CallToolResult {
  const given: ContentBlock[] = result.content?.length
    ? result.content
    : [{ type: 'text', text: JSON.stringify(result.structuredContent) }];
  const untold = (words: unknown): words is string =>
    typeof words === 'string' &&
    words !== '' &&
    !given.some((block) => block.type === 'text' && block.text.includes(words));
  const lines = [untold(message) && message, untold(error) && ERROR_LEAD + error].filter((line) => line !== false);
  const text = lines.map((line) => clip(line, DETAILS_BUDGET / 2)).join('\n');
  return {
    ...result,
    ...(text && { content: [...given, { type: 'text', text }] }),
    ...(success === false && { isError: true }),
  };
}
