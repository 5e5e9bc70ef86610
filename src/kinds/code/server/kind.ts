import { OwnedText } from '../../../base/own-copy.ts';
import { count } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import type { CodePayload, CodeViewData } from '../types.ts';

/** Each line takes memory of its own, which the limit on a result's size does not see. */
const MAX_LINES = 10_000_000;

// Loaded at the first result, so that a server starts sooner.
const answers = () => import('./answers.ts');

export const code: Kind<CodePayload, CodeViewData> = {
  keys: ['text', 'language', 'title', 'remark'],
  parse(fields, intake) {
    const owned = fields.text instanceof OwnedText ? fields.text.text : undefined;
    intake.spend(owned?.length ?? 0);
    const text = owned ?? intake.required(fields, 'text', intake.string);
    for (
      let at = 0, lines = 0;
      text.length > MAX_LINES && at < text.length;
      at = text.indexOf('\n', at) + 1 || Infinity
    ) {
      if (++lines > MAX_LINES) intake.fail(`it has more than the limit of ${count(MAX_LINES, 'line')}`);
    }
    return {
      text,
      ...intake.optional(fields, 'language', intake.string),
      ...intake.optional(fields, 'title', intake.string),
      ...intake.optional(fields, 'remark', intake.string),
    };
  },
  summarize: async (...asked) => (await answers()).summarize(...asked),
  grid: async (...asked) => (await answers()).grid(...asked),
  read: async (...asked) => (await answers()).read(...asked),
  view: async (...asked) => (await answers()).view(...asked),
  page: async (...asked) => (await answers()).page(...asked),
};
