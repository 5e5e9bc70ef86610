// Serves the viewer's page as a resource, and the scripts that the page fetches.
import { digestOf } from '../base/hashes.ts';
import { MIB } from '../base/limits.ts';
import { DISPLAY_MODES, PAGE_MIME } from '../protocol/apps.ts';
import { pageHash } from '../protocol/page-hash.generated.ts';
import { elementWith, ownScriptId, type PageScript, pointerTo } from '../protocol/page-scripts.ts';
import type { Catalog } from '../resources/catalog.ts';
import { type Content, raw } from '../resources/contents.ts';
import type { ReadRequest, Registration } from '../resources/definition.ts';
import { CompiledTemplate } from '../template/uri-template.ts';

/** The most that some hosts take. */
const MAX_PAGE_BYTES = MIB;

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
  readonly #scripts: PageScript[] = [];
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
      const page = isQuiet ? html.replace('<main>', quietMain) : withScripts(html, this.#scripts);
      return raw({ uri, mimeType: PAGE_MIME, text: page, _meta });
    };
    const description = { name: 'vitrine-viewer', description: 'Draws rich tool results', mimeType: PAGE_MIME, _meta };
    const template = new CompiledTemplate(`${this.#start}{hash}.html`);
    if (this.#listed) this.#listed.remove();
    else this.#catalog.addTemplate({ template, description, read, unlisted: true });
    this.#listed = this.#catalog.addStatic({ uri: this.uri, description, read });
  }

  addScript(kind: string, source: string): void {
    const text = JSON.stringify(source).replaceAll('<', '\\u003c');
    this.#scripts.push({ id: ownScriptId(kind), kind, text, hash: hashOf(text) });
    const from = this.uri;
    this.uri = `${this.#start}${pageHash}-${hashOf(this.#scripts.map(pointerTo).join())}.html`;
    if (this.#listed) this.serve();
    this.#onMoved(from);
  }

  /** An engine or an author's script. They are as public as the page, so they have no owner. */
  async scriptWith(hash: string): Promise<PageScript> {
    const { fetchedEngines } = await import('./page.generated.ts');
    const script = [...this.#scripts, ...fetchedEngines].find((each) => each.hash === hash);
    if (script) return script;
    throw new RangeError('The server has no such script, since it has changed. Restart the host.');
  }
}

/** Puts in as many whole scripts as fit, the smallest first, since those draw even on a host that forwards nothing. */
function withScripts(html: string, scripts: readonly PageScript[]): string {
  if (scripts.length === 0) return html;
  const bytesOf = (text: string): number => new TextEncoder().encode(text).length;
  const elements = scripts.map((script) => ({ pointer: pointerTo(script), whole: elementWith(script) }));
  let room = MAX_PAGE_BYTES - bytesOf(html + elements.map(({ pointer }) => pointer).join(''));
  const chosen = elements
    .map((element) => ({ ...element, extra: bytesOf(element.whole) - element.pointer.length }))
    .sort((one, other) => one.extra - other.extra)
    .map(({ pointer, whole, extra }) => {
      room -= extra;
      return room >= 0 ? whole : pointer;
    });
  return html.replace('<main>', () => `${chosen.join('')}<main>`);
}

/** The platform's own hashes give no answer at once, and a kind is registered at once. */
function hashOf(text: string): string {
  return digestOf(text).toString(16);
}
