// Notices a column of text whose cells have a size, which their order as text does not follow: 900Mi is less than 12Gi.
import type { Cells } from '../cells/cells.ts';

const SAMPLED_TEXTS = 100;
const LONGEST_TEXT = 50;

const BYTES = '[kKMGTP]i?B?|[kmgt]b|B|bytes';
const TIME = '[nµum]?s|m|h|d|w|y|(sec|second|min|minute|hr|hour|day|week|mon|month|year)s?';
const OTHER = '[kmc]m|[km]?g|lbs?|oz|m?[lL]|[kMG]?(Wh?|Hz)';
/** One or more numbers that each have a unit, as in `1.5GB`, `3h12m` and `2 days ago`. */
const AMOUNT = new RegExp(String.raw`^(\d+([.,]\d+)? ?(${BYTES}|${TIME}|${OTHER}) ?)+(ago)?$`);
/** A clock among numbers and abbreviations, as in `Wed Oct  5 10:00:00 2022` and `1 day 02:00:00`. */
const WITH_CLOCK = /^(?=.*\d:\d\d:\d\d)([-+\d:./, ]|\b[A-Za-z]{3,4}\b)+$/;
/** These sort rightly as text. */
const PLAIN_CLOCK = /^\d\d:\d\d:\d\d(\.\d+)?$/;

/** Says why the order of the cells is in doubt, if most of the first distinct ones are such. */
export function measureDoubt({ dictionary }: Cells): string | undefined {
  const length = Math.min(dictionary?.texts.length ?? 0, SAMPLED_TEXTS);
  const texts = Array.from({ length }, (_, code) => dictionary?.texts.at(code).trim() ?? '').filter(Boolean);
  const mostWith = (pattern: RegExp): string[] => {
    const found = texts.filter((text) => text.length <= LONGEST_TEXT && pattern.test(text));
    return found.length > Math.max(1, 0.6 * texts.length) ? found : [];
  };
  const [amount] = mostWith(AMOUNT);
  if (amount) return `${amount} has a unit that is not read`;
  const time = mostWith(WITH_CLOCK).find((text) => !PLAIN_CLOCK.test(text));
  return time && `${time} is a time in a form that is not read`;
}
