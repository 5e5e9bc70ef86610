import type { Kind } from '../../../content/kind.ts';
import type { CodePayload, CodeViewData } from '../types.ts';

export const code: Kind<CodePayload, CodeViewData> = {
  parse: (fields, intake) => ({
    text: intake.required(fields, 'text', intake.string),
    ...intake.optional(fields, 'language', intake.string),
    ...intake.optional(fields, 'title', intake.string),
  }),
  summarize: ({ text }) => text,
  grid: ({ text }) => ({ headers: ['text'], rows: [[text]] }),
  view: ({ text }) => ({ text: text }),
};
