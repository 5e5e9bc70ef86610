import type { Kind } from '../../../content/kind.ts';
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

  summarize: async (payload, room) => (await import('./summary.ts')).summarizeForm(payload, room),
  grid: async (payload) => ({
    headers: ['field', 'type', 'required', 'value', 'description'],
    rows: (await import('./summary.ts')).fieldRows(payload),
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
