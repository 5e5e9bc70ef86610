import type { Kind } from '../kind.ts';
import { count, heading } from '../text.ts';
import { byteLength } from './model.ts';

export const image: Kind<'image'> = {
  parse: (fields, intake) => ({
    data: intake.required(fields, 'data', intake.string),
    mime: intake.required(fields, 'mime', intake.string),
    ...intake.optional(fields, 'alt', intake.string),
    ...intake.optional(fields, 'showModel', intake.boolean),
  }),
  summarize: (payload) => `${heading('Image', payload.alt)}: ${payload.mime}, ${count(byteLength(payload), 'byte')}.`,
  grid: ({ alt, mime }) => ({ headers: ['alt', 'mime'], rows: [[alt ?? null, mime]] }),
  view: ({ data, mime, alt }) => ({ data, mime, alt }),
};
