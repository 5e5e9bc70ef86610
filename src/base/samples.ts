// Writes sample values for a summary, and shares the summary's room among the columns or fields that have them. A model
// copies these into its filters, so a list says whether it is whole, and a value shows its spaces and where it was cut.
import { meantJson } from './noise.ts';
import { clip, count, cutPoint } from './text.ts';

/**
 * One way to describe something. Offers are taken from the lowest price up, for as long as they fit. A price is about
 * the length of the text, and is less for what helps more to write a question.
 */
export interface Offer {
  text: string;
  price: number;
}

interface ListOffer extends Offer {
  isWhole: boolean;
}

/** What one column or field asks for. `least` is written in any case, and each offer says more than the one before. */
export interface Claim {
  least: string;
  offers: Offer[];
}

/** Some or all of the distinct texts of a column or a field. */
export interface Samples {
  /** The most telling come first. */
  texts: readonly string[];
  /** How many there are in all, if that is known. */
  distinct?: number | undefined;
  /** Sets of texts that differ only in case, accents or spaces. */
  lookalikes?: readonly string[][];
}

const VALUE_LENGTH = 80;
/** A whole list also tells which values do not occur, so it is worth this many times its length in samples. */
const WHOLE_LIST_WORTH = 3;
/** A sample costs its length up to this, so that titles are not passed over for being long. */
const MOST_SAMPLE_PRICE = 18;
/** For the words around a list. */
const LIST_PRICE = 10;
/** Each further sample says less, so that after this many they cost double. */
const TELLING_SAMPLES = 10;
const [MOST_SAMPLES, MOST_NAMES] = [40, 150];
/** A list of up to this many records is of things to be looked up by name, more than of data to be summed up. */
const MOST_NAMED_RECORDS = 200;
/** The share of a summary that their names get before all else. */
export const NAMES_SHARE = 0.55;
const LISTED_SPELLINGS = 3;

