import type { StandardJSONSchemaV1 } from '@standard-schema/spec';
import { messageOf } from '../../../base/text.ts';

export interface FormOptions {
  title?: string | undefined;
  /** Filled in at the start, over the schema's defaults. */
  values?: object | undefined;
  /** The tool that gets the values as its arguments. Without one, they go to the chat. */
  submitTool?: string | undefined;
  submitLabel?: string | undefined;
}

/** The unchecked payload for the arguments of `RichContent.form`. */
export function buildForm(schema: object, { title, values, submitTool, submitLabel }: FormOptions = {}): object {
  return { schema: toJsonSchema(schema), title, values, submitTool, submitLabel };
}

function toJsonSchema(schema: object): unknown {
  const standard = (schema as Partial<StandardJSONSchemaV1> | undefined)?.['~standard'];
  // What Zod's toJSONSchema gives is both, and is taken as written.
  if (!standard || '$schema' in schema) return schema;
  if (!standard.jsonSchema) {
    throw new TypeError(
      `Invalid form: this ${standard.vendor} schema cannot describe itself as JSON Schema. ` +
        'Convert it first, as with toStandardJsonSchema from @valibot/to-json-schema.',
    );
  }
  try {
    return standard.jsonSchema.input({ target: 'draft-2020-12' });
  } catch (cause) {
    throw new TypeError(`Invalid form: ${messageOf(cause)}`, { cause });
  }
}
