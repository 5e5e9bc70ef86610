import type { Kind } from '../../../content/kind.ts';
import type { JsonPayload, JsonViewData } from '../types.ts';

export const json: Kind<JsonPayload, JsonViewData> = {
  parse: (fields, intake) => ({
    value: intake.required(fields, 'value', intake.json),
    ...intake.optional(fields, 'title', intake.string),
  }),
  summarize: ({ value }) => JSON.stringify(value),
  grid: ({ value }) => ({ headers: ['text'], rows: [[JSON.stringify(value)]] }),
  view: ({ value }) => ({ text: JSON.stringify(value) }),
};
