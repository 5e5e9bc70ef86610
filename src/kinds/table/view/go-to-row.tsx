import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { withSeparators } from '../../../base/text.ts';

/** Rows count from 1, in the order in which they are shown. */
export function GoToRow({ total, onGo }: { total: number; onGo(index: number): void }): VNode {
  const [refused, setRefused] = useState(false);
  function go(typed: string): void {
    const row = /^\d+$|^\d{1,3}([\s,.'’]\d{2,3})*[\s,.'’]\d{3}$/.test(typed) ? Number(typed.replace(/\D/g, '')) : 0;
    setRefused(row < 1 || row > total);
    if (row >= 1 && row <= total) onGo(row - 1);
  }
  return (
    <span class="hint table-go">
      {refused && <span role="alert">Type a row from 1 to {withSeparators(total)}.</span>}
      <input
        class="input"
        inputMode="numeric"
        enterkeyhint="go"
        aria-label="Go to row"
        aria-invalid={refused}
        placeholder="Go to row"
        maxLength={20}
        onInput={() => setRefused(false)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && go(currentTarget.value.trim())}
      />
    </span>
  );
}
