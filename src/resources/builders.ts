// The builders that `vitrine.resource` and `vitrine.template` give, and the checks on what an author passes to them.
import type { Annotations, CacheHint, Icon, ScopeChallengeHandler } from '@modelcontextprotocol/server';
import { describe, jsonForm } from '../base/intake.ts';
import {
  ANY,
  ARRAY,
  checkOptions,
  checkValue,
  FUNCTION,
  OBJECT,
  type OptionTypes,
  oneOf,
  required,
  STRING,
  STRINGS,
  wholeNumber,
} from '../base/options.ts';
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

const DESCRIPTION: OptionTypes<Description> = {
  // The catalog asks for a name, with the URI in its error.
  name: ANY,
  title: STRING,
  description: STRING,
  mimeType: STRING,
  annotations: OBJECT,
  icons: ARRAY,
  _meta: OBJECT,
  size: wholeNumber(0),
};
const ANNOTATIONS: OptionTypes<Annotations> = {
  audience: STRINGS,
  priority: {
    expected: 'a number from 0 to 1',
    accepts: (value) => typeof value === 'number' && value >= 0 && value <= 1,
  },
  lastModified: STRING,
};
const ICON: OptionTypes<Icon> = { src: required(STRING), mimeType: STRING, sizes: STRINGS, theme: STRING };

export function resourceBuilder(catalog: Catalog, definition: StaticDefinition): ResourceBuilder {
  const copy = (changes: Partial<Definition>): ResourceBuilder =>
    resourceBuilder(catalog, { ...definition, ...changes });
  return {
    ...commonMethods(definition, copy),
    withSize: (size) => copy({ description: { ...definition.description, size } }),
    add: () => catalog.addStatic(definition),
  };
}

export function templateBuilder(catalog: Catalog, definition: TemplateDefinition): TemplateBuilder {
  const copy = (changes: Partial<TemplateDefinition>): TemplateBuilder =>
    templateBuilder(catalog, { ...definition, ...changes });
  return {
    ...commonMethods(definition, copy),
    withList: (list) => copy({ list: checkValue('The list', list, FUNCTION) }),
    withComplete(variable, complete) {
      if (!definition.template.variables.some(({ name }) => name === variable)) {
        throw new TypeError(`The template ${definition.template} has no variable "${variable}".`);
      }
      checkValue('The completer', complete, FUNCTION);
      return copy({ completers: new Map(definition.completers).set(variable, complete) });
    },
    add: () => catalog.addTemplate(definition),
  };
}

function commonMethods<Self>(
  { description }: Definition,
  copy: (changes: Partial<Definition>) => Self,
): Omit<Builder<Self>, 'add'> {
  checkDescription(description);
  const described = (changes: Partial<Description>): Self => copy({ description: { ...description, ...changes } });
  return {
    withMimeType: (mimeType) => described({ mimeType }),
    withTitle: (title) => described({ title }),
    withDescription: (text) => described({ description: text }),
    withAnnotations: (annotations) => described({ annotations: asSent(annotations) }),
    withIcons: (icons) => described({ icons: asSent([...icons]) }),
    withMeta: (meta = {}) =>
      described({ _meta: { ...description._meta, ...asSent(checkValue('The meta', meta, OBJECT)) } }),
    withCache(hint) {
      checkOptions('options of withCache', hint, { ttlMs: wholeNumber(0), cacheScope: oneOf(['public', 'private']) });
      const { ttlMs, cacheScope } = hint;
      return copy({ cache: { ...(ttlMs !== undefined && { ttlMs }), ...(cacheScope && { cacheScope }) } });
    },
    withScopeChallenge: (challenge) => copy({ scopeChallenge: checkValue('The scope challenge', challenge, FUNCTION) }),
  };
}

/** Annotations and icons are the protocol's and may grow, so a key that is like none of today's is passed on. */
function checkDescription(description: Description): void {
  const subject = `resource ${describe(description.name)}`;
  checkOptions(subject, description, DESCRIPTION);
  checkOptions(`annotations of the ${subject}`, description.annotations, ANNOTATIONS, { open: true });
  checkIcons(`the ${subject}`, description.icons);
}

export function checkIcons(owner: string, icons: readonly Icon[] = []): void {
  for (const icon of icons) checkOptions(`icon of ${owner}`, icon, ICON, { open: true });
}

/** A copy with only what the client would get, so without the fields that a `toJSON` hides. */
function asSent<Value>(value: Value): Value {
  return value === undefined ? value : JSON.parse(JSON.stringify(value, (key, item) => jsonForm(item, key)));
}
