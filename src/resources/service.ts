// Answers reads, lists and completions from a catalog. Both versions of the SDK call it.
import {
  type CompleteResult,
  type InputRequiredResult,
  isInputRequiredResult,
  type ReadResourceResult,
  type Resource,
  type ResourceTemplateType,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { STDIO_BYTES } from '../base/limits.ts';
import { oneLine, withSeparators } from '../base/text.ts';
import { MAX_URI_LENGTH } from '../template/uri-template.ts';
import { readHint, requireScope } from './access.ts';
import type { Catalog, Found } from './catalog.ts';
import { toWireContents, type WireContents } from './contents.ts';
import type { TemplateDefinition } from './definition.ts';
import { type ErrorPolicy, INTERNAL_ERROR, INVALID_PARAMS, toWireError, WireError } from './errors.ts';
import { listResources, listTemplates, type Page } from './listing.ts';

export interface ResourceOptions {
  /** The largest read, as JSON. Default: just under the 10 MiB that closes a stdio connection, and none over HTTP. */
  maxReadBytes?: number;
  /** Entries in a page of either list. Default: 1,000, doubling to 16,000. */
  pageSize?: number;
}

const MAX_COMPLETIONS = 100;

/** Answers resource requests from a catalog, for either SDK. Everything it throws is fit for the client. */
export class ResourceService {
  readonly catalog: Catalog;
  readonly #errors: ErrorPolicy;
  readonly #maxReadBytes: number | undefined;
  readonly #pageSize: number | undefined;

  constructor(catalog: Catalog, { maxReadBytes, pageSize }: ResourceOptions, errors: ErrorPolicy) {
    this.catalog = catalog;
    this.#errors = errors;
    this.#maxReadBytes = maxReadBytes;
    this.#pageSize = pageSize;
  }

  async read(
    { definition, vars }: Found,
    uri: string,
    ctx: ServerContext,
  ): Promise<ReadResourceResult | InputRequiredResult> {
    const { signal } = ctx.mcpReq;
    try {
      if (definition.scopeChallenge) await requireScope(definition, uri, ctx);
      const content = await (vars
        ? definition.read({ uri, signal, ctx, vars })
        : definition.read({ uri, signal, ctx }));
      if (isInputRequiredResult(content)) return content;
      const contents = toWireContents(content, uri, definition.description.mimeType);
      checkSize(contents, this.#maxReadBytes ?? (ctx.http ? Infinity : STDIO_BYTES));
      return { contents, ...readHint(definition, ctx) };
    } catch (error) {
      throw toWireError(error, uri, ctx, this.#errors);
    }
  }

  /** As `requestedUri`, but it also refuses a template in place of a URI. */
  uriToRead(given: unknown): string {
    const uri = requestedUri(given);
    const template = this.catalog.unexpanded(uri)?.template;
    if (!template) return uri;
    const names = [...new Set(template.variables.map(({ name }) => name))].join(', ');
    const message = `${oneLine(uri, 500)} is a URI template, not a resource. Fill in its variables: ${names}.`;
    throw new WireError(INVALID_PARAMS, message, { reason: 'unexpanded_template', uriTemplate: String(template) });
  }

  /** Throws unless the caller may read `uri`. */
  async authorize(uri: string, ctx: ServerContext): Promise<void> {
    await requireScope(this.catalog.find(uri)?.definition, uri, ctx).catch((error: unknown) => {
      throw toWireError(error, uri, ctx, this.#errors);
    });
  }

  listResources(
    cursor: unknown,
    ctx: ServerContext,
    size: number | undefined = this.#pageSize,
  ): Promise<Page<Resource>> {
    return listResources(this.catalog, cursor, size, ctx, this.#errors);
  }

  listTemplates(cursor: unknown, size: number | undefined = this.#pageSize): Promise<Page<ResourceTemplateType>> {
    return listTemplates(this.catalog, cursor, size);
  }

  async complete(
    definition: TemplateDefinition,
    { name, value }: { name: string; value: string },
    given: Record<string, string>,
    ctx: ServerContext,
  ): Promise<CompleteResult> {
    const { template, completers } = definition;
    try {
      await requireScope(definition, template.expand({ ...given, [name]: value }), ctx);
      const values = (await completers?.get(name)?.(value, { given, signal: ctx.mcpReq.signal, ctx })) ?? [];
      const hasMore = values.length > MAX_COMPLETIONS;
      return { completion: { values: values.slice(0, MAX_COMPLETIONS).map(String), total: values.length, hasMore } };
    } catch (error) {
      throw toWireError(error, String(template), ctx, this.#errors);
    }
  }
}

/** The URI of a request, whose params nobody has checked yet. */
export function requestedUri(uri: unknown): string {
  if (typeof uri !== 'string') throw new WireError(INVALID_PARAMS, 'The uri must be a string.');
  if (uri.length > MAX_URI_LENGTH) throw new WireError(INVALID_PARAMS, 'The URI is longer than the limit of 64 KiB.');
  return uri;
}

function checkSize(contents: WireContents, limit: number): void {
  if (limit === Infinity || isSurelyWithin(contents, limit)) return;
  const bytes = new TextEncoder().encode(JSON.stringify(contents)).length;
  if (bytes > limit) throw tooLarge(bytes, limit);
}

/** JSON takes at most six bytes for a character, so a short read needs no measuring. */
function isSurelyWithin(contents: WireContents, limit: number): boolean {
  const [only] = contents;
  if (!only || contents.length > 1 || only._meta) return false;
  return 6 * (only.uri.length + ('text' in only ? only.text : only.blob).length) + 1024 < limit;
}

function tooLarge(bytes: number, limit: number): WireError {
  const sizes = `${withSeparators(bytes)} bytes, over the limit of ${withSeparators(limit)} (the server's maxReadBytes option)`;
  return new WireError(INTERNAL_ERROR, `The resource is too large to send: ${sizes}.`);
}
