import type { Annotations, CacheHint, Icon, ScopeChallengeHandler } from '@modelcontextprotocol/server';
import { jsonForm } from '../base/json-form.ts';
import type { Catalog } from './catalog.ts';
import type {
  Complete,
  Definition,
  Description,
  List,
  Registration,
  StaticDefinition,
  TemplateDefinition,
} from './definition.ts';

/** Builders are values: each `with…` gives a copy, and leaves the original as it was. */
export interface Builder<Self> {
  withMimeType(mimeType: string): Self;
  withTitle(title: string): Self;
  withDescription(description: string): Self;
  withAnnotations(annotations: Annotations): Self;
  withIcons(icons: readonly Icon[]): Self;
  /** Adds keys to the `_meta` of the list entry. */
  withMeta(meta: Record<string, unknown>): Self;
  /** How long, and for whom, a read may be cached. Only clients of 2026-07-28 and later are told. */
  withCache(hint: CacheHint): Self;
  /** Takes the SDK's handler, such as `requireScopes('files:read')`. */
  withScopeChallenge(challenge: ScopeChallengeHandler): Self;
  /** Registers it and tells connected clients. Throws on a malformed or duplicate URI. */
  add(): Registration;
}

export interface ResourceBuilder extends Builder<ResourceBuilder> {
  /** In bytes. */
  withSize(size: number): ResourceBuilder;
}

export interface TemplateBuilder<Name extends string = string> extends Builder<TemplateBuilder<Name>> {
  /** Puts the template's instances in the list of resources. */
  withList(list: List<Name>): TemplateBuilder<Name>;
  withComplete(variable: Name, complete: Complete<Name>): TemplateBuilder<Name>;
}

export function resourceBuilder(catalog: Catalog, definition: StaticDefinition): ResourceBuilder {
  const copy = (changes: Partial<Definition>): ResourceBuilder =>
    resourceBuilder(catalog, { ...definition, ...changes });
  return {
    ...commonMethods(definition, copy),
    withSize: (size) => copy({ description: { ...definition.description, size: wholeNumber('The size', size) } }),
    add: () => catalog.addStatic(definition),
  };
}

export function templateBuilder(catalog: Catalog, definition: TemplateDefinition): TemplateBuilder {
  const copy = (changes: Partial<TemplateDefinition>): TemplateBuilder =>
    templateBuilder(catalog, { ...definition, ...changes });
  return {
    ...commonMethods(definition, copy),
    withList: (list) => copy({ list }),
    withComplete(variable, complete) {
      if (!definition.template.variables.some(({ name }) => name === variable)) {
        throw new TypeError(`The template ${definition.template} has no variable "${variable}".`);
      }
      return copy({ completers: new Map(definition.completers).set(variable, complete) });
    },
    add: () => catalog.addTemplate(definition),
  };
}

function commonMethods<Self>(
  { description }: Definition,
  copy: (changes: Partial<Definition>) => Self,
): Omit<Builder<Self>, 'add'> {
  const describe = (changes: Partial<Description>): Self => copy({ description: { ...description, ...changes } });
  return {
    withMimeType: (mimeType) => describe({ mimeType }),
    withTitle: (title) => describe({ title }),
    withDescription: (text) => describe({ description: text }),
    withAnnotations: (annotations) => describe({ annotations: asSent(annotations) }),
    withIcons: (icons) => describe({ icons: asSent([...icons]) }),
    withMeta: (meta) => describe({ _meta: { ...description._meta, ...asSent(meta) } }),
    withCache({ ttlMs, cacheScope }) {
      if (cacheScope !== undefined && cacheScope !== 'public' && cacheScope !== 'private') {
        throw new RangeError(`cacheScope is "public" or "private", not ${String(cacheScope)}.`);
      }
      return copy({
        cache: {
          ...(ttlMs !== undefined && { ttlMs: wholeNumber('ttlMs', ttlMs) }),
          ...(cacheScope && { cacheScope }),
        },
      });
    },
    withScopeChallenge: (scopeChallenge) => copy({ scopeChallenge }),
  };
}

/** A copy with only what the client would get, so without the fields that a `toJSON` hides. */
function asSent<Value>(value: Value): Value {
  return value === undefined ? value : JSON.parse(JSON.stringify(value, (key, item) => jsonForm(item, key)));
}

function wholeNumber(name: string, value: number): number {
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw new RangeError(`${name} must be a whole number from 0 up, not ${String(value)}.`);
}
