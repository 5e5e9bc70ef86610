// The menu in a chart's corner, by which the person changes its form and takes its data or its picture.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from '../../../ui/components.tsx';
import type { ChartForm, FormChoices, FormMark } from '../types.ts';
import { isStackable } from '../types.ts';

const DOTS_ICON = 'M3 8h.01M8 8h.01M13 8h.01';
const CHECK_ICON = 'M3.5 8.5l3 3 6-7';
const MARK_ICONS: Record<FormMark, [name: string, path: string]> = {
  bar: ['Bars', 'M3.5 13.5v-5M8 13.5v-11M12.5 13.5v-8'],
  line: ['Line', 'M2 12l4-5 3.5 3L14 3.5'],
  area: ['Area', 'M2 13.5V10l4-4 3.5 2.5L14 3v10.5z'],
  point: ['Points', 'M3 11.5h1v1H3zM6 6h1v1H6zM9.5 9h1v1h-1zM12 3h1v1h-1z'],
  arc: ['Pie', 'M8 2a6 6 0 1 0 6 6M8 2a6 6 0 0 1 6 6H8z'],
};
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/** A button that opens a menu of its children. Choosing any of them closes it. */
export function Menu({ label, children }: { label: string; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  const whole = useRef<HTMLDivElement>(null);
  const buttons = (): HTMLElement[] => [...(whole.current?.querySelectorAll('button') ?? [])];
  useLayoutEffect(() => {
    if (!isOpen) return;
    buttons()[1]?.focus({ preventScroll: true });
    // Safari gives a pressed button no focus, so the loss of the focus cannot tell a press outside.
    const closeIfOutside = (event: Event): unknown => whole.current?.contains(event.target as Node) || setOpen(false);
    const stop = new AbortController();
    for (const type of ['pointerdown', 'focusin'])
      document.addEventListener(type, closeIfOutside, { capture: true, signal: stop.signal });
    addEventListener('blur', () => setOpen(false), { signal: stop.signal });
    return () => stop.abort();
  }, [isOpen]);

  function close(): void {
    buttons()[0]?.focus({ preventScroll: true });
    setOpen(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const items = buttons().slice(1);
    const moved = items.indexOf(event.target as HTMLElement) + (MOVES[event.key] ?? NaN);
    const next = { Home: 0, End: -1 }[event.key] ?? moved % items.length;
    if (event.key === 'Escape' || event.key === 'Tab') close();
    if (Number.isNaN(next)) return;
    event.preventDefault();
    items.at(next)?.focus();
  }

  return (
    <div ref={whole} class="chart-menu">
      <button
        type="button"
        class="button quiet"
        aria-label={label}
        title={label}
        aria-haspopup="menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Icon path={DOTS_ICON} />
      </button>
      {isOpen && (
        <div role="menu" aria-label={label} onKeyDown={onKeyDown} onClick={close}>
          {children}
        </div>
      )}
    </div>
  );
}

interface ItemProps {
  /** Given for an item that is on or off. */
  isOn?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

export function MenuItem({ isOn, onClick, children }: ItemProps): VNode {
  const role =
    isOn === undefined
      ? ({ role: 'menuitem' } as const)
      : ({ role: 'menuitemcheckbox', 'aria-checked': isOn } as const);
  return (
    <button type="button" class="button quiet" tabIndex={-1} {...role} onClick={onClick}>
      {children}
      {isOn && <Icon path={CHECK_ICON} />}
    </button>
  );
}

interface FormProps {
  forms: FormChoices;
  /** As it is drawn. */
  form: ChartForm;
  choose(change: Partial<ChartForm>): void;
}

export function FormItems({ forms: { marks, canStack }, form, choose }: FormProps): VNode {
  return (
    <>
      {marks.length > 1 && (
        // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls.
        <div role="group" aria-label="Draw as" class="toolbar">
          {marks.map((mark) => (
            <button
              key={mark}
              type="button"
              class="button quiet"
              role="menuitemradio"
              tabIndex={-1}
              aria-label={MARK_ICONS[mark][0]}
              title={MARK_ICONS[mark][0]}
              aria-checked={mark === form.mark}
              onClick={() => choose({ mark })}
            >
              <Icon path={MARK_ICONS[mark][1]} />
            </button>
          ))}
        </div>
      )}
      {form.mark !== 'arc' && <MenuItem onClick={() => choose({ isSideways: !form.isSideways })}>Swap axes</MenuItem>}
      {canStack && isStackable(form.mark) && (
        <MenuItem isOn={form.isStacked} onClick={() => choose({ isStacked: !form.isStacked })}>
          Stack
        </MenuItem>
      )}
      <hr />
    </>
  );
}