/** Without quotes, such a text could be read as several, as cut, or as one with other spaces. */
const UNCLEAR = /^$|^ | $| {2}|, |,$|[;"…\\\p{C}]|[^\S ]/u;
const UNSEEN = /(?! )[\p{Z}\p{Cc}\p{Cf}]/gu;
const NESTED = /^(\{"|\[[[{"\d-])/;
/** An address, a hash, a UUID, or a token in base 64. */
const OPAQUE = /^[a-z]+:\/\/|^[\da-f-]{24,}$|^(?=.*\d)(?=(.*[a-z][A-Z]){2})[\w+/=-]{16,}$/;
const CODE = /^\S*\d\S*$/;
const TITLING = /^[^.]*(name|title|label|subject|summary|path|file)$/i;
const NAMING = /(name|title|label|subject|summary|login|status|state|category|key)s?$/i;

/** A text as it is, or as a JSON string if it would be unclear. One that was cut has `…` after its quotes. */
export function sampleText(text: string, length: number = VALUE_LENGTH): string {
  if (text.length > length) return `${inQuotes(text.slice(0, cutPoint(text, length - 1)))}…`;
  return UNCLEAR.test(text) ? inQuotes(text) : text;
}

/** A JSON string in which the characters that cannot be seen are escaped too. */
export function inQuotes(text: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(UNSEEN, (unseen) => unseen.split('').map(escaped).join(''));
}

/** What is said of a field deep inside a record, such as `user.plan.name`, costs more than for one at its top. */
export function priceFactor(path: string): number {
  return (1 + path.split('.').length) / 2;
}

/**
 * Ever longer lists of the texts under a name, such as `a, b`. Names and titles cost the least, and addresses and
 * hashes the most. `areAll` says that there are no other texts.
 */
export function listOffers(name: string, texts: readonly string[], areAll: boolean, room: number): ListOffer[] {
  const { worth, most } = appraise(name, texts);
  // A list that could be whole goes on to its end. Of any other, the first values say nearly as much as more would.
  const mayBeWhole = areAll && worth >= 1;
  const offers: ListOffer[] = [];
  let [list, cost] = ['', 0];
  for (const [index, text] of texts.entries()) {
    if (list.length > room || (index >= most && !mayBeWhole)) break;
    list += (list && ', ') + (NESTED.test(text) ? nestedText(text) : sampleText(text));
    cost += Math.min(text.length + 2, MOST_SAMPLE_PRICE) / worth;
    const isWhole = areAll && index === texts.length - 1;
    const factor = isWhole && mayBeWhole ? 1 / WHOLE_LIST_WORTH : 1 + index / TELLING_SAMPLES;
    if (isWhole || index < most) offers.push({ text: list, price: LIST_PRICE + cost * factor, isWhole });
  }
  return offers;
}

/** As `listOffers`, in words that tell a sample from all values: `30 distinct values, such as a, b`, or `a, b, c`. */
export function sampleOffers(name: string, { texts, distinct, lookalikes = [] }: Samples, room: number): Offer[] {
  const counted = distinct === undefined ? [] : [count(distinct, 'distinct value')];
  // A whole list shows all spellings, and any other must point them out.
  const spellings = lookalikes.length > 0 ? `; ${spellingsText(lookalikes)}` : '';
  const lists = listOffers(name, texts, distinct === texts.length, room);
  const whole = lists.find(({ isWhole }) => isWhole);
  const partial = lists
    .filter((list) => list !== whole)
    .map(({ text, price }) => ({ text: [...counted, `such as ${text}`].join(', ') + spellings, price }));
  // The count alone is worth less than a sample, and so is taken only where none fits.
  const least = partial
    .slice(0, 1)
    .flatMap(({ price }) => counted.map((text) => ({ text: text + spellings, price: 2 * price })));
  const offers = [...least, ...partial];
  return whole ? [...offers.filter(({ text }) => text.length < whole.text.length), whole] : offers;
}

/** Whether a column or a field gives each of a few records its name, as the titles of issues do. */
export function namesRecords(name: string, distinct: number, records: number): boolean {
  return records <= MOST_NAMED_RECORDS && distinct >= 0.8 * records && TITLING.test(name);
}

/** The offers of names, priced so that they get their share of the room before any ranges and samples. */
export function namesFirst(offers: readonly Offer[], room: number): Offer[] {
  return offers.map(({ text, price }) => ({ text, price: text.length <= NAMES_SHARE * room ? price / room : price }));
}

/** Such as `spellings vary ("Paris" and "paris ")`, for sets of texts that differ only in case, accents or spaces. */
function spellingsText(sets: readonly string[][]): string {
  const shown = sets
    .slice(0, LISTED_SPELLINGS)
    .map((set) => set.slice(0, LISTED_SPELLINGS).map(inQuotes).join(' and '));
  const isAll = sets.length <= LISTED_SPELLINGS && sets.every((set) => set.length <= LISTED_SPELLINGS);
  return `spellings vary (${shown.join(', ')}${isAll ? '' : ', and others'})`;
}

/** The brackets of a list or an object show where it ends, and quotes would only add escapes. */
function nestedText(json: string): string {
  return clip(meantJson(json.slice(0, 2 * VALUE_LENGTH)), VALUE_LENGTH).replace(/\s/g, ' ');
}

/** How much samples of these texts help to write a question, and how many it takes to show what they are like. */
function appraise(name: string, texts: readonly string[]): { worth: number; most: number } {
  const first = texts.slice(0, 8);
  const mostly = (test: (text: string) => boolean): boolean => first.filter(test).length > first.length / 2;
  if (mostly((text) => OPAQUE.test(text.slice(0, VALUE_LENGTH)))) return { worth: 0.1, most: 1 };
  if (mostly((text) => NESTED.test(text))) return { worth: 0.4, most: 2 };
  if (NAMING.test(name)) return { worth: 3, most: MOST_NAMES };
  if (mostly((text) => text.length > VALUE_LENGTH)) return { worth: 0.2, most: 3 };
  return { worth: 1, most: mostly((text) => CODE.test(text)) ? 8 : MOST_SAMPLES };
}

/** The text that each claim gets, where all may take `spare` characters more than their least. */
export function shareOut(claims: readonly Claim[], spare: number): string[] {
  const taken = claims.map(({ least }) => ({ text: least, rank: -1 }));
  const offers = claims.flatMap(({ offers }, claim) => offers.map((offer, rank) => ({ ...offer, claim, rank })));
  let left = spare;
  for (const { text, claim, rank } of offers.sort((one, other) => one.price - other.price)) {
    const before = taken[claim] as (typeof taken)[number];
    const more = text.length - before.text.length;
    if (rank < before.rank || more > left) continue;
    taken[claim] = { text, rank };
    left -= more;
  }
  return taken.map(({ text }) => text);
}
