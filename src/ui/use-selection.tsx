// Selecting in a list: the state that a view draws, the gestures that change it, and the line that counts it.
import type { VNode } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Json, JsonObject } from '../base/json.ts';
import { memo } from '../base/kept.ts';
import { withSeparators } from '../base/text.ts';
import { MAX_SELECTED } from '../data/arguments.ts';
import { useAsync } from './async.ts';
import { stemOf } from './counterparts.ts';
import { describePicks, inOrder, type Subject } from './describe-picks.ts';
import { useHost } from './host.ts';
import { type Entries, Picking, type PickingState, type PickMap } from './picking.ts';
import type { PartLink, Selection } from './view-props.ts';

export interface Selectable extends Subject {
  /** The items of these ids with nothing left out, for a kind whose picks may be `partial`. */
  fetchWhole?(ids: number[]): Promise<Json[]>;
  /** How many of these a search or a filter hides. Pass a new function whenever the answer may have changed. */
  countHidden?: ((ids: number[]) => Promise<number>) | undefined;
}

export interface Picks
  extends Pick<PickingState, 'shown' | 'lost' | 'waiting' | 'error'>,
    Pick<Picking, 'toggle' | 'extend' | 'replace' | 'update' | 'clear' | 'carryOver'> {
  /** False where neither the model nor an action could use a selection. */
  enabled: boolean;
  /** How many the person cannot see. Nothing while that is not known. */
  hidden: number | undefined;
  /** Runs the action that navigates on this one entry, and leaves the selection alone. Absent if there is none. */
  open: ((entry: Entries) => void) | undefined;
}

/** What is selected in one part, passed on to the model and the actions. */
export function useSelection(link: PartLink, selectable: Selectable): Picks {
  const { offers } = useHost();
  const [picking] = useState(() => new Picking());
  const { countHidden } = selectable;
  // Each selection is counted once, so that the person and the model are told the same number.
  const hiddenIn = useMemo(
    () =>
      memo(async (picks: PickMap) =>
        countHidden && picks.size > 0 ? countHidden([...picks.keys()]).catch(() => undefined) : 0,
      ),
    [countHidden],
  );

  const id = useId();
  const selectionOf = ({ latest, shown, predicate, waiting, version }: PickingState): Selection => ({
    size: waiting ? undefined : shown.size,
    // Under another title, the same keys may stand for other things.
    version: `${id} ${version} ${stemOf(selectable.heading)}`,
    async describe(room) {
      const picks = await latest.catch(() => undefined);
      const subject = { ...selectable, predicate: picks && predicate };
      return describePicks(picks ?? shown, await hiddenIn(picks ?? shown), subject, link, room);
    },
    async take() {
      const picks = await latest;
      const [items, hidden] = await Promise.all([itemsOf(picks, selectable), hiddenIn(picks)]);
      return { items, size: picks.size, hidden };
    },
  });
  const { open, carryOver } = useOpening(link, picking, (state) => ({
    ...selectionOf(state),
    // What is opened is in sight, so the server need not be asked whether a filter hides it.
    async take() {
      const picks = await state.latest;
      return { items: await itemsOf(picks, selectable), size: picks.size, hidden: 0 };
    },
  }));
  const publish = useRef((_: PickingState) => {});
  publish.current = (state) => link.select(selectionOf(state));
  // An action may be pressed before the next render, so each change from the first gesture on is passed on at once.
  useLayoutEffect(() => picking.watch((state) => state.version > 0 && publish.current(state)), [picking]);
  useLayoutEffect(() => {
    if (picking.state.shown.size > 0) publish.current(picking.state);
  }, [hiddenIn, link]);

  const { shown, lost, waiting, error } = picking.state;
  const mayHide = countHidden && shown.size > 0;
  const { value: hidden } = useAsync(useMemo(() => (mayHide ? () => hiddenIn(shown) : undefined), [hiddenIn, shown]));
  const enabled = offers.modelContext || link.hasActions;
  return {
    enabled,
    shown,
    hidden: mayHide ? hidden : 0,
    lost,
    waiting,
    error,
    toggle: (entries) => picking.toggle(entries),
    extend: (anchor, entries) => picking.extend(anchor, entries),
    replace: (entries, predicate) => picking.replace(entries, predicate),
    update: (entries) => picking.update(entries),
    clear: () => picking.clear(),
    open,
    carryOver,
  };
}

