import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Json } from '../base/json.ts';
import { count, heading, listWithin, withSeparators } from '../base/text.ts';
import { useHost } from './host.ts';
import type { PartLink } from './view-props.ts';

export const MAX_SELECTED = 1_000;
const DESCRIPTION_LENGTH = 1_500;

/** One selected thing: what actions get, and its line for the model. */
export interface Picked {
  item: Json;
  line: string;
}

export interface Picks {
  /** False where neither the model nor an action could use a selection. */
  enabled: boolean;
  size: number;
  has(id: number): boolean;
  /** Adds each, or with no `Picked` removes it. */
  change(changes: [id: number, picked: Picked | undefined][]): void;
  clear(): void;
}

/** What is selected in one part, passed on to the model and the actions. `noun` names one item, as "row". */
export function useSelection(
  link: PartLink,
  noun: string,
  kind: string,
  title: string | undefined,
  legend = '',
): Picks {
  const { offers } = useHost();
  // One map for the part's life, so that changes that arrive late still add up.
  const [picks] = useState(() => new Map<number, Picked>());
  const [, redraw] = useState({});
  const enabled = offers.modelContext || link.hasActions;
  const publish = (): void => {
    const all = [...picks].sort(([one], [other]) => one - other).map(([, picked]) => picked);
    const first = `The person selected ${count(all.length, noun)} in the ${heading(kind, title)}${legend}:`;
    const description = listWithin(first, all, DESCRIPTION_LENGTH, ({ line }) => `- ${line}`);
    link.select(all.length > 0 ? { description, items: all.map(({ item }) => item) } : undefined);
    redraw({});
  };
  return {
    enabled,
    size: picks.size,
    has: (id) => picks.has(id),
    change(changes) {
      if (!enabled) return;
      for (const [id, picked] of changes) {
        if (!picked) picks.delete(id);
        else if (picks.size < MAX_SELECTED) picks.set(id, picked);
      }
      publish();
    },
    clear() {
      picks.clear();
      publish();
    },
  };
}

/** A line under a part: its size, how much is selected, and a way to clear that. */
export function StatusLine({ text, picks }: { text: string; picks: Picks }): VNode {
  const selected = `${withSeparators(picks.size)} selected${picks.size === MAX_SELECTED ? ', the most allowed' : ''}`;
  return (
    <p class="hint status-line">
      <span role="status">{picks.size > 0 ? `${text} · ${selected}` : text}</span>
      {picks.size > 0 && (
        <button type="button" class="link" onClick={picks.clear}>
          Clear
        </button>
      )}
    </p>
  );
}
