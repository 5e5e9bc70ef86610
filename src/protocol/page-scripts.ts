// Scripts that the page runs only when a part needs them: engines, and those of an author's kinds. Each has an inert
// element in the page. The element holds the script, or else only its hash, by which the page fetches it from the server.
// So the page alone decides what may run, and no result can bring a script.

export interface PageScript {
  /** The id of its element. */
  id: string;
  /** The kind of content that needs it. */
  kind: string;
  /** The script in a form that has no `<`, which could end its element. */
  text: string;
  hash: string;
}

const POINTER = /<script type="text\/plain" id="([\w-]+)" data-kind="([\w-]+)" data-hash="(\w+)"><\/script>/g;

export function engineId(name: string): string {
  return `engine-${name}`;
}

export function ownScriptId(kind: string): string {
  return `kind-${kind}`;
}

export function elementWith({ id, text }: Pick<PageScript, 'id' | 'text'>): string {
  return `<script type="text/plain" id="${id}">${text}</script>`;
}

/** The element of a script that stays on the server. */
export function pointerTo({ id, kind, hash }: PageScript): string {
  return `<script type="text/plain" id="${id}" data-kind="${kind}" data-hash="${hash}"></script>`;
}

/** The page with the scripts of some kinds put into it, for a copy that cannot reach the server. */
export async function withScriptsOf(
  html: string,
  isUsed: (kind: string) => boolean,
  fetchText: (hash: string) => Promise<string>,
): Promise<string> {
  let page = html;
  for (const [pointer, id = '', kind = '', hash = ''] of html.matchAll(POINTER)) {
    if (!isUsed(kind)) continue;
    const element = elementWith({ id, text: await fetchText(hash) });
    page = page.replace(pointer, () => element);
  }
  return page;
}
