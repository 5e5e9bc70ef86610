// Keeps a linked chart's axes, colours and bins as they are among all rows, whatever records it draws later. An axis
// grows only where a figure would be off it, as the mean of a few rows may be.
import { expressionFunction, type Scale, type Spec, type View } from 'vega';
import type { JsonObject } from '../../../../base/json.ts';
import { transformsOf, unitsOf } from '../../vega/units.ts';
import { transformsIn } from '../../vega/view.ts';

const SIGNAL = 'vitrine_still';
const DISCRETE = /^(band|point|ordinal)$/;
const CONTINUOUS = /^(linear|utc|log|pow|sqrt|symlog)$/;

/** What the expressions get. Vega tells a signal's new value from its old one by identity. */
type Token = object;
const holders = new WeakMap<Token, (name: string, free: unknown[]) => unknown[]>();
expressionFunction(
  'keptStill',
  (token: Token, name: string, free: unknown[]) => holders.get(token)?.(name, free) ?? free,
);

export class Stillness {
  /** A chart of the top ten has other names under another filter. */
  readonly #picksNames: boolean;
  readonly #discrete = new Set<string>();
  /** By the name of a scale or of a bin's extent: what it has among all rows, and what it was last given. */
  readonly #whole = new Map<string, unknown[]>();
  readonly #last = new Map<string, unknown[]>();
  #isHeld = false;
  #hasChanged = false;
  #freed: readonly string[] = [];

  constructor(spec: JsonObject) {
    this.#picksNames = unitsOf(spec)
      .flatMap(transformsOf)
      .some(({ window }) => window);
  }

  /** Changes a compiled specification in place. A twin of each scale follows the records, as the scale itself did. */
  patch(compiled: Spec): void {
    this.#whole.clear();
    const call = (name: string, free: string): { signal: string } => ({
      signal: `keptStill(${SIGNAL}, ${JSON.stringify(name)}, ${free})`,
    });
    compiled.signals?.push({ name: SIGNAL, value: this.#token() });
    compiled.scales = compiled.scales?.flatMap((scale): Scale[] => {
      const { name, type = 'linear' } = scale;
      const isDiscrete = DISCRETE.test(type);
      const followsRecords = JSON.stringify(scale.domain ?? null).includes('"data":') && !isPanned(scale);
      // Slices always fill their circle.
      if (/(^|_)theta$/.test(name)) return [scale];
      if (!followsRecords || (isDiscrete ? this.#picksNames : !CONTINUOUS.test(type))) return [scale];
      if (isDiscrete) this.#discrete.add(name);
      const { domain, ...rest } = scale;
      const twin = `${name}_free`;
      // Only the padding of a continuous axis needs its range. Any other range may depend on the scale itself.
      const free = isDiscrete
        ? { type: 'ordinal', domain }
        : /(^|_)[xy]$/.test(name)
          ? scale
          : { ...scale, range: [0, 1] };
      return [{ ...free, name: twin } as Scale, { ...rest, domainRaw: call(name, `domain(${JSON.stringify(twin)})`) }];
    });
    for (const transform of transformsIn(compiled)) {
      if (transform.type !== 'bin' || !('signal' in transform.extent)) continue;
      transform.extent = call(`bins ${transform.extent.signal}`, transform.extent.signal);
    }
  }

  /** From now on, all stays as it is drawn, but for the scales that are `freed`. It shows once the view has run. */
  hold(view: View, freed: readonly string[]): void {
    this.#isHeld = true;
    if (freed.join() === this.#freed.join()) return;
    this.#freed = freed;
    view.signal(SIGNAL, this.#token());
  }

  /** Whether a scale has changed since this was last asked. */
  takeChange(): boolean {
    const hasChanged = this.#hasChanged;
    this.#hasChanged = false;
    return hasChanged;
  }

  /** The continuous scales that follow the records. */
  get continuous(): string[] {
    return [...this.#whole.keys()].filter((name) => !this.#discrete.has(name) && !name.startsWith('bins '));
  }

  #token(): Token {
    const token = {};
    holders.set(token, (name, free) => {
      if (!this.#isHeld) this.#whole.set(name, free);
      const [next, last] = [this.#domainOf(name, free), this.#last.get(name)];
      // Given the very same list, Vega does not work out the axis again.
      const isSame =
        last?.length === next.length && last.every((value, at) => value?.valueOf() === next[at]?.valueOf());
      if (!isSame) this.#last.set(name, next);
      this.#hasChanged ||= this.#isHeld && !isSame;
      return this.#last.get(name) as unknown[];
    });
    return token;
  }

  #domainOf(name: string, free: unknown[]): unknown[] {
    const whole = this.#whole.get(name) ?? free;
    if (whole === free || name.startsWith('bins ')) return whole;
    if (this.#discrete.has(name)) {
      const known = new Set(whole.map((value) => value?.valueOf()));
      return [...whole, ...free.filter((value) => !known.has(value?.valueOf()))];
    }
    const [from = NaN, to = NaN] = [free[0], free.at(-1)].map(Number);
    if (!Number.isFinite(from + to)) return whole;
    if (this.#freed.includes(name)) return from === to ? whole : free;
    const sign = Math.sign(Number(whole.at(-1)) - Number(whole[0])) || 1;
    const first = sign * from < sign * Number(whole[0]) ? free[0] : whole[0];
    const last = sign * to > sign * Number(whole.at(-1)) ? free.at(-1) : whole.at(-1);
    return whole.with(0, first).with(-1, last);
  }
}

/** The person moves such a scale. A domain that our own layout sets, as for a heat map's colours, is not one. */
function isPanned({ domainRaw }: Scale): boolean {
  return domainRaw !== undefined && !JSON.stringify(domainRaw).includes('callOurs');
}
