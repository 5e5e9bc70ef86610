// One hidden template stands for the whole catalog, so attaching costs the same for any number of resources, and reads
// go through the SDK's own scope challenge.
import { type McpServer, ResourceTemplate, UriTemplate, type Variables } from '@modelcontextprotocol/server';
import type { Catalog, Found } from '../resources/catalog.ts';
import type { ResourceService } from '../resources/service.ts';
import { CATCH_ALL_NAME, CATCH_ALL_TEMPLATE, requestedUris } from './middleware.ts';

class CatalogTemplate extends UriTemplate {
  readonly #catalog: Catalog;

  constructor(catalog: Catalog) {
    super(CATCH_ALL_TEMPLATE);
    this.#catalog = catalog;
  }

  /** The SDK passes the result to the read callback untouched, so a URI is matched once. */
  override match(href: string): Variables | null {
    return (this.#catalog.findNormalized(href) as Variables | undefined) ?? null;
  }
}

/** Gives a function that registers the template on a server. */
export function catchAll(resources: ResourceService): (server: McpServer) => void {
  const { catalog } = resources;
  const template = new ResourceTemplate(new CatalogTemplate(catalog), { list: undefined });
  return (server) => {
    server.registerResource(
      CATCH_ALL_NAME,
      template,
      {
        scopeChallenge: (context) =>
          catalog.find(String(context.request.params?.uri))?.definition.scopeChallenge?.(context),
      },
      (url, found, ctx) =>
        resources.read(found as unknown as Found, requestedUris.get(ctx.mcpReq.signal) ?? url.href, ctx),
    );
  };
}
