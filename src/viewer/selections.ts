import { type Context, createContext } from 'preact';
import type { Selected, Selection } from '../ui/view-props.ts';
import { Watched } from './watched.ts';

/** What is selected in a part and in all the parts inside it, which is what its actions get. */
export class Selections extends Watched {
  /** The part's path as it is drawn now, which a refresh may change. */
  path = '';
  hasOwnActions = false;
  /** The topic under which the model hears how the part is narrowed. It outlasts a refresh, as a link does not. */
  readonly narrowing: object = {};
  /** The label of an action that may be changing these items, until its refresh is drawn. */
  changingBy: string | undefined;
  readonly #inner = new Set<Selections>();
  readonly #outer: Selections | undefined;
  #own: Selection | undefined;

  constructor(outer: Selections | undefined) {
    super();
    this.#outer = outer;
  }

  get hasActions(): boolean {
    return this.hasOwnActions || this.#outer?.hasActions === true;
  }

  /** Nothing while some of it is on its way. */
  get size(): number | undefined {
    return sum(this.#all().map(({ size }) => size));
  }

  /** The same for as long as the same things are selected, in whatever order the parts are. */
  get version(): string {
    const versions = this.#all().flatMap(({ size, version }) => (size === 0 ? [] : version));
    return JSON.stringify(versions.sort());
  }

  /** The label of an action, of a part around this one or inside it, that may be changing some of the same items. */
  get rival(): string | undefined {
    const around = (each: Selections | undefined): Selections[] => (each ? [each, ...around(each.#outer)] : []);
    const inside = (each: Selections): Selections[] => [...each.#inner].flatMap((one) => [one, ...inside(one)]);
    return [...around(this.#outer), ...inside(this)].find(({ changingBy }) => changingBy)?.changingBy;
  }

  set(selection: Selection | undefined): void {
    this.#own = selection;
    this.changed();
  }

  /** Counts towards the outer part's selection until the function that it gives is called. */
  join(): () => void {
    const siblings = this.#outer ? this.#outer.#inner : undefined;
    siblings?.add(this);
    return () => {
      siblings?.delete(this);
      this.changed();
    };
  }

  /** As they are at this moment, in the order of the parts. It waits for any that are still being fetched. */
  async take(): Promise<Selected> {
    const all = await Promise.all(this.#all().map((each) => each.take()));
    return {
      items: all.flatMap(({ items }) => items),
      size: sum(all.map(({ size }) => size)) as number,
      hidden: sum(all.map(({ hidden }) => hidden)),
    };
  }

  protected override changed(): void {
    super.changed();
    this.#outer?.changed();
  }

  #all(): Selection[] {
    const inner = [...this.#inner].sort((one, other) => one.path.localeCompare(other.path, 'en', { numeric: true }));
    return [...(this.#own ? [this.#own] : []), ...inner.flatMap((each) => each.#all())];
  }
}

/** Not known if one of them is not. */
function sum(counts: (number | undefined)[]): number | undefined {
  return counts.includes(undefined) ? undefined : (counts as number[]).reduce((total, each) => total + each, 0);
}

export const OuterSelection: Context<Selections | undefined> = createContext<Selections | undefined>(undefined);
