/** `script(element) {…}` in an object is no expression. `async (element) => …` is one. */
const METHOD = /^(?!(async\s+)?function\b|async\s*\()(async\s+)?[^\s(=]+\s*\(/;

/** An expression that gives the same function in the page. Nothing if the function has no source, as a bound one. */
export function sourceOf(script: unknown): string | undefined {
  const text = typeof script === 'function' && String(script);
  if (!text || /^class\b|\[native code\]\s*\}$/.test(text)) return undefined;
  // To keep functions' names, tsx and esbuild wrap each in a call to a helper at the top of its file.
  const helpers = [...new Set(text.match(/\b__name\d*(?=\()/g))].map((name) => `${name} = (named) => named`);
  return `((${helpers.join()}) => ${METHOD.test(text) ? `Object.values({${text}})[0]` : `(${text})`})()`;
}
