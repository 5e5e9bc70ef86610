import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { CLOSE_ICON, IconButton } from '../../../ui/components.tsx';

interface PanelProps {
  title: string;
  /** Where it would like to start, in pixels. It stays inside the frame. */
  left: number;
  top: number;
  /** `byKey` is false when the person has pressed on something else, which then has the focus. */
  onClose(byKey: boolean): void;
  children: ComponentChildren;
}

/** It lies over the grid but takes part in the layout, since the frame would cut off what floats past a short table. */
export function Panel({ title, left, top, onClose, children }: PanelProps): VNode {
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => panel.current?.focus({ preventScroll: true }), []);
  useEffect(() => {
    // A button that opens a panel closes it too, so it is left to do that itself.
    const onClick = (event: MouseEvent): void => {
      const isOpener = (event.target as Element).closest?.('[aria-haspopup="dialog"]');
      if (!isOpener && !event.composedPath().includes(panel.current as Element)) onClose(false);
    };
    document.addEventListener('click', onClick);
    return () => document.removeEventListener('click', onClick);
  });
  return (
    <div
      ref={panel}
      class="stack table-panel"
      role="dialog"
      aria-label={title}
      tabIndex={-1}
      style={{ '--left': `${left}px`, '--top': `${top}px` }}
      onKeyDown={({ key }) => key === 'Escape' && onClose(true)}
    >
      <div class="toolbar">
        <strong class="two-lines" dir="auto">
          {title}
        </strong>
        <IconButton label="Close" path={CLOSE_ICON} onClick={() => onClose(true)} />
      </div>
      {children}
    </div>
  );
}
