// The page's one tree of parts. A node stands for a part for as long as it is drawn, and holds what the person has done
// to it. A refresh gives the part other data and leaves its node alone. Actions and refreshes hang on these nodes.
import { effect, type Signal, signal } from '@preact/signals';
import { type Context, createContext } from 'preact';
import type { Json } from '../base/json.ts';
import type { Action } from '../protocol/part.ts';
import type { Scene } from '../protocol/view-protocol.ts';
import type { Description, DrawnPart, PartLink, Selected, Selection } from '../ui/view-props.ts';
import { type KeptState, keptState } from './kept-state.ts';
import type { Step } from './trail/trail.ts';

/** The result that a part's data comes from. */
export type Origin = Pick<Scene, 'handle' | 'madeAt'> & Partial<Pick<PartLink, 'askedAt'>>;

/** A part's data, as one result has it. */
export interface Shown {
  part: DrawnPart;
  origin: Origin;
}

/** What an action runs on. */
export type Chosen = Pick<Selection, 'size' | 'version' | 'take'>;

export class PartNode {
  /** The view on the trail in which it is drawn. */
  readonly step: Step;
  /** The part inside which this one is drawn. */
  readonly outer: PartNode | undefined;
  /**
   * The outer part, if this one is of the same result. An action's answer or a chart's data table has none, so the
   * actions around it do not get what is selected in it.
   */
  readonly parent: PartNode | undefined;
  /** The part's path as it is drawn now, which a refresh may change. */
  path = '';
  /** What tells the part from the others in its parent, which a refresh may change too. The root of a result has none. */
  name: string | undefined;
  actions: Action[] = [];
  hasLeft = false;
  readonly selection: Signal<Selection | undefined> = signal();
  /** It is in a tab that is not open. */
  readonly isHidden: Signal<boolean> = signal(false);
  readonly #inner = signal<PartNode[]>([]);
  /** How many things in this part still show the data from before a refresh. */
  readonly #outdated = signal(0);
  readonly #state = new Map<string, Signal<Json>>();
  /** Nothing for a part that a reload does not bring back, such as an action's answer. */
  readonly kept: KeptState | undefined;

  constructor(step: Step, outer: PartNode | undefined, name: string | undefined) {
    const parent = name === undefined ? undefined : outer;
    this.step = step;
    this.outer = outer;
    this.parent = parent;
    this.name = name;
    if (parent) this.kept = parent.kept;
    else if (!outer) this.kept = keptState();
  }

  /** The names of the parts that lead to this one, by which it is known after a reload. */
  get fullName(): string {
    return this.parent ? `${this.parent.fullName}${this.name}\n` : this.step.stateName;
  }

  get inner(): readonly PartNode[] {
    return this.#inner.value;
  }

  /** Puts the node in the tree, until the function that it gives is called. */
  join(): () => void {
    const siblings = this.outer ? this.outer.#inner : undefined;
    if (siblings) siblings.value = [...siblings.value, this];
    return () => {
      this.hasLeft = true;
      if (siblings) siblings.value = siblings.value.filter((each) => each !== this);
      for (const state of this.#state.values()) this.kept?.forget(state);
    };
  }

  /** The same signal for each call with one key. */
  state<Value extends Json>(key: string, initial: Value): Signal<Value> {
    let state = this.#state.get(key);
    if (!state) {
      state = this.kept?.keep(() => this.fullName + key, initial) ?? signal(initial);
      this.#state.set(key, state);
    }
    return state as Signal<Value>;
  }

  /** The parts of the same result that are around this one, the nearest first. */
  ancestors(): PartNode[] {
    return this.parent ? [this.parent, ...this.parent.ancestors()] : [];
  }

  /** All the parts around this one, of whichever result, the nearest first. */
  surrounding(): PartNode[] {
    return this.outer ? [this.outer, ...this.outer.surrounding()] : [];
  }

  /** The parts of the same result that are inside this one, in the order in which they are drawn. */
  descendants(): PartNode[] {
    return this.inner
      .filter(({ parent }) => parent === this)
      .sort((one, other) => one.path.localeCompare(other.path, 'en', { numeric: true }))
      .flatMap((child) => [child, ...child.descendants()]);
  }

  get hasActions(): boolean {
    return [this, ...this.ancestors()].some(({ actions }) => actions.length > 0);
  }

  /** The description for the model, which says nothing while another view has taken the place of this part's. */
  whileInSight(describe: Description | undefined): Description | undefined {
    return describe && ((room) => (this.step.isInSight ? describe(room) : ''));
  }

  /** Whether a part inside this one is out of sight in a closed tab that is also inside this one. */
  #hides(part: PartNode): boolean {
    return part !== this && (part.isHidden.value || this.#hides(part.parent as PartNode));
  }

  /** How many things are selected in closed tabs inside this part. */
  get selectedInClosedTabs(): number {
    const hidden = this.descendants().filter((part) => this.#hides(part));
    return hidden.reduce((total, { selection }) => total + (selection.value?.size ?? 0), 0);
  }

  /** What its actions get: what is selected in this part and in the parts inside it, apart from those in closed tabs. */
  wholeSelection(): Chosen {
    const inSight = [this, ...this.descendants()].filter((part) => !this.#hides(part));
    const all = inSight.flatMap(({ selection }) => selection.value ?? []);
    const versions = all.filter(({ size }) => size !== 0).map(({ version }) => version);
    return {
      size: sumIfKnown(all.map(({ size }) => size)),
      // A refresh may put the parts in another order.
      version: JSON.stringify(versions.sort()),
      async take(): Promise<Selected> {
        const taken = await Promise.all(all.map((each) => each.take()));
        return {
          items: taken.flatMap(({ items }) => items),
          size: sumIfKnown(taken.map(({ size }) => size)) as number,
          hidden: sumIfKnown(taken.map(({ hidden }) => hidden)),
        };
      },
    };
  }

  /** Says that the part still shows the data from before a refresh, until the function that it gives is called. */
  markOutdated(): () => void {
    this.#outdated.value++;
    return () => void this.#outdated.value--;
  }

  /** Resolves once this part, and all inside it, show the latest data that they were given. */
  async untilDrawn(): Promise<void> {
    // A part that has just been fetched passes its mark on to its view, so there may be none for a moment.
    while (this.#isOutdated()) await until(() => !this.#isOutdated());
  }

  #isOutdated(): boolean {
    return this.#outdated.value > 0 || this.inner.some((each) => each.#isOutdated());
  }
}

/** Resolves once `holds` is true. It is asked again whenever a signal that it read changes. */
export function until(holds: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    effect(function () {
      if (!holds()) return;
      this.dispose();
      resolve();
    });
  });
}

function sumIfKnown(counts: (number | undefined)[]): number | undefined {
  return counts.includes(undefined) ? undefined : (counts as number[]).reduce((total, each) => total + each, 0);
}

export const OuterPart: Context<PartNode | undefined> = createContext<PartNode | undefined>(undefined);

export const NO_ORIGIN: Origin = {};

export const OriginContext: Context<Origin> = createContext(NO_ORIGIN);
