// One hidden template stands for the whole catalog, so attaching costs the same for any number of resources, and reads
// go through the SDK's own scope challenge, cache hints and handling of input-required results.
import {
  type McpServer,
  ResourceTemplate,
  type ServerContext,
  UriTemplate,
  type Variables,
} from '@modelcontextprotocol/server';
import type { Catalog, Found } from '../resources/catalog.ts';
import { notFound } from '../resources/errors.ts';
import type { ResourceService } from '../resources/service.ts';

const NAME = 'mcp-vitrine';

export const CATCH_ALL_TEMPLATE = 'vitrine://catalog/{+uri}';

/** Stands for a URI of ours that the SDK cannot parse, or would give to one of the author's own templates. */
export const DETOUR_URI = 'vitrine://catalog';

/** Each read's URI as the client wrote it, by the request's signal, where the SDK would hand us a different one. */
export const requestedUris: WeakMap<AbortSignal, string> = new WeakMap();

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

/** Gives a function that registers the template and the detour on a server. */
export function catchAll(resources: ResourceService): (server: McpServer) => void {
  const { catalog } = resources;
  const template = new ResourceTemplate(new CatalogTemplate(catalog), { list: undefined });
  const read = (url: URL, matched: Found | undefined, ctx: ServerContext): ReturnType<ResourceService['read']> => {
    const requested = requestedUris.get(ctx.mcpReq.signal);
    const found = requested === undefined ? matched : catalog.find(requested);
    if (!found) throw notFound(requested ?? url.href);
    return resources.read(found, requested ?? url.href, ctx);
  };
  return (server) => {
    server.registerResource(NAME, DETOUR_URI, {}, (url, ctx) => read(url, undefined, ctx));
    server.registerResource(
      NAME,
      template,
      {
        scopeChallenge: (context) =>
          catalog.find(String(context.request.params?.uri))?.definition.scopeChallenge?.(context),
      },
      (url, matched, ctx) => read(url, matched as unknown as Found, ctx),
    );
  };
}
