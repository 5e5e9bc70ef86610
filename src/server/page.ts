import type { Catalog } from '../resources/catalog.ts';
import { type Content, raw } from '../resources/contents.ts';
import type { ReadRequest } from '../resources/definition.ts';
import { CompiledTemplate } from '../template/uri-template.ts';
import { pageHash } from './page-hash.generated.ts';

const PAGE_MIME = 'text/html;profile=mcp-app';

/** Hosts cache the page by its URI, so the URI changes with the content. */
export const PAGE_URI: string = `ui://vitrine/viewer-${pageHash}.html`;

/** The same page, for tools that were not written for it: it takes no room unless it has something to draw. */
export const QUIET_PAGE_START = 'ui://vitrine/quiet-';
export const QUIET_PAGE_URI: string = `${QUIET_PAGE_START}${pageHash}.html`;

/** Serves the viewer, also at every earlier version's URI: some hosts keep asking for those. */
export function addPage(catalog: Catalog, isQuiet = false): void {
  // A host would draw a border even around nothing.
  const _meta = { ui: { prefersBorder: !isQuiet } };
  async function read({ uri }: ReadRequest): Promise<Content> {
    const { html } = await import('./page.generated.ts');
    return raw({ uri, mimeType: PAGE_MIME, text: isQuiet ? html.replace('<main>', '<main data-quiet>') : html, _meta });
  }
  const uri = isQuiet ? QUIET_PAGE_URI : PAGE_URI;
  const description = { name: 'vitrine-viewer', description: 'Draws rich tool results', mimeType: PAGE_MIME, _meta };
  catalog.addStatic({ uri, description, read });
  catalog.addTemplate({
    template: new CompiledTemplate(uri.replace(pageHash, '{hash}')),
    description,
    read,
    unlisted: true,
  });
}
