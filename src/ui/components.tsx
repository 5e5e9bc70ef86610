// The small components that all views share.
import type { ComponentChildren, VNode } from 'preact';
import { RESULT_GONE } from '../protocol/view-protocol.ts';
import './components.css';
import { useRef, useState } from 'preact/hooks';
import { withSeparators } from '../base/text.ts';

export const CLOSE_ICON = 'M4 4l8 8M12 4l-8 8';
export const PREVIOUS_ICON = 'M10 3.5 5.5 8l4.5 4.5';
export const DOWNLOAD_ICON = 'M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10';

export function Notice({ children }: { children: ComponentChildren }): VNode {
  return (
    <p class="notice" role="status">
      {children}
    </p>
  );
}

/** An error in place. It offers `retry` unless trying again cannot help. */
export function Problem({ message, retry }: { message: string; retry?: () => void }): VNode {
  return (
    <div class="notice problem" role="alert">
      <span dir="auto">{message}</span>
      {retry && message !== RESULT_GONE && (
        <button type="button" class="button" data-once onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Loading({ children = 'Loading…' }: { children?: ComponentChildren }): VNode {
  return (
    <p class="loading" role="status" aria-busy="true">
      {children}
    </p>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

export function Title({ text }: { text: string | undefined }): VNode | null {
  return text ? (
    <h2 class="title" dir="auto">
      {text}
    </h2>
  ) : null;
}

/** `path` is drawn as a stroke on a 16 by 16 grid. */
export function Icon({ path }: { path: string }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

interface IconButtonProps {
  label: string;
  path: string;
  onClick(): void;
  /** It keeps the focus when it turns unavailable, as a disabled button would not. */
  unavailable?: boolean;
  opensPanel?: boolean;
  /** It asks something of the host, so a double click is one press. */
  once?: boolean;
}

export function IconButton({ label, path, onClick, unavailable, opensPanel, once }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="button quiet"
      aria-label={label}
      title={label}
      aria-disabled={unavailable}
      aria-haspopup={opensPanel && 'dialog'}
      data-once={once}
      onClick={() => unavailable || onClick()}
    >
      <Icon path={path} />
    </button>
  );
}

/** Text to take away by hand, where the host offers no better way. */
export function CopyBox({ label, text }: { label: string; text: string }): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const [outcome, setOutcome] = useState('');
  const copy = (): void => {
    box.current?.select();
    // The newer clipboard API needs a permission that a sandboxed frame lacks.
    setOutcome(document.execCommand('copy') ? 'Copied.' : 'The text is selected: copy it with the keyboard.');
  };
  return (
    <div class="stack copy-box">
      <label class="stack hint">
        {label}
        <textarea ref={box} class="input" rows={4} wrap="off" readOnly value={text} />
      </label>
      <div class="row">
        <button type="button" class="button" onClick={copy}>
          Copy
        </button>
        <span class="hint" role="status">
          {outcome}
        </span>
      </div>
    </div>
  );
}

/** The items drawn so far, and a button for the next batch while there is one. */
export function useBatches<Item>(items: readonly Item[], batch: number): [shown: Item[], more: VNode | null] {
  const [shown, setShown] = useState(batch);
  const left = items.length - shown;
  const more = (
    <button type="button" class="button" onClick={() => setShown(shown + batch)}>
      Show more ({withSeparators(left)} left)
    </button>
  );
  return [items.slice(0, shown), left > 0 ? more : null];
}
