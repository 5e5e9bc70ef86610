// The views that the person has gone through by actions that navigate. The last is in sight. The others stay drawn, so
// that going back finds each as it was left.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { type Signal, signal } from '@preact/signals';
import { type Context, createContext } from 'preact';
import { digestOf } from '../../base/hashes.ts';
import { type Json, objectOf } from '../../base/json.ts';
import { clip, oneLine } from '../../base/text.ts';
import { heldHandle, textOf } from '../../protocol/result-text.ts';
import { resultUri } from '../../protocol/view-protocol.ts';
import { tellModel } from '../../ui/model-context.ts';
import type { Description, DrawnPart } from '../../ui/view-props.ts';
import { keptState, resultAt, TRAIL_STATE } from '../kept-state.ts';
import type { Position } from './position.ts';

/** The most views that may be open beyond the first. Each stays drawn, and so takes memory. */
export const MAX_DEPTH = 20;
const NAME_LENGTH = 80;

/** A view on the trail, as a reload brings it back. */
export type Opened = {
  /** The label of the action that opened it. */
  label: string;
  /** Absent for a result that is only text, or is not held. */
  handle?: string | undefined;
  /** Its result repeats a secret, so the model gets neither its title nor its handle. */
  hasSecret?: boolean | undefined;
};

/** One view on the trail. */
export class Step {
  readonly trail: Trail;
  readonly result: CallToolResult;
  readonly opened: Opened;
  /** The first view's is 0. */
  readonly depth: number;
  /** Where the person was in it when they left. */
  position: Position | undefined;
  readonly #title = signal('');
  #refresh: (() => unknown) | undefined;
  /** Something that the person did in a later view may have changed this one's data. */
  #isStale = false;

  constructor(trail: Trail, depth: number, result: CallToolResult, opened: Opened) {
    this.trail = trail;
    this.depth = depth;
    this.result = result;
    this.opened = opened;
  }

  get name(): string {
    return oneLine(this.#title.value || this.opened.label, NAME_LENGTH);
  }

  /** What the names of its parts' kept state begin with. */
  get stateName(): string {
    return this.depth === 0 ? '' : `${this.depth} ${digestOf(this.opened.handle ?? '')}\n`;
  }

  get isInSight(): boolean {
    return this.trail.current === this;
  }

  /** Its outermost part gives it a name, and a way to refresh it. */
  show(part: DrawnPart | undefined, refresh: () => unknown): void {
    const { title } = objectOf(part?.view as Json);
    this.#title.value = typeof title === 'string' ? title.trim() : '';
    this.#refresh = refresh;
  }

  refreshIfStale(): void {
    if (this.#isStale) this.#refresh?.();
    this.#isStale = false;
  }

  /** Has the views before this one refreshed when the person comes back to them. */
  outdateEarlier(): void {
    for (const step of this.trail.steps.slice(0, this.depth)) step.#isStale = true;
  }
}

export class Trail {
  readonly #steps: Signal<Step[]>;
  /** The steps after the first. It is null until the person has first left that. */
  readonly #kept: Signal<Json>;

  constructor(first: CallToolResult) {
    this.#kept = keptState()?.keep(() => TRAIL_STATE, null) ?? signal(null);
    const restored = ((this.#kept.peek() ?? []) as Opened[]).map(
      (opened, index) => new Step(this, index + 1, resultAt(opened.handle as string, opened.label), opened),
    );
    const start = new Step(this, 0, first, { label: 'Start', handle: heldHandle(textOf(first)) });
    this.#steps = signal([start, ...restored]);
  }

  get steps(): readonly Step[] {
    return this.#steps.value;
  }

  get current(): Step {
    return this.steps.at(-1) as Step;
  }

  open(result: CallToolResult, opened: Opened): void {
    this.#change([...this.steps, new Step(this, this.steps.length, result, opened)]);
  }

  /** Closes all the views after this one. */
  backTo(step: Step): void {
    this.#change(this.steps.slice(0, step.depth + 1));
    step.refreshIfStale();
  }

  /** Tells the model which view the person sees, until the function that it gives is called. */
  tell(): () => void {
    if (this.#kept.peek() !== null) tellModel('place', this, describe(this.steps));
    return () => tellModel('place', this, undefined);
  }

  #change(steps: Step[]): void {
    const opened = steps.slice(1).map((step) => step.opened);
    const lost = opened.findIndex(({ handle }) => handle === undefined);
    this.#kept.value = (lost < 0 ? opened : opened.slice(0, lost)) as Json;
    this.#steps.value = steps;
  }
}

function describe(steps: readonly Step[]): Description {
  const names = steps.map(({ name, opened }) => JSON.stringify(opened.hasSecret ? opened.label : name));
  const { handle, hasSecret } = (steps.at(-1) as Step).opened;
  const held = handle && !hasSecret ? `, which is ${resultUri(handle)}` : '';
  if (steps.length === 1) return () => `The person is back at the first view${held}, and sees none that they opened.`;
  return (room) => {
    const lead = `The person now sees only the view ${clip(names.at(-1) as string, room / 4)}${held}. `;
    return clip(`${lead}The views before it are out of sight: ${names.slice(0, -1).join(' > ')}.`, room);
  };
}

/** The view in which a part is drawn. */
export const StepContext: Context<Step | undefined> = createContext<Step | undefined>(undefined);
