// Describes the arguments of our tools to a model, and reads them as models really send them. Some models fill every
// optional argument with an empty value, and some hosts send a list, an object or a number as JSON text.
import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../base/intake.ts';
import type { JsonObject } from '../base/json.ts';
import { NO_CHOICE } from '../data/arguments.ts';

/** As much of JSON Schema as our tools use. Model APIs refuse or misread an object that lists no properties. */
export interface Argument {
  type?: 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object';
  description?: string;
  enum?: readonly string[];
  items?: Argument;
  anyOf?: Argument[];
  properties?: Record<string, Argument>;
  required?: string[];
}

const unlisted = new WeakMap<Argument, Record<string, Argument>>();

/** An object that also takes these properties. They are too rare to earn a place in the model's context. */
export function alsoTaking(object: Argument, properties: Record<string, Argument>): Argument {
  unlisted.set(object, properties);
  return object;
}

const meantWhenEmpty = new WeakSet<Argument>();

/**
 * An object for which `{}` asks for something. It still says nothing with each of its properties empty, or beside another
 * `{}`, since that is how models fill in what they have no use for.
 */
export function evenIfEmpty(object: Argument): Argument {
  meantWhenEmpty.add(object);
  return object;
}

/** The arguments without any list of choices that comes a second time. `listed` has the lists that came before. */
export function withChoicesOnce(properties: Record<string, Argument>, listed: Set<string>): Record<string, Argument> {
  const shortened = ({ enum: choices, items, properties: inner, ...rest }: Argument): Argument => {
    const isNew = choices && !listed.has(choices.join());
    if (isNew) listed.add(choices.join());
    return {
      ...rest,
      ...(isNew && { enum: choices }),
      ...(items && { items: shortened(items) }),
      ...(inner && { properties: withChoicesOnce(inner, listed) }),
    };
  };
  return Object.fromEntries(Object.entries(properties).map(([name, argument]) => [name, shortened(argument)]));
}

/** Arguments that another tool has described, with only what a model needs in order to send them. */
export function briefly(properties: Record<string, Argument>): Record<string, Argument> {
  const shortened = ({ description, required: _required, items, properties: inner, ...rest }: Argument): Argument => ({
    ...rest,
    ...(description && { description: 'Same' }),
    ...(items && { items: shortened(items) }),
    ...(inner && { properties: briefly(inner) }),
  });
  return Object.fromEntries(Object.entries(properties).map(([name, argument]) => [name, shortened(argument)]));
}

/** Describes a tool's arguments and passes them on as they came. The tool checks them, and says what to change. */
export function describedBy(properties: Record<string, Argument>, required: string[]): StandardSchemaWithJSON {
  return standardSchema({ type: 'object', properties, required }, (given) => given);
}

/**
 * The same for a tool that the model calls. The tool does not get the arguments that say nothing. The model is `told`
 * of them in full, or more briefly.
 */
export function forModel(
  properties: Record<string, Argument>,
  required: string[],
  told: Record<string, Argument> = properties,
): StandardSchemaWithJSON {
  const schema: Argument = { type: 'object', properties, required };
  return standardSchema({ ...schema, properties: told }, (given) => {
    const entries = Object.entries(tidy(given, schema) as Fields);
    const empty = entries.filter(([, value]) => isRecord(value) && Object.keys(value).length === 0);
    const isMeant = (name: string): boolean =>
      empty.length === 1 && empty[0]?.[0] === name && meantWhenEmpty.has(properties[name] as Argument);
    return Object.fromEntries(
      entries.filter(
        ([name, value]) => required.includes(name) || isMeant(name) || !saysNothing(value, properties[name]),
      ),
    );
  });
}

function standardSchema(schema: Argument, read: (given: unknown) => unknown): StandardSchemaWithJSON {
  const { required = [], ...rest } = schema;
  const copy = (): JsonObject => ({ ...rest, ...(required.length > 0 && { required }) }) as JsonObject;
  return {
    '~standard': {
      version: 1,
      vendor: 'mcp-vitrine',
      validate: (given) => ({ value: read(given) }),
      jsonSchema: { input: copy, output: copy },
    },
  };
}

/** Parses JSON text where the schema asks for another type, and drops empty objects from lists and empty optional texts. */
function tidy(given: unknown, schema: Argument): unknown {
  const { type, items, required = [] } = schema;
  const properties = schema.properties && { ...unlisted.get(schema), ...schema.properties };
  const isJsonText = typeof given === 'string' && type !== undefined && type !== 'string';
  const value = isJsonText ? parsedOrAsIs(given) : given;
  if (items && Array.isArray(value)) {
    return value.map((item) => tidy(item, items)).filter((item) => !isRecord(item) || !saysNothing(item, items));
  }
  if (items && isRecord(value)) return tidy(value, items);
  if (!properties || !isRecord(value)) return value;
  const entries = Object.entries(value).flatMap(([name, inner]) => {
    const property = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!property) return [[name, inner]];
    const isUnset = inner === '' && property.type === 'string' && !property.enum && !required.includes(name);
    return isUnset ? [] : [[name, tidy(inner, property)]];
  });
  return Object.fromEntries(entries);
}

/** Text that is no JSON goes on to the tool, whose error shows the right form. */
function parsedOrAsIs(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Whether this is what a model sends for an argument that it has no use for. */
function saysNothing(value: unknown, schema: Argument | undefined): boolean {
  if (!schema) return false;
  // A column or a part may be named by its number, so in place of a text 0 does say something.
  if (value === 0) return schema.type === 'integer' || schema.type === 'number' || schema.type === undefined;
  if (Array.isArray(value)) return value.length === 0;
  // A lone object may stand for a list of one, as a sort key does.
  if (isRecord(value)) return objectSaysNothing(value, schema.items ?? schema);
  return value === '' || value === null || (value === false && schema.type !== 'string');
}

/**
 * A model that must fill an object fills every property, and takes the first of each required choice. So such a choice
 * says nothing beside a required name that is empty. Where no name is required, as in a count, it says all there is.
 */
function objectSaysNothing(value: Fields, { properties, required = [] }: Argument): boolean {
  if (!properties) return Object.keys(value).length === 0;
  const isChoice = (name: string): boolean => properties[name]?.enum !== undefined;
  const isDeclined = (name: string): boolean =>
    (value[name] === NO_CHOICE || value[name] === '') && properties[name]?.enum?.[0] === NO_CHOICE;
  if (Object.keys(value).length === 0 || required.some(isDeclined)) return true;
  if (required.length > 0 && required.every(isChoice)) return false;
  return Object.entries(properties).every(([name, schema]) => {
    if (isChoice(name)) return true;
    if (Array.isArray(value[name])) return value[name].every((item) => item === '');
    // `tidy` has dropped an optional text that was empty.
    return value[name] === undefined
      ? schema.type === 'string' && !required.includes(name)
      : saysNothing(value[name], schema);
  });
}
