// Runs the scripts that wait in the page, or on the server, until a part needs them. See protocol/page-scripts.ts.
import { fromBase85 } from '../base/base85.ts';
import { engineId } from '../protocol/page-scripts.ts';

type FetchScript = (hash: string) => Promise<string>;

const engines = new Map<string, Promise<unknown>>();
const fetched = new Map<string, Promise<string>>();
let fetchScript: FetchScript;

/** The viewer says here how it reaches the server, before it draws any part. */
export function fetchScriptsBy(way: FetchScript): void {
  fetchScript = way;
}

/** The text of the script whose element has this id, or nothing if the page has no such element. */
export async function scriptText(id: string): Promise<string | undefined> {
  const element = document.getElementById(id);
  const hash = element?.dataset.hash;
  return hash ? once(fetched, hash, fetchScript) : element?.textContent;
}

/**
 * The exports of `src/kinds/<kind>/view/engines/<name>.ts`. An engine is packed, and costs nothing until its first use.
 * Import only its types.
 */
export function loadEngine<Exports>(name: string): Promise<Exports> {
  return once(engines, name, startEngine) as Promise<Exports>;
}

async function startEngine(name: string): Promise<unknown> {
  const bytes = fromBase85((await scriptText(engineId(name))) ?? '') as BodyInit;
  // A Blob would take the bytes to another process and back.
  const packed = new Response(bytes).body as ReadableStream<BufferSource>;
  runInline(await new Response(packed.pipeThrough(new DecompressionStream('gzip'))).text());
  return Reflect.get(window, `vitrine_${name}`);
}

/** An inline script is the one way to run code under the default CSP: eval and blob: are banned. */
export function runInline(source: string): void {
  const script = document.createElement('script');
  script.textContent = source;
  document.head.append(script);
  script.remove();
}

/** Parts that need the same thing share one attempt. One that fails is forgotten, so that the next need tries again. */
function once<Value>(
  attempts: Map<string, Promise<Value>>,
  key: string,
  attempt: (key: string) => Promise<Value>,
): Promise<Value> {
  const known = attempts.get(key);
  if (known) return known;
  const started = attempt(key);
  attempts.set(key, started);
  started.catch(() => attempts.delete(key));
  return started;
}
