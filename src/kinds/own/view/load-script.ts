import { own } from '../../../base/json.ts';
import { lazy } from '../../../base/kept.ts';
import { runInline } from '../../../ui/engines.ts';
import { type KindScript, SCRIPTS_ID } from '../types.ts';

const sources = lazy(
  (): Record<string, string> => JSON.parse(document.getElementById(SCRIPTS_ID)?.textContent ?? '{}'),
);

/** The script of an author's kind, which only the page can have. Its errors have `label` for a file name. */
export function loadScript(name: string, label: string): KindScript<unknown> {
  const source = own(sources(), name);
  if (!source) throw new Error('The page has no script for it. If the server has this kind, restart the host.');
  Reflect.deleteProperty(window, 'vitrine_kind');
  runInline(`'use strict';window.vitrine_kind=${source}\n//# sourceURL=${label}`);
  const script = Reflect.get(window, 'vitrine_kind');
  if (!script) throw new Error('This browser cannot read its script.');
  return script;
}
