import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import type { Json, JsonObject } from '../../../base/json.ts';
import { contentOptions } from '../../../base/options.ts';
import { messageOf, oneLine } from '../../../base/text.ts';
import { mapSchema } from './map-schema.ts';
import { addZodHints } from './zod-hints.ts';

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
