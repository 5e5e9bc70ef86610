// Servers say in many ways that their rows are one page, or were cut off. A count or a sum of those is not the whole.
import { type Fields, isRecord } from '../../base/intake.ts';
import { oneLine } from '../../base/text.ts';

const MAX_KEYS = 100;
const MAX_DEPTH = 3;

// These are tried on a key in lower case, with only its letters.
const MORE =
  /truncated$|^(has|is)?(more|next)(pages?|results|rows|records|items|data|available)?$|^(is)?(incomplete|partial|limited|capped)(results?|data)?$|limit(reached|exceeded|hit)|exceeded\w*limit/;
const LAST = /^(is)?(last(page)?|done|complete)$/;
const NEXT =
  /^(odata)?next(page|records|chunk|results)?(token|cursor|ur[il]|link|offset|marker|key|id|index)?$|^(continuation|page|pagination)(token|cursor)$|^(cursor|after|continue|lastevaluatedkey)$/;
const EARLIER = /^hasprev(ious)?(page)?$/;
const COUNTED = 'count|rows|results|records|items|hits|size|elements|entries|matches|rowcount|itemcount|found';
const TOTAL = new RegExp(
  `^(total|count|odatacount|rowsbeforelimitatleast|(total|num)(${COUNTED})|(row|result|record)count)$`,
);
const PAGES = /^(totalpages|numpages|pagecount|pages|lastpage)$/;
/** Beside one of these, a `total` is an amount of money. */
const MONEY = /^(subtotal|tax|vat|currency)/;
const SAID_IN_WORDS =
  /\btruncated\b|\b(showing|displaying|returned|first)\b[^.]{0,40}\d (\w+ )?(out )?of (about |over )?\d|\bmore (rows|results|records|items) (are )?available|\b\d+ more (rows|results|records|items)\b/i;

interface Fact {
  /** As it was written, with the keys that lead to it. */
  path: string;
  key: string;
  value: unknown;
}

/** The rows, as far as what stands beside them may speak of them. */
export interface Counted {
  /** The key that they are under. */
  name: string;
  length: number;
  /** With those of the other tables of the same value. */
  allLength?: number;
}

/** A sentence if the rows seem to be only a part. `around` has the objects that they lie in, the nearest first. */
export function cautionOnPart(around: readonly unknown[], { name, length, allLength }: Counted): string | undefined {
  const facts = around.flatMap((object) => (isRecord(object) ? factsIn(object, '', name, around, 1) : []));
  const find = (keys: RegExp, fits: (value: unknown) => boolean): Fact | undefined =>
    facts.find(({ key, value }) => keys.test(key) && fits(value));
  const is = (flag: boolean) => (value: unknown) => value === flag || value === String(flag);
  const isAbove = (least: number) => (value: unknown) =>
    /^\d{1,15}$/.test(typeof value === 'object' ? '' : String(value)) && Number(value) > least;
  const isTotal = (value: unknown): boolean => isAbove(length)(value) && Number(value) !== allLength;
  const own = lettersOf(name);

  const flag = find(MORE, is(true)) ?? find(LAST, is(false)) ?? find(EARLIER, is(true));
  const total =
    find(new RegExp(`^((total|num)${own}|${own}(total|count))$`), isTotal) ??
    find(find(MONEY, () => true) ? /^total(count|rows)$/ : TOTAL, isTotal);
  const isSaidLast = facts.some(({ key, value }) => /^has(more|next)/.test(key) && is(false)(value));
  const next = isSaidLast ? undefined : find(NEXT, (value) => Boolean(value) && value !== true && value !== '0');
  const counted = total ?? (flag ? undefined : find(PAGES, isAbove(1)));
  const signs = [flag, counted].flatMap((fact) => (fact ? `${fact.path} is ${fact.value}` : []));
  if (signs.length === 0 && next) signs.push(`${next.path} leads to more`);
  return signs.length > 0 ? `The rows ${flag ? 'are' : 'may be'} only a part: ${signs.join(', and ')}.` : undefined;
}

/** The same for the lines of words around the rows. */
export function cautionInWords(lines: readonly string[]): string | undefined {
  const line = lines.find(
    (each) => SAID_IN_WORDS.test(each) && !/\b(\d[\d,]*) (\w+ )?(out )?of \1\b(?!,\d)|not truncated/i.test(each),
  );
  return line && `The rows may be only a part: "${oneLine(line, 100)}"`;
}

function factsIn(object: Fields, parent: string, name: string, around: readonly unknown[], depth: number): Fact[] {
  const keys = Object.keys(object);
  return (keys.length > MAX_KEYS ? [] : keys).flatMap((written) => {
    const fact = { path: parent + oneLine(written, 40), key: lettersOf(written), value: object[written] };
    const { path, key, value } = fact;
    if (Array.isArray(value) || around.includes(value)) return [];
    if (!isRecord(value)) return [fact];
    // Elasticsearch gives its total as an object, and an object with a list like ours speaks of that list.
    if (key === 'total' && 'value' in value) return [{ ...fact, value: value.value }];
    const isOthers = Object.hasOwn(value, name) || /^_?(shards|clusters)$/.test(written);
    const inner = depth < MAX_DEPTH && !isOthers ? factsIn(value, `${path}.`, name, around, depth + 1) : [];
    return inner.some((each) => each.value) && key !== 'cursor' ? [fact, ...inner] : inner;
  });
}

function lettersOf(key: string): string {
  return key
    .slice(0, 100)
    .toLowerCase()
    .replace(/[^a-z]/g, '');
}
