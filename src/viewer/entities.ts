// Stands in the page for `entities/decode`, whose tables the browser already has. scripts/build-viewer.ts puts it there.

const decoded = new Map<string, string>();

export function decodeHTML(text: string): string {
  return text.replace(/&#?\w+;?/g, (entity) => {
    const known =
      decoded.get(entity) ?? new DOMParser().parseFromString(`<body>${entity}`, 'text/html').body.textContent;
    decoded.set(entity, known);
    return known;
  });
}

// htmlparser2 imports these, and uses them only if it is asked to decode entities itself.
export class EntityDecoder {}
export const DecodingMode = {};
export const htmlDecodeTree = undefined;
export const xmlDecodeTree = undefined;
