import { type CallToolResult, isInputRequiredResult, isSpecType } from '@modelcontextprotocol/server';
import type { Fields } from '../kinds/intake.ts';

const PROTOCOL_RESULT_KEYS = ['content', 'structuredContent', 'isError', 'resultType', 'task'];

/**
 * What a tool returned, if that is already a protocol result. Skills use the protocol's key names for their own facts,
 * so beside `success` the values decide.
 */
export function asProtocolResult(returned: Fields): CallToolResult | undefined {
  const result = returned as CallToolResult;
  if (typeof returned.success !== 'boolean') {
    return PROTOCOL_RESULT_KEYS.some((key) => key in returned) ? result : undefined;
  }
  if (isInputRequiredResult(returned)) return result;
  const { content = [], structuredContent } = returned;
  if (!Array.isArray(content) || (content.length === 0 && structuredContent == null)) return undefined;
  if (!content.every((block) => isSpecType.ContentBlock(block))) return undefined;
  return returned.success ? result : { ...result, isError: result.isError ?? true };
}
