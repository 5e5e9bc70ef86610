import { useMemo, useRef } from 'preact/hooks';
import { objectOf } from '../../../base/json.ts';
import type { Part } from '../../../protocol/part.ts';
import { counterparts } from '../../../ui/counterparts.ts';

let lastKey = 0;

/**
 * A key for each part that stays with it through refreshes, so that one table's selection never passes to another.
 * Parts are known by their kind and title. Those whose titles changed pair off by kind.
 */
export function usePartKeys(parts: Part[]): number[] {
  const last = useRef({ parts: [] as Part[], keys: [] as number[] });
  return useMemo(() => {
    const before = last.current;
    const titled = counterparts(before.parts.map(nameOf), parts.map(nameOf));
    const taken = new Set(titled.values());
    const others = counterparts(
      before.parts.map(({ kind }, index) => (titled.has(index) ? '(paired)' : kind)),
      parts.map(({ kind }, index) => (taken.has(index) ? '(taken)' : kind)),
    );
    const known = new Map([...titled, ...others].map(([from, to]) => [to, before.keys[from]]));
    last.current = { parts, keys: parts.map((_, index) => known.get(index) ?? ++lastKey) };
    return last.current.keys;
  }, [parts]);
}

function nameOf({ kind, view }: Part): string {
  const { title, spec } = objectOf(view as never);
  return JSON.stringify([kind, title ?? objectOf(spec).title]);
}
