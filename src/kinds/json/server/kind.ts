import type { Kind } from '../../../content/kind.ts';
import { OwnedJson } from '../../../data/reader/json/json-pieces.ts';
import { readLocale } from '../../../data/values/locale.ts';
import type { JsonPayload, JsonViewData } from '../types.ts';

// The code that answers is loaded at the first result, so that a server starts sooner.
export const json: Kind<JsonPayload, JsonViewData> = {
  keys: ['value', 'title', 'locale'],
  parse: (fields, intake) => ({
    value: intake.required(fields, 'value', (value) =>
      value instanceof OwnedJson ? intake.adopt(value.value, value.bytes) : intake.json(value),
    ),
    ...intake.optional(fields, 'title', intake.string),
    ...intake.optional(fields, 'locale', (value) => readLocale(value, intake)),
  }),
  summarize: async (...given) => (await import('./summary.ts')).summarizeJson(...given),
  grid: async (payload, part) => (await import('./tables.ts')).gridAt(payload, '$', part),
  tableAt: async (...given) => (await import('./tables.ts')).tableAt(...given),
  read: async (...given) => (await import('./read.ts')).readJson(...given),
  view: async (...given) => (await import('./first-view.ts')).firstView(...given),
  page: async (...given) => (await import('./pages.ts')).jsonPage(...given),
};
