import type { Kind } from '../kind.ts';
import { heading } from '../text.ts';

export const form: Kind<'form'> = {
  parse: (fields, intake) => ({
    schema: intake.required(fields, 'schema', intake.jsonObject),
    ...intake.optional(fields, 'title', intake.string),
  }),
  summarize: ({ schema, title }) => `${heading('Form', title)}: ${JSON.stringify(schema)}`,
  grid: ({ schema }) => ({ headers: ['key', 'value'], rows: Object.entries(schema) }),
  view: ({ schema, title }) => ({ schema, title }),
};
