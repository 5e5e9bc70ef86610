import { messageOf } from '../../../base/text.ts';
import { ownScriptId } from '../../../protocol/page-scripts.ts';
import { runInline, scriptText } from '../../../ui/engines.ts';
import type { KindScript } from '../types.ts';

/** The script of an author's kind, which only the page can name. Its errors have `label` for a file name. */
export async function loadScript(name: string, label: string): Promise<KindScript<unknown>> {
  const text = await scriptText(ownScriptId(name)).catch((error: unknown) => {
    throw new Error(`It is too large for the page, and could not be fetched. ${messageOf(error)}`);
  });
  if (!text) throw new Error('The page has no script for it. If the server has this kind, restart the host.');
  Reflect.deleteProperty(window, 'vitrine_kind');
  runInline(`'use strict';window.vitrine_kind=${JSON.parse(text)}\n//# sourceURL=${label}`);
  const script = Reflect.get(window, 'vitrine_kind');
  if (!script) throw new Error('This browser cannot read its script.');
  return script;
}
