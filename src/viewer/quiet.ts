// The proxy's page is named by every tool of a server, and most of their results have nothing to draw.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { isObject } from '../base/json.ts';
import { clip } from '../base/text.ts';
import { runNow } from '../base/work.ts';
import type { Shape } from '../data/reader/shape.ts';
import { documentOf, frameOf, indexText } from '../kinds/code/document/document.ts';
import type * as Engine from '../kinds/table/view/engines/table.ts';
import { HEADLINE_LENGTH } from '../protocol/budgets.ts';
import { HELD_TOO_KEY, heldHandle, isHeldToo, textOf } from '../protocol/result-text.ts';
import { SCENE_META_KEY, type Scene } from '../protocol/view-protocol.ts';
import { loadEngine } from '../ui/engines.ts';
import { PAGE_VERSION } from './ask.ts';

/**
 * A held result, or one that came whole and has a table, a log or a diff. The page reads that by itself, by the `locale`
 * that the proxy was given, so it is drawn even where the host forwards nothing.
 */
export async function worthDrawing(
  result: CallToolResult,
  locale: string | undefined,
): Promise<CallToolResult | undefined> {
  const text = textOf(result);
  const handle = heldHandle(text);
  if ((handle && !isHeldToo(text)) || result._meta?.[SCENE_META_KEY]) return result;

  const engine = await loadEngine<typeof Engine>('table');
  const content = (result.content ?? []).slice(0, handle ? -1 : undefined);
  const given = result.structuredContent;
  const { [HELD_TOO_KEY]: line, ...own } = isObject(given) ? given : {};
  const { parts: shapes, words } = runNow(engine.drawnIn(engine.smallResult(content, line ? own : given)));
  // The host shows an error's message, so only its log or diff is worth a view.
  if (result.isError && shapes.some(({ kind }) => kind !== 'code')) return undefined;
  // The proxy may have seen a table in what the host has dropped, and only the proxy makes views of JSON.
  const needsProxy = handle && !shapes.some(({ kind }) => kind === 'table');
  if (needsProxy || shapes.some(({ kind }) => kind === 'json')) return handle ? result : undefined;

  const { timeZone = 'UTC' } = new Intl.DateTimeFormat().resolvedOptions();
  const viewOf = async (shape: Shape): Promise<unknown> => {
    if (shape.kind === 'table') return engine.viewOfTable(shape, { timeZone }, locale);
    if (shape.kind !== 'code') return undefined;
    return { ...frameOf(shape, documentOf(shape, runNow(indexText(shape)))), isSmall: true, text: shape.text };
  };
  const views = await Promise.all(shapes.map(viewOf));
  const parts = shapes.map(({ kind }, index) => ({ kind, path: String(index), view: views[index] }));
  const [first, second] = parts;
  if (!first) return undefined;
  const root = second ? { kind: 'dashboard', path: '', view: { parts, columns: 1 } } : { ...first, path: '' };
  const scene: Scene = {
    version: PAGE_VERSION,
    ...(handle && { handle }),
    root,
    message: clip(words, HEADLINE_LENGTH),
  };
  return { ...result, _meta: { [SCENE_META_KEY]: scene } };
}
