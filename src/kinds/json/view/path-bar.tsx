import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { IconButton } from '../../../ui/components.tsx';

const COPY_ICON = 'M5.5 5.5h8v8h-8zM2.5 10.5v-8h8';

export function PathBar({ path }: { path: string }): VNode {
  const box = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<{ path: string; outcome: string }>();
  function copy(): void {
    box.current?.select();
    setCopied({ path, outcome: document.execCommand('copy') ? 'Copied.' : 'Copy it with the keyboard.' });
  }
  return (
    <div class="toolbar">
      <input ref={box} class="input json-path" aria-label="Path" readOnly value={path} />
      <span class="hint" role="status">
        {copied?.path === path && copied.outcome}
      </span>
      <IconButton label="Copy the path" path={COPY_ICON} onClick={copy} />
    </div>
  );
}
