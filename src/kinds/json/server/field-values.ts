// Tells the model what the fields in the lists of some JSON hold: the texts of each, or the range of its numbers, and
// the keys of each map. The shape has only their names and types.
import { pathTo, shownPath } from '../../../base/json.ts';
import {
  type Claim,
  namesFirst,
  namesRecords,
  type Offer,
  priceFactor,
  type Samples,
  sampleOffers,
  shareOut,
} from '../../../base/samples.ts';
import { oneLine } from '../../../base/text.ts';
import { distinct, TextMap } from '../../../base/text-map.ts';
import type { Work } from '../../../base/work.ts';
import { RANGE_PRICES } from '../../../data/messages.ts';
import { LISTED_TEXTS } from '../../../data/table-source.ts';
import { lookalikesAmong } from '../../../data/values/text.ts';
import type { ValueShape } from './shape.ts';

const LEAD = 'In the lists:';
/** More than a summary has room for. */
const MAX_SHAPES = 200;
/** These lines have about this share of a summary, of whose whole room the names get theirs. */
const NAMES_ROOM = 0.65;
const MAX_PATH_LENGTH = 100;
/** Counting stops at so many distinct texts, which are then only samples. */
const MAX_COUNTED = 2_000;
const VALUES_PER_STEP = 8_192;
/** To look up a text of this length takes as long as one more value. */
const CHARACTERS_PER_VALUE = 64;

/** A line for each field that there is room for, such as `- orders[*].status: open, shipped`. */
export function* fieldValues(root: ValueShape, room: number): Work<string> {
  if (room <= LEAD.length) return '';
  const claims: Claim[] = [];
  let hasNames = false;
  /** The outermost names come first. */
  const asNames = (offers: Offer[]): Offer[] => {
    if (hasNames) return offers;
    hasNames = true;
    return namesFirst(offers, room / NAMES_ROOM);
  };
  const waiting = [{ shape: root, path: '', name: '', isInList: false }];
  for (const [turn, { shape, path, name, isInList }] of waiting.entries()) {
    if (turn === MAX_SHAPES || path.length > MAX_PATH_LENGTH) break;
    const claim = (label: string, offers: Offer[]): void => {
      const lines = offers.map(({ text, price }) => ({
        text: `\n- ${label}: ${text}`,
        price: price * priceFactor(path),
      }));
      claims.push({ least: '', offers: lines });
    };
    const { fields, items, entries, types } = shape;
    if (isInList && types.has('string')) {
      const samples = yield* textsOf(shape);
      const offers = sampleOffers(name, samples, room);
      claim(path, namesRecords(name, samples.distinct ?? 0, shape.count) ? asNames(offers) : offers);
    } else if (isInList && types.has('number') && !path.endsWith('[*]')) {
      // The numbers of a bare list, such as a point's coordinates, may be of different things.
      claim(path, [{ text: yield* rangeOf(shape), price: RANGE_PRICES.number }]);
    }
    if (entries) {
      const known = types.get('object') === 1 ? entries.most : undefined;
      const offers = sampleOffers('key', { texts: entries.firstKeys, distinct: known }, room);
      claim(`keys of ${shownPath(path)}`, known && namesRecords('name', known, known) ? asNames(offers) : offers);
    }
    for (const [key, field] of fields ?? [])
      waiting.push({ shape: field, path: pathTo(path, key), name: key, isInList });
    for (const members of [items, entries]) {
      if (members) waiting.push({ shape: members.shape, path: `${path}[*]`, name, isInList: true });
    }
  }
  const lines = shareOut(claims, room - LEAD.length).join('');
  return lines && LEAD + lines;
}

function* textsOf({ lists }: ValueShape): Work<Samples> {
  const tallies = new TextMap<{ text: string; times: number }>();
  let spent = 0;
  counting: for (const list of lists) {
    for (const text of list) {
      spent += typeof text === 'string' ? 1 + text.length / CHARACTERS_PER_VALUE : 1;
      if (spent >= VALUES_PER_STEP) {
        spent = 0;
        yield;
      }
      if (typeof text !== 'string') continue;
      const tally = tallies.get(text);
      if (tally) tally.times++;
      else if (tallies.set(text, { text, times: 1 }).size > MAX_COUNTED) break counting;
    }
  }
  const texts = [...tallies.values()].sort((one, other) => other.times - one.times).map(({ text }) => text);
  yield;
  return {
    texts: texts.slice(0, LISTED_TEXTS),
    distinct: texts.length > MAX_COUNTED ? undefined : texts.length,
    lookalikes: lookalikesAmong(texts),
  };
}

function* rangeOf({ lists }: ValueShape): Work<string> {
  let [least, most, seen] = [Infinity, -Infinity, 0];
  for (const list of lists) {
    for (const value of list) {
      if (++seen % VALUES_PER_STEP === 0) yield;
      if (typeof value !== 'number') continue;
      if (value < least) least = value;
      if (value > most) most = value;
    }
  }
  return distinct([least, most].map((end) => oneLine(end, 30))).join(' to ');
}
