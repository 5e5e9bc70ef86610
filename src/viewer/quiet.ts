// The proxy's page is named by every tool of a server, and most of their results have nothing to draw.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { clip } from '../base/text.ts';
import type * as Engine from '../kinds/table/view/engines/table.ts';
import { HEADLINE_LENGTH } from '../protocol/budgets.ts';
import { heldHandle, textOf } from '../protocol/result-text.ts';
import { SCENE_META_KEY, type Scene } from '../protocol/view-protocol.ts';
import { loadEngine } from '../ui/engines.ts';
import { PAGE_VERSION } from './ask.ts';

/**
 * A held result, or a small one that is a table. The proxy adds nothing to a small result, so the page reads it by
 * itself, by the `locale` that the proxy was given.
 */
export async function worthDrawing(
  result: CallToolResult,
  locale: string | undefined,
): Promise<CallToolResult | undefined> {
  if (heldHandle(textOf(result)) || result._meta?.[SCENE_META_KEY]) return result;
  if (result.isError) return undefined;
  const { viewsOfResult } = await loadEngine<typeof Engine>('table');
  const { timeZone = 'UTC' } = new Intl.DateTimeFormat().resolvedOptions();
  const { content = [], structuredContent: structured } = result;
  const texts = content.flatMap((block) => (block.type === 'text' ? block.text : []));
  const files = content.flatMap((block) =>
    block.type === 'resource' && 'text' in block.resource ? block.resource : [],
  );
  const { views, words } = await viewsOfResult({ texts, files, structured }, { timeZone }, locale);
  const parts = views.map((view, index) => ({ kind: 'table', path: String(index), view }));
  const root = parts.length > 1 ? { kind: 'dashboard', path: '', view: { parts, columns: 1 } } : parts[0];
  const scene: Scene | undefined = root && { version: PAGE_VERSION, root, message: clip(words, HEADLINE_LENGTH) };
  return scene && { ...result, _meta: { [SCENE_META_KEY]: scene } };
}
