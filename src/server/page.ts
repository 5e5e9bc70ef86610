import { SCRIPTS_ID } from '../kinds/own/types.ts';
import { DISPLAY_MODES, PAGE_MIME } from '../protocol/apps.ts';
import { pageHash } from '../protocol/page-hash.generated.ts';
import type { Catalog } from '../resources/catalog.ts';
import { type Content, raw } from '../resources/contents.ts';
import type { ReadRequest, Registration } from '../resources/definition.ts';
import { CompiledTemplate } from '../template/uri-template.ts';

/** With these the page stays under 1 MiB, which is the most that some hosts take. */
const MAX_SCRIPT_BYTES = 128 * 1024;

export const PAGE_START = 'ui://vitrine/viewer-';

/** The same page, for tools that were not written for it: it takes no room unless it has something to draw. */
export const QUIET_PAGE_START = 'ui://vitrine/quiet-';

/** Hosts cache a page by its URI, so that names the locale by which the page reads small tables. */
export function quietPageUri(locale: string | undefined): string {
  return `${QUIET_PAGE_START}${pageHash}${locale ? `-${locale}` : ''}.html`;
}

/** The viewer, with the scripts of an author's kinds. Those are in no result, so no result can bring one. */
export class Page {
  /** Hosts cache the page by its URI, so the URI changes with the content. */
  uri: string;
  readonly #start: string;
  readonly #catalog: Catalog;
  readonly #onMoved: (from: string) => void;
  #scripts = '{}';
  #listed: Registration | undefined;

  constructor(catalog: Catalog, start: string, onMoved: (from: string) => void = () => {}) {
    [this.#catalog, this.#start, this.#onMoved] = [catalog, start, onMoved];
    this.uri = `${start}${pageHash}.html`;
  }

  /** Serves it, also at every earlier version's URI: some hosts keep asking for those. `locale` is for the quiet page. */
  serve(locale?: string): void {
    const isQuiet = this.#start === QUIET_PAGE_START;
    if (isQuiet) this.uri = quietPageUri(locale);
    const quietMain = locale ? `<main data-quiet data-locale="${locale}">` : '<main data-quiet>';
    // A host would draw a border even around nothing.
    const _meta = { ui: { prefersBorder: !isQuiet, availableDisplayModes: DISPLAY_MODES } };
    const read = async ({ uri }: ReadRequest): Promise<Content> => {
      const { html } = await import('./page.generated.ts');
      const scripts = `<script type="application/json" id="${SCRIPTS_ID}">${this.#scripts}</script>`;
      const main = isQuiet ? quietMain : `${this.#scripts === '{}' ? '' : scripts}<main>`;
      return raw({ uri, mimeType: PAGE_MIME, text: html.replace('<main>', () => main), _meta });
    };
    const description = { name: 'vitrine-viewer', description: 'Draws rich tool results', mimeType: PAGE_MIME, _meta };
    const template = new CompiledTemplate(`${this.#start}{hash}.html`);
    if (this.#listed) this.#listed.remove();
    else this.#catalog.addTemplate({ template, description, read, unlisted: true });
    this.#listed = this.#catalog.addStatic({ uri: this.uri, description, read });
  }

  addScript(name: string, source: string): void {
    // In an element, only `<` could end the text.
    const scripts = JSON.stringify({ ...JSON.parse(this.#scripts), [name]: source }).replaceAll('<', '\\u003c');
    const bytes = new TextEncoder().encode(scripts);
    if (bytes.length > MAX_SCRIPT_BYTES) throw new RangeError(`With ${name}, the kinds' scripts are over 128 KiB.`);
    const from = this.uri;
    [this.#scripts, this.uri] = [scripts, `${this.#start}${pageHash}-${checksumOf(bytes)}.html`];
    if (this.#listed) this.serve();
    this.#onMoved(from);
  }
}

/** FNV-1a, since the platform's hashes give no answer at once. */
function checksumOf(bytes: Uint8Array): string {
  return (bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5) >>> 0).toString(16);
}
