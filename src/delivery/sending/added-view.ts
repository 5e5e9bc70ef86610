// The `view` option: a view beside a tool's own protocol result.
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';
import { isObject } from '../../base/json.ts';
import { messageOf } from '../../base/text.ts';
import { parseContent } from '../../content/parse.ts';
import { SCENE_META_KEY } from '../../protocol/view-protocol.ts';
import type { Delivery } from './delivery.ts';
import { footerText } from './model-text.ts';
import { isSuccess } from './protocol-result.ts';
import { factsOf, withScene } from './rich-result.ts';

export type AddView = (result: never) => unknown;

/** Whatever goes wrong is reported, and the result goes out without a view. */
export async function withAddedView(
  result: CallToolResult,
  view: AddView,
  delivery: Delivery,
): Promise<CallToolResult> {
  if (!isSuccess(result) || result._meta?.[SCENE_META_KEY]) return result;
  const { held, ctx, mark, report } = delivery;
  try {
    // A copy, so that a view that sorts its rows in place does not change what goes out.
    const drawn = await view({ content: [], ...JSON.parse(JSON.stringify(result)) } as never);
    if (drawn == null) return result;
    const rich = parseContent(held.kinds, drawn);
    const open = await held.make({ type: 'result', ...factsOf(rich, delivery) }, rich, ctx, mark);
    const handle = await held.hold(open, mark);
    const content = [...contentOf(result), { type: 'text', text: footerText(handle) } as const];
    return await withScene(handle ? { ...result, content } : result, held.askedBy(open, ctx), handle);
  } catch (cause) {
    report(new Error(`The tool's view was left out. ${messageOf(cause)}`, { cause }));
    return result;
  }
}

/**
 * Where a result has no text and its structured content is not an object, the SDK adds that as text. It would not once
 * our block is there, so it is added here.
 */
function contentOf({ content = [], structuredContent }: CallToolResult): ContentBlock[] {
  const isTold =
    structuredContent === undefined || isObject(structuredContent) || content.some(({ type }) => type === 'text');
  return isTold ? content : [...content, { type: 'text', text: JSON.stringify(structuredContent) }];
}
