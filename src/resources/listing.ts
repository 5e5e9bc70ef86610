// Lists resources and templates in pages, with cursors that stay valid as entries come and go.
import type { Resource, ResourceTemplateType, ServerContext } from '@modelcontextprotocol/server';
import { describe, jsonForm } from '../base/intake.ts';
import { MIB } from '../base/limits.ts';
import { challengeFor } from './access.ts';
import type { Catalog } from './catalog.ts';
import type { Instance, Instances, List, TemplateDefinition } from './definition.ts';
import { type ErrorPolicy, INVALID_PARAMS, toWireError, WireError } from './errors.ts';

/** The official client gives up after 64 pages, so pages double from the first size to the last. */
const FIRST_PAGE_SIZE = 1_000;
const LAST_PAGE_SIZE = 16_000;
/** At up to three bytes a character, a page stays under the 10 MiB at which a stdio connection closes. */
const MAX_PAGE_LENGTH = 3 * MIB;

export interface Page<Item> {
  items: Item[];
  nextCursor?: string;
}

/** An item, and the cursor from which a list would start with it. With no item, it is only a place to end a page. */
type Placed<Item> = [item: Item | undefined, place: Omit<Cursor, 'page'>];

export async function listResources(
  catalog: Catalog,
  given: unknown,
  size: number | undefined,
  ctx: ServerContext,
  errors: ErrorPolicy,
): Promise<Page<Resource>> {
  const start = given === undefined ? undefined : decodeCursor(given, ['statics', 'instances']);
  async function* entries(room: () => number): AsyncGenerator<Placed<Resource>> {
    const resumed = start?.section === 'instances' ? start : undefined;
    for (const [serial, { uri, description }] of resumed ? [] : catalog.statics.from(start?.serial ?? 0)) {
      yield [
        { uri, ...description },
        { section: 'statics', serial, skip: 0 },
      ];
    }
    for (const [serial, definition] of catalog.listers.from(resumed?.serial ?? 0)) {
      try {
        yield* instancesOf(
          definition,
          serial === resumed?.serial ? resumed : { section: 'instances', serial, skip: 0 },
          room,
          ctx,
        );
      } catch (error) {
        throw toWireError(error, String(definition.template), ctx, errors);
      }
    }
  }
  return fillPage(entries, start?.page ?? 0, size);
}

export function listTemplates(
  catalog: Catalog,
  given: unknown,
  size: number | undefined,
): Promise<Page<ResourceTemplateType>> {
  const start = given === undefined ? undefined : decodeCursor(given, ['templates']);
  function* entries(): Generator<Placed<ResourceTemplateType>> {
    for (const [serial, { template, description }] of catalog.templates.from(start?.serial ?? 0)) {
      yield [
        { uriTemplate: String(template), ...description },
        { section: 'templates', serial, skip: 0 },
      ];
    }
  }
  return fillPage(entries, start?.page ?? 0, size);
}

async function fillPage<Item>(
  entries: (room: () => number) => Iterable<Placed<Item>> | AsyncIterable<Placed<Item>>,
  page: number,
  size: number = Math.min(LAST_PAGE_SIZE, FIRST_PAGE_SIZE * 2 ** page),
): Promise<Page<Item>> {
  const items: Item[] = [];
  let length = 0;
  let emptyPlaces = 0;
  for await (const [item, place] of entries(() => size - items.length)) {
    length += JSON.stringify(item ?? '').length;
    const full = items.length >= size || (items.length > 0 && length > MAX_PAGE_LENGTH);
    // A page also ends after many places with no item, so a list that hides all of its items still answers.
    if (full || emptyPlaces >= LAST_PAGE_SIZE) return { items, nextCursor: encodeCursor({ ...place, page: page + 1 }) };
    if (item) items.push(item);
    else emptyPlaces++;
  }
  return { items };
}

/** The instances of one template that the caller may read. `room` says how many more items the page can take. */
async function* instancesOf(
  definition: TemplateDefinition,
  { serial, skip, inner }: Omit<Cursor, 'page'>,
  room: () => number,
  ctx: ServerContext,
): AsyncGenerator<Placed<Resource>> {
  const { signal, id } = ctx.mcpReq;
  const allowed = async (uri: string): Promise<boolean> =>
    !(await challengeFor(definition, uri, id, ctx.http?.authInfo));
  for (let cursor = inner, passed = skip; ; passed = 0) {
    const limit = passed + Math.max(1, room());
    const { resources, nextCursor } = asPage(await (definition.list as List)({ cursor, limit, signal, ctx }));
    let index = 0;
    for await (const instance of resources) {
      signal.throwIfAborted();
      if (index++ < passed) continue;
      const resource = toResource(instance, definition);
      const shown = !definition.scopeChallenge || (await allowed(resource.uri));
      yield [shown ? resource : undefined, { section: 'instances', serial, skip: index - 1, inner: cursor }];
    }
    if (nextCursor == null) return;
    cursor = nextCursor;
    yield [undefined, { section: 'instances', serial, skip: 0, inner: cursor }];
  }
}

function asPage(instances: Instances): {
  resources: Iterable<Instance> | AsyncIterable<Instance>;
  nextCursor?: string | undefined;
} {
  return 'resources' in instances ? instances : { resources: instances };
}

function toResource(instance: Instance, { template, description: { mimeType } }: TemplateDefinition): Resource {
  type Given = Partial<Resource & { vars: Record<string, string> }>;
  const { vars, uri = vars && template.expand(vars) } = instance as Given;
  const { vars: _vars, uri: _uri, ...description } = jsonForm(instance) as Given;
  if (typeof uri !== 'string') throw new TypeError(`withList gave ${describe(instance)} with no uri and no vars.`);
  return { uri, ...(mimeType && { mimeType }), ...description, name: description.name ?? uri };
}

/** Where a list goes on. It names a place, not a count, so it survives additions and removals. */
interface Cursor {
  section: 'statics' | 'instances' | 'templates';
  /** How many pages came before. */
  page: number;
  serial: number;
  /** Within a template's instances: how many of the author's page to pass over, and that page's own cursor. */
  skip: number;
  inner?: string | undefined;
}

const MAX_CURSOR_LENGTH = 64 * 1024;

export function encodeCursor({ section, page, serial, skip, inner }: Cursor): string {
  return btoa(encodeURIComponent(JSON.stringify([section, page, serial, skip, inner ?? null])));
}

export function decodeCursor(text: unknown, sections: readonly Cursor['section'][]): Cursor {
  try {
    if (typeof text === 'string' && text.length <= MAX_CURSOR_LENGTH) {
      const [section, page, serial, skip, inner] = JSON.parse(decodeURIComponent(atob(text)));
      const cursor = { section, page, serial, skip, inner: typeof inner === 'string' ? inner : undefined };
      const counts = [page, serial, skip].every((count) => Number.isSafeInteger(count) && count >= 0);
      if (counts && sections.includes(section) && encodeCursor(cursor) === text) return cursor;
    }
  } catch {
    // Refused below, like any other cursor that we did not write.
  }
  throw new WireError(INVALID_PARAMS, 'Invalid cursor. List again from the start.');
}
