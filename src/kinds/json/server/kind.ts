// The server's half of JSON: the check of the payload, and which module answers each request.

import { jsonLength } from '../../../base/json-length.ts';
import type { Kind } from '../../../content/kind.ts';
import { OwnedJson } from '../../../data/reader/json/json-pieces.ts';
import { readLocale } from '../../../data/values/locale.ts';
import { HeldJson } from '../held-json.ts';
import { jsonPage, jsonTop } from '../pages.ts';
import { wholeJson } from '../sketch.ts';
import type { JsonPayload, JsonViewData } from '../types.ts';
import { readJson } from './read.ts';
import { summarizeJson } from './summary.ts';
import { gridAt, tableAt } from './tables.ts';

export const json: Kind<JsonPayload, JsonViewData> = {
  keys: ['value', 'title', 'locale'],
  parse: (fields, intake) => ({
    value: intake.required(fields, 'value', (value) =>
      value instanceof OwnedJson ? intake.adopt(value.value, value.bytes) : intake.json(value),
    ),
    ...intake.optional(fields, 'title', intake.string),
    ...intake.optional(fields, 'locale', (value) => readLocale(value, intake)),
  }),
  summarize: summarizeJson,
  grid: (payload, part) => gridAt(payload, '$', part),
  tableAt,
  read: readJson,
  view(payload, room, part) {
    const { title, value } = payload;
    const held = HeldJson.of(payload, part);
    const left = room - jsonLength({ title, whole: 0 }, Infinity);
    const whole = wholeJson(held, value, left);
    return whole && jsonLength(whole, left) <= left ? { title, whole } : { title, ...jsonTop(held, left) };
  },
  page: (payload, request, part, signal) => jsonPage(HeldJson.of(payload, part), request, signal),
};
