// A text input that lists the server's completions as the person types.
import type { VNode } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf, withSeparators } from '../../base/text.ts';

const TYPING_PAUSE_MS = 100;

export interface Suggestions {
  values: string[];
  total?: number | undefined;
  hasMore?: boolean | undefined;
}

export type Suggest = (typed: string, signal: AbortSignal) => Promise<Suggestions>;

interface SuggestingInputProps {
  label: string;
  value: string;
  suggest: Suggest;
  onInput(value: string): void;
}

/** A combobox. A `datalist` would filter the suggestions again, and hide those that a server matched loosely. */
export function SuggestingInput({ label, value, suggest, onInput }: SuggestingInputProps): VNode {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  const [found, setFound] = useState<Suggestions & { problem?: string }>();
  const [active, setActive] = useState(-1);
  const list = useRef<HTMLDivElement>(null);
  // A list that only repeats the value would cover the next field for nothing.
  const values = isOpen && found?.values.some((each) => each !== value) ? found.values : [];

  useEffect(() => {
    if (!isOpen) return setFound(undefined);
    const outdated = new AbortController();
    const timer = setTimeout(async () => {
      const answer = await suggest(value, outdated.signal).catch((error: unknown) => ({
        values: [],
        problem: messageOf(error),
      }));
      if (outdated.signal.aborted) return;
      setFound(answer);
      setActive(-1);
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [isOpen, value]);
  useLayoutEffect(() => void list.current?.children[active]?.scrollIntoView({ block: 'nearest' }), [active]);

  function change(to: string, staysOpen: boolean): void {
    onInput(to);
    setOpen(staysOpen);
    setActive(-1);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const picked = event.key === 'Enter' ? values[active] : undefined;
    if (step || picked !== undefined) event.preventDefault();
    if (picked !== undefined) change(picked, false);
    else if (step && values.length > 0) setActive((Math.max(active, -step) + step + values.length) % values.length);
    else if (step) setOpen(true);
    else if (event.key === 'Enter' || event.key === 'Escape') setOpen(false);
  }

  const note = isOpen && found && noteOn(found);
  return (
    <div class="suggesting">
      <input
        class="input"
        role="combobox"
        aria-label={label}
        aria-autocomplete="list"
        aria-expanded={values.length > 0}
        aria-controls={id}
        aria-activedescendant={values[active] === undefined ? undefined : `${id}-${active}`}
        autocomplete="off"
        spellcheck={false}
        value={value}
        onInput={(event) => change(event.currentTarget.value, true)}
        onFocus={() => setOpen(true)}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      <div class="suggestions" hidden={values.length === 0 && !note}>
        {/* The focus stays in the input. */}
        <div
          ref={list}
          id={id}
          role="listbox"
          aria-label="Suggestions"
          tabIndex={-1}
          hidden={values.length === 0}
          onMouseDown={(event) => event.preventDefault()}
        >
          {values.map((each, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the input takes the keys.
            <div
              key={index}
              id={`${id}-${index}`}
              class="choice"
              role="option"
              aria-selected={index === active}
              onClick={() => change(each, false)}
            >
              {each}
            </div>
          ))}
        </div>
        {note && (
          <p class="hint" role="status">
            {note}
          </p>
        )}
      </div>
    </div>
  );
}

function noteOn({ values, total = 0, hasMore, problem }: Suggestions & { problem?: string }): string | undefined {
  if (problem !== undefined) return `Completion failed: ${problem}`;
  if (total > values.length) return `${withSeparators(total - values.length)} more: keep typing.`;
  return hasMore ? 'There are more: keep typing.' : undefined;
}
