import { type Context, createContext } from 'preact';
import type { Json } from '../base/json.ts';
import type { Selection } from '../ui/view-props.ts';

/** What is selected in a part and in all the parts inside it, which is what its actions get. */
export class Selections {
  readonly hasActions: boolean;
  readonly #path: string;
  readonly #inner = new Set<Selections>();
  readonly #outer: Selections | undefined;
  #own: Selection | undefined;

  constructor(path: string, hasActions: boolean, outer: Selections | undefined) {
    this.hasActions = hasActions || outer?.hasActions === true;
    this.#path = path;
    this.#outer = outer;
  }

  set(selection: Selection | undefined): void {
    this.#own = selection;
  }

  /** Counts towards the outer part's selection until the function that it gives is called. */
  join(): () => void {
    const siblings = this.#outer ? this.#outer.#inner : undefined;
    siblings?.add(this);
    return () => siblings?.delete(this);
  }

  /** As they are at this moment, in the order of the parts. It waits for any that are still being fetched. */
  async items(): Promise<Json[]> {
    const inner = [...this.#inner].sort((one, other) => one.#path.localeCompare(other.#path, 'en', { numeric: true }));
    return (await Promise.all([this.#own?.items() ?? [], ...inner.map((each) => each.items())])).flat();
  }
}

export const OuterSelection: Context<Selections | undefined> = createContext<Selections | undefined>(undefined);