/** The item that is being opened is a selection of its own, so that a refresh finds it again as it does the others. */
function useOpening(
  link: PartLink,
  picking: Picking,
  selectionOf: (state: PickingState) => Selection,
): Pick<Picks, 'open' | 'carryOver'> {
  const [opening] = useState(() => new Picking());
  const latest = useRef(selectionOf);
  latest.current = selectionOf;

  async function open(entry: Entries): Promise<void> {
    opening.replace(entry);
    const { version } = opening.state;
    await link.open?.(() => latest.current(opening.state));
    if (opening.state.version === version) opening.clear();
  }

  async function carryOver(find: (picks: PickMap) => Entries, swap: () => void): Promise<void> {
    if (opening.state.waiting || opening.state.shown.size > 0) await opening.carryOver(find, () => {});
    const { version } = opening.state;
    await picking.carryOver(find, () => {
      // One that was opened meanwhile is still known by its place in the old data.
      if (opening.state.version !== version) opening.clear();
      swap();
    });
  }

  return { open: link.open && open, carryOver };
}

async function itemsOf(picks: PickMap, selectable: Selectable): Promise<Json[]> {
  const all = inOrder(picks, selectable);
  const cut = all.flatMap(([id, { partial }]) => (partial ? id : []));
  const whole = cut.length > 0 ? await selectable.fetchWhole?.(cut) : undefined;
  return all.map(([id, { item }]) => whole?.[cut.indexOf(id)] ?? item);
}

/** A line under a part: its size, how much is selected, and a way to clear that. */
export function StatusLine({
  text,
  picks,
}: {
  text: string;
  picks: Pick<Picks, 'shown' | 'hidden' | 'lost' | 'waiting' | 'clear'>;
}): VNode {
  const { shown, hidden, lost, waiting } = picks;
  const dropped = lost > 0 && `${withSeparators(lost)} left the selection in a refresh`;
  const selected = [
    `${withSeparators(shown.size)} selected`,
    shown.size === MAX_SELECTED && 'the most allowed',
    hidden !== 0 && `${hidden ? `${withSeparators(hidden)} of them` : 'some perhaps'} hidden by the search or filters`,
  ].filter(Boolean);
  return (
    <p class="hint status-line">
      <span role="status">
        {[text, shown.size > 0 && selected.join(', '), dropped, waiting && 'selecting…'].filter(Boolean).join(' · ')}
      </span>
      {shown.size > 0 && (
        <button type="button" class="link" onClick={picks.clear}>
          Clear
        </button>
      )}
    </p>
  );
}

/** The gestures that select in a list, by the places of its rows. */
export interface RangeGestures {
  /** The person has moved to another row, so the next range starts there. */
  leave(): void;
  /** The next range starts at this row, unless the person leaves it first. */
  toggle(place: number): void;
  /** Selects from where the range began to `to`. With no range under way, one begins at `from`. */
  extend(from: number, to: number): void;
  /** Selects the whole list, or as much of it as may be selected. `predicate` is a question that keeps just the list. */
  all(total: number, predicate?: JsonObject): void;
  /** Runs the action that navigates on this row alone. Absent if there is none. */
  open: ((place: number) => void) | undefined;
}

/** `list` changes whenever the places do. */
export function useRange(picks: Picks, list: object, entriesAt: (places: number[]) => Entries): RangeGestures {
  const anchor = useRef<{ list: object; place: number }>(undefined);
  const between = (from: number, to: number): Entries => {
    const places: number[] = [];
    const step = to < from ? -1 : 1;
    for (let place = from; place !== to + step && places.length < MAX_SELECTED; place += step) {
      places.push(place);
    }
    return entriesAt(places);
  };
  return {
    open: picks.open && ((place) => picks.open?.(entriesAt([place]))),
    leave() {
      anchor.current = undefined;
    },
    toggle(place) {
      anchor.current = { list, place };
      if (picks.enabled) picks.toggle(entriesAt([place]));
    },
    extend(from, to) {
      if (anchor.current?.list !== list) anchor.current = { list, place: from };
      if (picks.enabled) picks.extend(anchor.current, between(anchor.current.place, to));
    },
    all(total, predicate) {
      anchor.current = undefined;
      if (picks.enabled && total > 0)
        picks.replace(between(0, total - 1), total <= MAX_SELECTED ? predicate : undefined);
    },
  };
}

export function isSelectAll({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): boolean {
  // On a layout with other letters, the key in the place of A does it.
  const isA = /^[a-z]$/i.test(key) ? key.toLowerCase() === 'a' : code === 'KeyA';
  return isA && (ctrlKey || metaKey) && !altKey && !shiftKey;
}
