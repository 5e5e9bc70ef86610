import { levelOf } from './level-of.ts';

const MAX_BAR_LENGTH = 1_000;
/** All but words: numbers with their units, such as `3 MiB/s`, and what bars and spinners are drawn with. */
const MOVING = /[\d?] ?(?:[kmgt]?i?b|[kmgsh]|it)(?:\/\w+)?\b|\P{L}/giu;
/** A percentage, a rate or `3/10`. Other numbers may be all that tells two messages apart. */
const PROGRESS = /%|\/s\b|(?<![\d/])\d+\/\d+(?![\d/])|^\D*$/;

/** Whether text that a terminal overwrites is only an earlier state of a bar or spinner, and can go. */
export function isRedrawn(earlier: string, later: string): boolean {
  if (earlier.length > MAX_BAR_LENGTH) return false;
  const words = earlier.replace(MOVING, '');
  return (
    !words ||
    (PROGRESS.test(earlier) &&
      later.slice(0, MAX_BAR_LENGTH).replace(MOVING, '').startsWith(words) &&
      !levelOf(earlier))
  );
}
