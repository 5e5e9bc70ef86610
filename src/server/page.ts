import type { Catalog } from '../resources/catalog.ts';
import { type Content, raw } from '../resources/contents.ts';
import type { ReadRequest } from '../resources/definition.ts';
import { CompiledTemplate } from '../template/uri-template.ts';
import { pageHash } from './page-hash.generated.ts';

const PAGE_MIME = 'text/html;profile=mcp-app';

/** Hosts cache the page by its URI, so the URI changes with the content. */
export const PAGE_URI: string = `ui://vitrine/viewer-${pageHash}.html`;

const _meta = { ui: { prefersBorder: true } };

async function read({ uri }: ReadRequest): Promise<Content> {
  const { html } = await import('./page.generated.ts');
  return raw({ uri, mimeType: PAGE_MIME, text: html, _meta });
}

/** Serves the viewer, also at every earlier version's URI: some hosts keep asking for those. */
export function addPage(catalog: Catalog): void {
  const description = { name: 'vitrine-viewer', description: 'Draws rich tool results', mimeType: PAGE_MIME, _meta };
  catalog.addStatic({ uri: PAGE_URI, description, read });
  catalog.addTemplate({
    template: new CompiledTemplate('ui://vitrine/viewer-{hash}.html'),
    description,
    read,
    unlisted: true,
  });
}
