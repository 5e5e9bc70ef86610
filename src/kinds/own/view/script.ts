// Loads the script of an author's kind, and finds out which script an uncaught error came from.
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

// What a script throws from a listener, a timer or a promise reaches only the window.

interface Suspect {
  label: string;
  blame(error: unknown): void;
}

/** The last is the one that ran, or was touched, last. */
const suspects = new Set<Suspect>();

/** Gives `blame` the uncaught errors of the script named `label`, until the signal is aborted. */
export function watchErrors(label: string, element: Element, signal: AbortSignal, blame: Suspect['blame']): void {
  const suspect = { label, blame };
  const touch = (): void => {
    suspects.delete(suspect);
    suspects.add(suspect);
  };
  touch();
  for (const type of ['pointerdown', 'keydown']) element.addEventListener(type, touch, { capture: true, signal });
  signal.addEventListener('abort', () => suspects.delete(suspect));
  addEventListener('error', onError);
  addEventListener('unhandledrejection', onRejection);
}

/** In a sandboxed frame WebKit gives only "Script error.". Other events with no error are remarks of the browser's own. */
function onError({ error, filename, message }: ErrorEvent): void {
  if (error != null) assign(error, filename);
  else if (message.startsWith('Script error')) assign('This browser tells only its console why.', '');
}

function onRejection({ reason }: PromiseRejectionEvent): void {
  assign(reason, '');
}

/** Not every browser names the script, and a thrown string has no stack. */
function assign(error: unknown, filename: string): void {
  const label = /kind-script-\d+\.js/.exec(`${filename} ${Object(error).stack}`)?.[0];
  [...suspects].findLast((each) => !label || each.label === label)?.blame(error);
}

let labels = 0;

export function newLabel(): string {
  return `kind-script-${++labels}.js`;
}
