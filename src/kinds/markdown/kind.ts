import type { Kind } from '../kind.ts';

export const markdown: Kind<'markdown'> = {
  parse: (fields, intake) => ({ text: intake.required(fields, 'text', intake.string) }),
  summarize: ({ text }) => text,
  grid: ({ text }) => ({ headers: ['line'], rows: text.split('\n').map((line) => [line]) }),
  view: ({ text }) => ({ text }),
};
