// How parts that show the same table filter one another. Each part publishes what the person has picked in it as chips,
// and shows the rows that the chips of all the others leave. The dashboard draws the chips, and marks the parts that wait.
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { type Context, createContext } from 'preact';
import { useContext, useLayoutEffect, useMemo } from 'preact/hooks';
import type { Json } from '../base/json.ts';
import { joined, type NamedKey, type Narrowing } from '../data/narrowing.ts';
import type { LinkedTableView } from '../protocol/part.ts';
import type { PartLink } from './view-props.ts';

/** While a brush is dragged, the server is asked only once it has rested this long. */
const DRAG_REST_MS = 150;

/** One thing that the person has filtered by. */
export interface Chip {
  /** Such as `Region: North, West`. */
  label: string;
  narrowing: Narrowing;
  clear(): void;
}

/** All that one part filters by. */
export interface Clause {
  chips: Chip[];
  /** For a chart: whether its chips keep the rows of a step of its keys. Absent if a step may be kept in part. */
  keeps?: ((step: Json[]) => boolean) | undefined;
}

type Clauses = ReadonlyMap<Member, Clause>;

/** What the parts that show one table share. It outlives a refresh. */
export class Linking {
  readonly clauses: Signal<Clauses> = signal(new Map());
  /** The same, but it lags behind a brush that is being dragged. */
  readonly rested: Signal<Clauses> = signal(this.clauses.value);
  /** The chart that has the pointer or the focus, with the keys by whose steps the others fetch their cubes. */
  readonly brushed: Signal<{ member: Member; keys: NamedKey[] } | undefined> = signal();
  /** How many parts are fetching a cube. */
  readonly awaitedCubes: Signal<number> = signal(0);
  #isDragging = false;
  #rest: ReturnType<typeof setTimeout> | undefined;

  publish(member: Member, clause: Clause | undefined): void {
    const clauses = new Map(this.clauses.peek());
    if (clause?.chips.length) clauses.set(member, clause);
    else if (!clauses.delete(member)) return;
    this.clauses.value = clauses;
    this.setDragging(this.#isDragging);
  }

  setDragging(isDragging: boolean): void {
    this.#isDragging = isDragging;
    clearTimeout(this.#rest);
    const settle = (): void => {
      this.rested.value = this.clauses.peek();
    };
    if (isDragging) this.#rest = setTimeout(settle, DRAG_REST_MS);
    else settle();
  }
}

/** What the chips of all but these parts keep, as JSON, so that a signal of it changes only when the rows may. */
export function narrowingBesides(clauses: Clauses, ...left: (Member | undefined)[]): string {
  const chips = [...clauses].flatMap(([member, clause]) => (left.includes(member) ? [] : clause.chips));
  return JSON.stringify(joined(chips.map(({ narrowing }) => narrowing)));
}

/** Why a part's figures are not those of the filters: they are on their way, or they could not be had. */
export interface Waiting {
  error?: string | undefined;
  retry?: (() => void) | undefined;
}

/** One part's place among the linked parts. */
export class Member {
  readonly linking: Linking;
  /** The JSON of the `Narrowing` that the other parts make. */
  readonly among: ReadonlySignal<string>;
  /** The same, as the server is to be asked for it. */
  readonly restedAmong: ReadonlySignal<string>;
  readonly isLagging: ReadonlySignal<boolean>;
  readonly waiting: Signal<Waiting | undefined> = signal();
  /** Whether its view applies the filters. A part that has refreshed itself may no longer have a table. */
  readonly follows: Signal<boolean> = signal(false);

  constructor(linking: Linking) {
    this.linking = linking;
    this.among = computed(() => narrowingBesides(linking.clauses.value, this));
    this.restedAmong = computed(() => narrowingBesides(linking.rested.value, this));
    this.isLagging = computed(() => this.among.value !== this.restedAmong.value);
  }
}

/** A member, with its table as the dashboard's result has it. `handle` is that result's. */
export interface Membership<WholeView = unknown> extends Pick<LinkedTableView<WholeView>, 'columns' | 'whole'> {
  member: Member;
  handle: Json | undefined;
}

export const MembershipContext: Context<Membership | undefined> = createContext<Membership | undefined>(undefined);

/**
 * Nothing unless the part is linked to others. `whole` is a `TableViewData` with every row, from which the part must
 * answer itself, since the host may forward nothing. A part that has refreshed itself has other rows, and gets none.
 * Pass false for `hasTable` if the view has nothing that a filter could change.
 */
export function useMembership<WholeView>(link: PartLink, hasTable = true): Membership<WholeView> | undefined {
  const given = useContext(MembershipContext) as Membership<WholeView> | undefined;
  const membership = useMemo(() => {
    if (!given || !hasTable) return undefined;
    return given.handle === link.address?.handle ? given : { ...given, whole: undefined };
  }, [given, link, hasTable]);
  const member = membership?.member;
  useLayoutEffect(() => {
    if (!member) return;
    member.follows.value = true;
    return () => {
      member.follows.value = false;
    };
  }, [member]);
  return membership;
}

/** Filters the other parts by these chips, for as long as the part is drawn. Make the clause with `useMemo`. */
export function useClause(member: Member | undefined, clause: Clause | undefined): void {
  useLayoutEffect(() => member?.linking.publish(member, clause), [member, clause]);
  useLayoutEffect(() => () => member?.linking.publish(member, undefined), [member]);
}

/**
 * What the other parts leave, for a part that asks the server for each change. A drag does not draw it again at each
 * move: `among` stays as it is until the brush rests, and meanwhile `isLagging` says that the part must wait.
 */
export function useAmong(member: Member | undefined): { among: Narrowing; isLagging: boolean } {
  const rested = member?.restedAmong.value ?? '{}';
  return { among: useMemo(() => JSON.parse(rested), [rested]), isLagging: member?.isLagging.value ?? false };
}

/** Has the dashboard mark the part as one whose figures are of other filters, and say why if they cannot be had. */
export function useWaiting(member: Member | undefined, isWaiting: boolean, { error, retry }: Waiting = {}): void {
  useLayoutEffect(() => {
    if (!member || !isWaiting) return;
    member.waiting.value = { error, retry };
    return () => {
      member.waiting.value = undefined;
    };
  }, [member, isWaiting, error]);
}
