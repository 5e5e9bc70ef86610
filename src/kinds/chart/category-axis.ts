// Where both axes of a bar chart hold numbers, tells the one that names the bars from the one that measures them.

/** A column of numbers. A cell that has none is NaN. */
export interface Numbers {
  name: string;
  /** Its currency or `%`. */
  unit?: string | undefined;
  values: Float64Array;
}

/** More numbers or dates than this along the base of bars lie on a continuous axis. */
export const MAX_BANDS = 40;

const ID_WORDS = /^(id|code|zip|zipcode|postcode|sku|key|no|nr|number)$/;
const PERIOD_WORDS = /^(year|yr|fy|decade|quarter|month|week|weekday|day|hour|rank)$/;
const FIGURE_WORDS =
  /^(sum|total|count|mean|avg|average|median|min|max|per|n|amount|value|qty|quantity|sales|revenue|profit|cost)$/;
/** Bars stand upright unless y looks this much more like a category than x does. */
const SIDEWAYS_MARGIN = 2;

export function categoryAxis(x: Numbers, y: Numbers): 'x' | 'y' {
  return categoryScore(y) - categoryScore(x) >= SIDEWAYS_MARGIN ? 'y' : 'x';
}

/** Such as `store_id`. The distance between two ids means nothing. */
export function namesIds(name: string): boolean {
  const words = wordsOf(name);
  return ID_WORDS.test(words.at(-1) ?? '') && !words.some((word) => FIGURE_WORDS.test(word));
}

/** Such as `order_year`. One of these that has no rows has passed all the same. */
export function namesPeriods(name: string): boolean {
  const words = wordsOf(name);
  return PERIOD_WORDS.test(words.at(-1) ?? '') && !words.some((word) => FIGURE_WORDS.test(word));
}

export function holdsYears({ unit, values }: Numbers): boolean {
  const isYear = (value: number): boolean =>
    Number.isNaN(value) || (Number.isInteger(value) && value >= 1_800 && value <= 2_200);
  return !unit && values.every(isYear);
}

/** A name counts for most, since a few figures may look like years or a run of ids by chance. */
function categoryScore(column: Numbers): number {
  const { name, unit, values } = column;
  const isNamedFigure = wordsOf(name).some((word) => FIGURE_WORDS.test(word));
  const isNamedCategory = namesIds(name) || namesPeriods(name);
  const distinct = [...new Set(values)].filter((value) => !Number.isNaN(value));
  const sorted = Float64Array.from(distinct).sort();
  const steps = new Set(sorted.subarray(1).map((value, at) => value - (sorted[at] as number)));
  const isEvenlySpaced = sorted.length > 2 && steps.size === 1;
  const isRising = distinct.every((value, at) => value === sorted[at]);

  let score = 0;
  if (isNamedCategory) score += 6;
  if (isNamedFigure) score -= 3;
  if (unit) score -= 3;
  if (holdsYears(column)) score += 3;
  if (isEvenlySpaced) score += steps.has(1) ? 2 : 1;
  // Fractions that come in order may be doses or the edges of bins.
  if (!isRising && !distinct.every(Number.isInteger)) score -= 2;
  return score;
}

/** The words of a name such as `unitPrice` or `unit_price`, in lower case. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.match(/\p{L}+/gu) ?? [];
}
