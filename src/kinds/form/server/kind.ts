// The server's half of a form: it checks the dict, and tells the model what the fields are.
import { type Json, stringOf } from '../../../base/json.ts';
import { commaList, count, heading, listWithin, oneLine } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import { dependentProperties, type FieldShape, isConsent, type Property, shapeOf } from '../schema.ts';
import { SecretFinder } from '../secrets.ts';
import type { FormPayload, FormViewData } from '../types.ts';

export const form: Kind<FormPayload, FormViewData> = {
  keys: ['schema', 'title', 'values', 'submitTool', 'submitLabel'],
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

  summarize: summarizeForm,
  grid: (payload) => ({
    headers: ['field', 'type', 'required', 'value', 'description'],
    rows: fieldRows(payload),
  }),
  view: ({ schema, title, values, submitTool, submitLabel, cannotSubmit }) => ({
    schema,
    title,
    values,
    submitTool,
    submitLabel,
    cannotSubmit,
  }),
};

type FieldRow = [name: string, type: string, required: boolean, value: Json, description: string | null];

function summarizeForm(payload: FormPayload, room: number): string {
  const rows = fieldRows(payload);
  const outcome = payload.submitTool ? `calls ${oneLine(payload.submitTool, 128)}` : 'sends the values to the chat';
  const use = payload.cannotSubmit
    ? ', only shown. It cannot be submitted'
    : ` for the person to fill in. Submitting it ${outcome}`;
  const first = `${heading('Form', payload.title)}: ${count(rows.length, 'field')}${use}.`;
  return listWithin(first, rows, room, ([name, type, required, value]) => {
    const facts = [oneLine(type, 160), required && 'required', value !== null && `now ${oneLine(value, 60)}`];
    return `- ${oneLine(name, 60)}: ${facts.filter(Boolean).join('; ')}`;
  });
}

function fieldRows({ schema, values = {} }: FormPayload): FieldRow[] {
  const whole = shapeOf(schema, schema);
  const always: Property[] = whole.type === 'object' ? whole.properties : [['value', schema, true]];
  const dependent = whole.type === 'object' ? dependentProperties(whole.schema, schema) : [];
  const secrets = new SecretFinder(schema);
  return [...always, ...dependent].map(([name, property, required], index) => {
    const shape = shapeOf(property, schema);
    const prefilled = Object.hasOwn(values, name) ? values[name] : shape.schema.default;
    const value = isConsent(shape) ? null : (prefilled ?? null);
    const type = typeText(shape) + (index < always.length ? '' : ', depending on other fields');
    return [name, type, required, secrets.inField(name, value), stringOf(shape.schema.description) ?? null];
  });
}

function typeText(shape: FieldShape): string {
  const { minimum, maximum, format } = shape.schema;
  const bound = (word: string, value: Json | undefined): string =>
    typeof value === 'number' && Math.abs(value) < Number.MAX_SAFE_INTEGER ? ` ${word} ${value}` : '';
  if (isConsent(shape)) return 'a box that the person must tick';
  switch (shape.type) {
    case 'choice':
    case 'choices':
      return `${shape.type === 'choice' ? 'one' : 'any'} of ${commaList(shape.options.map(({ value }) => oneLine(value, 40)))}`;
    case 'object':
      return `object with ${commaList(shape.properties.map(([name]) => name))}`;
    default:
      return (stringOf(format) ?? shape.type) + bound('from', minimum) + bound('up to', maximum);
  }
}
