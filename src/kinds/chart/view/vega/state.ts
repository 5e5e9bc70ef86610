// Carries the person's choices from one drawing of a chart to the next.

import { changeset } from 'vega';
import type { RunningChart } from '../../vega/view.ts';
import type { Ranges } from '../drawing.ts';
import type { Brush } from './brushes.ts';
import { RECORD_ID } from './selections.ts';

export interface SavedChoices {
  inputs: [name: string, value: unknown][];
  stores: [name: string, entries: object[]][];
  brushes: Ranges[];
  carriers: ReturnType<Brush['carrier']>[];
}

export function inputsOf({ compiled }: RunningChart): string[] {
  return (compiled.signals ?? []).flatMap((signal) => ('bind' in signal ? signal.name : []));
}

export function stateOf(running: RunningChart, brushes: Brush[]): SavedChoices {
  const { view, compiled } = running;

  const stores = (compiled.data ?? []).filter(({ name }) => name.endsWith('_store'));
  return {
    inputs: inputsOf(running).map((name) => [name, view.signal(name)]),
    stores: stores.map(({ name }) => [name, view.data(name)]),
    brushes: brushes.map((brush) => brush.get()),
    carriers: brushes.map((brush) => brush.carrier()),
  };
}

/** A brush writes to its store as it moves, so the stores come last, with the values that the person chose. */
export async function restore({ view }: RunningChart, brushes: Brush[], state: SavedChoices): Promise<void> {
  for (const [name, value] of state.inputs) view.signal(name, value);
  for (const [index, ranges] of state.brushes.entries()) brushes[index]?.set(ranges);
  await view.runAsync();

  for (const [name, entries] of state.stores)
    view.change(
      name,
      changeset()
        .remove(() => true)
        .insert(entries.map(withoutId)),
    );
  await view.runAsync();
}

/**
 * As `restore`, in a drawing of other data. Each brush fills its own store, so that it selects what it is seen to
 * cover. A mark that was selected by its place among the records cannot be known again.
 */
export async function carryOver(running: RunningChart, brushes: Brush[], state: SavedChoices): Promise<void> {
  const own = stateOf(running, []);
  const stillThere = <Value>(saved: [string, Value][], present: [string, unknown][]): [string, Value][] =>
    saved.filter(([name]) => present.some(([other]) => other === name));
  const isOfBrush = (store: string): boolean => brushes.some(({ name }) => store === `${name}_store`);
  const stores = stillThere(state.stores, own.stores)
    .filter(([name]) => !isOfBrush(name))
    .map(([name, entries]): [string, object[]] => [name, entries.filter((entry) => !(RECORD_ID in entry))]);
  await restore(running, [], { ...state, inputs: stillThere(state.inputs, own.inputs), stores });
  if (brushes.length === state.carriers.length)
    for (const [index, brush] of brushes.entries()) state.carriers[index]?.(brush);
  await running.view.runAsync();
}

/** Vega keeps a record's id under a symbol. */
function withoutId(entry: object): object {
  return Object.fromEntries(Object.entries(entry));
}
