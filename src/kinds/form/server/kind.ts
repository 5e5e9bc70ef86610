import type { Json, JsonObject } from '../../../base/json.ts';
import { stringOf } from '../../../base/json.ts';
import { count, heading, listWithin, oneLine } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import { dependentProperties } from '../conditions.ts';
import { isConsent, type Property, type Shape, shapeOf } from '../schema.ts';
import { secretHider } from '../secrets.ts';
import type { FormPayload, FormViewData } from '../types.ts';
import { mapSchema } from './map-schema.ts';

type FieldRow = [name: string, type: string, required: boolean, value: Json, description: string | null];

export const form: Kind<FormPayload, FormViewData> = {
  parse: (fields, intake) => ({
    schema: intake.required(fields, 'schema', intake.jsonObject),
    ...intake.optional(fields, 'title', intake.string),
    // The usual error would quote the text, which may be JSON with a password in it.
    ...intake.optional(fields, 'values', (value) =>
      typeof value === 'string' ? intake.fail('expected an object, got a string') : intake.jsonObject(value),
    ),
    ...intake.optional(fields, 'submitTool', (value) => intake.string(value) || intake.fail('it is empty')),
    ...intake.optional(fields, 'submitLabel', intake.string),
  }),

  summarize(payload, room) {
    const rows = fieldRows(payload);
    const outcome = payload.submitTool ? `calls ${oneLine(payload.submitTool, 128)}` : 'sends the values to the chat';
    const first = `${heading('Form', payload.title)}: ${count(rows.length, 'field')} for the person to fill in. Submitting it ${outcome}.`;
    return listWithin(first, rows, room, ([name, type, required, value]) => {
      const facts = [oneLine(type, 160), required && 'required', value !== null && `now ${oneLine(value, 60)}`];
      return `- ${oneLine(name, 60)}: ${facts.filter(Boolean).join('; ')}`;
    });
  },

  grid: (payload) => ({ headers: ['field', 'type', 'required', 'value', 'description'], rows: fieldRows(payload) }),
  view: ({ schema, title, values, submitTool, submitLabel }) => ({
    schema: withVisibleConsent(schema),
    title,
    values,
    submitTool,
    submitLabel,
  }),
};

/** Pages that hosts have cached send a constant unseen, but ask for a choice of one. The two mean the same. */
function withVisibleConsent(schema: JsonObject): JsonObject {
  return mapSchema(schema, (each, keyword) => {
    const { const: constant, ...rest } = each;
    return constant === true && /^(properties|\$defs|definitions)$/.test(keyword) ? { ...rest, enum: [true] } : each;
  }) as JsonObject;
}

function fieldRows({ schema, values = {} }: FormPayload): FieldRow[] {
  const whole = shapeOf(schema, schema);
  const always: Property[] = whole.type === 'object' ? whole.properties : [['value', schema, true]];
  const dependent = whole.type === 'object' ? dependentProperties(whole.schema, schema) : [];
  const hide = secretHider(schema);
  return [...always, ...dependent].map(([name, property, required], index) => {
    const shape = shapeOf(property, schema);
    const prefilled = Object.hasOwn(values, name) ? values[name] : shape.schema.default;
    const value = isConsent(shape) ? null : (prefilled ?? null);
    const type = typeText(shape) + (index < always.length ? '' : ', depending on other fields');
    return [name, type, required, hide(name, value), stringOf(shape.schema.description) ?? null];
  });
}

function typeText(shape: Shape): string {
  const { minimum, maximum, format } = shape.schema;
  const bound = (word: string, value: Json | undefined): string =>
    typeof value === 'number' && Math.abs(value) < Number.MAX_SAFE_INTEGER ? ` ${word} ${value}` : '';
  if (isConsent(shape)) return 'a box that the person must tick';
  switch (shape.type) {
    case 'choice':
    case 'choices':
      return `${shape.type === 'choice' ? 'one' : 'any'} of ${shape.options.map(({ value }) => oneLine(value, 40)).join(', ')}`;
    case 'object':
      return `object with ${shape.properties.map(([name]) => name).join(', ')}`;
    default:
      return (stringOf(format) ?? shape.type) + bound('from', minimum) + bound('up to', maximum);
  }
}
