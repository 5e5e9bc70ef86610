// biome-ignore-all lint/a11y/noNoninteractiveTabindex: the text scrolls, so the keyboard must reach it.
import type { VNode } from 'preact';
import { useCallback, useState } from 'preact/hooks';
import { count } from '../../../base/text.ts';
import { useAsync, useElapsed } from '../../../ui/async.ts';
import { Problem } from '../../../ui/components.tsx';
import type { PartLink } from '../../../ui/view-props.ts';
import type { Branch } from './outline.ts';

/** A row that the keys only pass over is not fetched. */
const REST_MS = 120;

/** A string with its line breaks. A long one comes a page at a time. */
export function FullText({ branch: { node, path }, link }: { branch: Branch; link: PartLink }): VNode {
  const [earlier, setEarlier] = useState({ link, text: '' });
  const before = earlier.link === link ? earlier.text : '';
  const hasRested = useElapsed(REST_MS);
  const fetchPage = useCallback(
    async () => before + (await link.page<string>({ want: 'text', path, offset: before.length })),
    [link, path, before],
  );
  const { value, previous, error, retry } = useAsync(node.cut && hasRested ? fetchPage : undefined);
  const text = node.cut ? (value ?? previous ?? (before || node.text)) : node.text;
  const left = value || previous ? (node.size ?? 0) - text.length : 0;
  return (
    <>
      <section
        class="scroller json-text"
        aria-label="Value"
        aria-busy={node.cut && !value && !error}
        tabIndex={0}
        dir="auto"
      >
        {text}
      </section>
      {left > 0 && (
        <button type="button" class="button" onClick={() => value && setEarlier({ link, text: value })}>
          Show more ({count(left, 'character')} left)
        </button>
      )}
      {error && <Problem message={error} retry={retry} />}
    </>
  );
}
