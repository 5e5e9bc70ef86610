import { type Context, createContext } from 'preact';
import type { Json } from '../base/json.ts';

/** What is selected in a part and in all the parts inside it, which is what its actions get. */
export class Selections {
  readonly hasActions: boolean;
  readonly #path: string;
  readonly #inner = new Set<Selections>();
  readonly #outer: Selections | undefined;
  #own: Json[] = [];

  constructor(path: string, hasActions: boolean, outer: Selections | undefined) {
    this.hasActions = hasActions || outer?.hasActions === true;
    this.#path = path;
    this.#outer = outer;
  }

  set(items: Json[]): void {
    this.#own = items;
  }

  /** Counts towards the outer part's selection until the function that it gives is called. */
  join(): () => void {
    const siblings = this.#outer ? this.#outer.#inner : undefined;
    siblings?.add(this);
    return () => siblings?.delete(this);
  }

  /** In the order of the parts. */
  items(): Json[] {
    const inner = [...this.#inner].sort((one, other) => one.#path.localeCompare(other.#path, 'en', { numeric: true }));
    return [...this.#own, ...inner.flatMap((each) => each.items())];
  }
}

export const OuterSelection: Context<Selections | undefined> = createContext<Selections | undefined>(undefined);
