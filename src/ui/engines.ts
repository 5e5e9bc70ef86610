import { fromBase85 } from '../base/base85.ts';

const loaded = new Map<string, Promise<unknown>>();

/**
 * The exports of `src/kinds/<kind>/view/engines/<name>.ts`. Engines ride in the page as inert gzip, and cost nothing until
 * first use. Import their types only.
 */
export function loadEngine<Exports>(name: string): Promise<Exports> {
  const engine = loaded.get(name) ?? inflate(name);
  loaded.set(name, engine);
  return engine as Promise<Exports>;
}

async function inflate(name: string): Promise<unknown> {
  const bytes = fromBase85(document.getElementById(`engine-${name}`)?.textContent ?? '') as BodyInit;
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
