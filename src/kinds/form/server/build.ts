// Makes a form's dict from a JSON Schema or a Standard Schema, with hints for what Zod says and JSON Schema cannot.
import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { type Json, type JsonObject, listOf } from '../../../base/json.ts';
import { contentOptions } from '../../../base/options.ts';
import { messageOf, oneLine } from '../../../base/text.ts';
import { mapSchema } from '../flatten.ts';
import { COERCED, FALLBACK, FLAGS, MESSAGES, RECASED, REFINED, REWRITTEN } from '../types.ts';

type Standard = StandardSchemaV1 & { '~standard': Partial<StandardJSONSchemaV1.Props>; _zod?: { optin?: string } };

export interface FormOptions {
  title?: string | undefined;
  /** Filled in at the start, over the schema's defaults. */
  values?: object | undefined;
  /** The tool that gets the values as its arguments. Without one, they go to the chat. */
  submitTool?: string | undefined;
  submitLabel?: string | undefined;
}

/** The unchecked payload for the arguments of `RichContent.form`. */
export function buildForm(schema: object, options?: FormOptions): object {
  const given = contentOptions('form', options, ['title', 'values', 'submitTool', 'submitLabel']);
  return { schema: toJsonSchema(schema), ...given };
}

function toJsonSchema(schema: object): unknown {
  if (isStandard(schema)) return convert(schema);
  return Object.values(schema ?? {}).some(isStandard) ? convertShape(schema) : schema;
}

/** What Zod's toJSONSchema gives is both a Standard Schema and JSON Schema, and is taken as written. */
function isStandard(value: unknown): value is Standard {
  return Boolean((value as Partial<Standard> | undefined)?.['~standard']) && !('$schema' in (value as object));
}

function convert({ '~standard': { vendor, jsonSchema } }: Standard): JsonObject {
  if (!jsonSchema) {
    throw new TypeError(
      `Invalid form: this ${vendor} schema cannot describe itself as JSON Schema. ` +
        'Convert it first, as with toStandardJsonSchema from @valibot/to-json-schema.',
    );
  }
  try {
    const options = vendor === 'zod' && { libraryOptions: { override: addZodHints } };
    return jsonSchema.input({ target: 'draft-2020-12', ...options }) as JsonObject;
  } catch (cause) {
    throw new TypeError(`Invalid form: ${messageOf(cause)}`, { cause });
  }
}

/** A schema given key by key, as a tool's `inputSchema` may be. */
function convertShape(shape: object): JsonObject {
  const fields = Object.entries(shape).map(([name, field]: [string, unknown]) => {
    if (isStandard(field)) return { name, field };
    throw new TypeError(`Invalid form: "${oneLine(name, 40)}" is not a schema, as the keys beside it are.`);
  });
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map(({ name, field }) => [name, asProperty(name, convert(field))])),
    required: fields.filter(({ field }) => !isOptional(field)).map(({ name }) => name),
  };
}

/** References start from the root, which is now the object around this schema. */
function asProperty(name: string, { $schema: _draft, ...schema }: JsonObject): Json {
  const place = `#/properties/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`;
  return mapSchema(schema, (each) =>
    typeof each.$ref === 'string' && each.$ref.startsWith('#') ? { ...each, $ref: place + each.$ref.slice(1) } : each,
  );
}

function isOptional(field: Standard): boolean {
  if (field._zod) return field._zod.optin !== undefined;
  const result = field['~standard'].validate(undefined);
  return 'value' in result && !result.issues;
}

// Reads Zod 4's definitions as plain data, since the server may not have Zod.

interface ZodNode {
  _zod: { def: Definition; optin?: string };
}

interface Definition {
  type?: string;
  check?: string;
  checks?: ZodNode[];
  coerce?: boolean;
  defaultValue?: unknown;
  in?: ZodNode;
  innerType?: ZodNode;
  shape?: Record<string, ZodNode>;
  pattern?: RegExp;
  tx?: unknown;
  error?: unknown;
}

const TRIMS_OR_RECASES = /^\(?(\w+)\)? ?=> ?\1\.(trim|toLowerCase|toUpperCase)\(\)$/;

/** Zod's `override` hook. It adds nothing where the JSON Schema already tells the whole truth. */
function addZodHints({ zodSchema, jsonSchema }: { zodSchema: ZodNode; jsonSchema: JsonObject }): void {
  const { def } = zodSchema._zod;
  // A format such as z.email() is its own first check.
  const checks = [def, ...(def.checks ?? []).map((check) => check._zod.def)];
  for (const { check, tx, pattern, error } of checks) {
    if (check === 'overwrite') jsonSchema[TRIMS_OR_RECASES.test(String(tx)) ? RECASED : REWRITTEN] = true;
    if (!pattern) continue;
    for (const [key, text] of [
      [FLAGS, pattern.flags],
      [MESSAGES, fixedMessage(error)],
    ] as const) {
      if (text) jsonSchema[key] = { ...(jsonSchema[key] as JsonObject), [pattern.source]: text };
    }
  }
  if (def.coerce) jsonSchema[COERCED] = true;
  if (def.type === 'catch' || isPreprocessed(def)) jsonSchema[REWRITTEN] = true;
  if (jsonSchema.type === 'string' && (def.type === 'pipe' || checks.some(({ check }) => check === 'custom')))
    jsonSchema[REFINED] = true;
  if (def.type === 'default' && !('default' in jsonSchema)) jsonSchema[FALLBACK] = JSON.stringify(def.defaultValue);
  correctOptionality(def, jsonSchema);
}

/** Zod's JSON Schema is wrong about a missing value in two cases. */
function correctOptionality(def: Definition, jsonSchema: JsonObject): void {
  // A caught value is written as a default, though optional() lets a missing one through before it.
  const inner = def.innerType?._zod.def;
  if (def.type === 'optional' && inner?.type === 'catch' && !inner.innerType?._zod.optin) delete jsonSchema.default;
  // A preprocessed value that may be null is written as optional, though only null is sure to pass.
  for (const [name, { _zod }] of Object.entries(def.shape ?? {})) {
    if (_zod.def.type === 'nullable' && isPreprocessed(_zod.def.innerType?._zod.def))
      jsonSchema.required = [...new Set([...listOf(jsonSchema.required), name])];
  }
}

function isPreprocessed(def: Definition | undefined): boolean {
  return def?.in?._zod.def.type === 'transform';
}

/** Zod keeps a message that was given as text in a function of no arguments. */
function fixedMessage(error: unknown): string | undefined {
  const message: unknown = typeof error === 'function' && error.length === 0 ? error() : undefined;
  return typeof message === 'string' ? message : undefined;
}
