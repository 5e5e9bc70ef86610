const loaded = new Map<string, Promise<unknown>>();

/**
 * The exports of `src/kinds/<kind>/engines/<name>.ts`. Engines ride in the page as inert gzip, and cost nothing until
 * first use. Import their types only.
 */
export function loadEngine<Exports>(name: string): Promise<Exports> {
  const engine = loaded.get(name) ?? inflate(name);
  loaded.set(name, engine);
  return engine as Promise<Exports>;
}

async function inflate(name: string): Promise<unknown> {
  const packed = base64Bytes(document.getElementById(`engine-${name}`)?.textContent ?? '');
  const script = document.createElement('script');
  // An inline script is the one way to run code under the default CSP: eval and blob: are banned.
  script.textContent = await new Response(
    new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip')),
  ).text();
  document.head.append(script);
  script.remove();
  return Reflect.get(window, `vitrine_${name}`);
}

export function base64Bytes(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
