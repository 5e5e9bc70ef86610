import type { CallToolResult } from '@modelcontextprotocol/server';
import { describe, isRecord, jsonForm } from '../../base/intake.ts';
import { messageOf } from '../../base/text.ts';
import type { Registry } from '../../content/kind.ts';
import { parsedContents } from '../../content/parse.ts';
import { DETAILS_BUDGET } from '../../protocol/budgets.ts';
import { heldHandle } from '../../protocol/result-text.ts';
import { hasCode, URL_ELICITATION_REQUIRED } from '../../resources/errors.ts';
import { readSkill, type Skill, withoutContent } from '../../skills/read-skill.ts';
import { resultBehind } from '../../skills/skill.ts';
import { asProtocolResult } from './protocol-result.ts';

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
