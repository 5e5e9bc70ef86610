// What is shown under the rows of JSON: the active row's path, to copy, and all of its text if it is a long string.
// biome-ignore-all lint/a11y/noNoninteractiveTabindex: the text scrolls, so the keyboard must reach it.
import type { VNode } from 'preact';
import { useCallback, useRef, useState } from 'preact/hooks';
import { count } from '../../../base/text.ts';
import { useAsync, useElapsed } from '../../../ui/async.ts';
import { IconButton, Problem } from '../../../ui/components.tsx';
import type { NodeSource } from '../../../ui/outline/outline.ts';
import type { JsonFacts, JsonNode } from '../types.ts';

const COPY_ICON = 'M5.5 5.5h8v8h-8zM2.5 10.5v-8h8';
/** A row that the keys only pass over is not fetched. */
const REST_MS = 120;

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

interface FullTextProps {
  path: string;
  facts: JsonFacts;
  ask: NodeSource<JsonNode>['ask'];
}

/** A string with its line breaks. A long one comes a page at a time. */
export function FullText({ path, facts, ask }: FullTextProps): VNode {
  // The pages so far belong to one result, and a refresh brings another `ask`.
  const [earlier, setEarlier] = useState({ ask, text: '' });
  const before = earlier.ask === ask ? earlier.text : '';
  const hasRested = useElapsed(REST_MS);
  const fetchPage = useCallback(
    async () => before + (await ask<string>({ want: 'text', path, offset: before.length })),
    [ask, path, before],
  );
  const { value, previous, error, retry } = useAsync(facts.cut && hasRested ? fetchPage : undefined);
  const text = facts.cut ? (value ?? previous ?? (before || facts.text)) : facts.text;
  const left = value || previous ? (facts.length ?? 0) - text.length : 0;
  return (
    <>
      <section
        class="scroller json-text"
        aria-label="Value"
        aria-busy={facts.cut && !value && !error}
        tabIndex={0}
        dir="auto"
      >
        {text}
      </section>
      {left > 0 && (
        <button type="button" class="button" onClick={() => value && setEarlier({ ask, text: value })}>
          Show more ({count(left, 'character')} left)
        </button>
      )}
      {error && <Problem message={error} retry={retry} />}
    </>
  );
}
