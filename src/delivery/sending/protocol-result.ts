import {
  type CallToolResult,
  type ContentBlock,
  isInputRequiredResult,
  isSpecType,
} from '@modelcontextprotocol/server';
import type { Fields } from '../../base/intake.ts';
import { clip } from '../../base/text.ts';
import { withoutFormSecrets } from '../../kinds/form/server/withhold.ts';
import { DETAILS_BUDGET } from '../../protocol/budgets.ts';
import { ERROR_LEAD } from '../../protocol/view-protocol.ts';

const PROTOCOL_RESULT_KEYS = ['content', 'structuredContent', 'isError', 'resultType', 'task'];

/**
 * What a tool returned, if that is already a protocol result. Skills use the protocol's key names for their own facts,
 * so beside `success` the values decide.
 */
export function asProtocolResult(returned: Fields): CallToolResult | undefined {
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
  return !result.isError && (result.resultType ?? 'complete') === 'complete' && !result.task;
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
