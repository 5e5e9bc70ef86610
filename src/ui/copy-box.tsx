import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';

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
