import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { withSeparators } from '../../base/text.ts';
import type { Question } from './runner.ts';

const REVEAL_MS = 150;

/** The frame has no dialogs. The focus starts on the way out, so that a stray key runs nothing. */
export function Confirmation({ question, onAnswer }: { question: Question; onAnswer(agrees: boolean): void }): VNode {
  const { action, selected } = question;
  const { size, hidden } = selected;
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const back = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const [opener, element] = [document.activeElement as HTMLElement | null, box.current];
    back.current?.focus({ preventScroll: true });
    // The frame has to grow first, unless it is one that scrolls.
    const reveal = setTimeout(() => element?.scrollIntoView({ block: 'nearest' }), REVEAL_MS);
    return () => {
      clearTimeout(reveal);
      if (element?.contains(document.activeElement)) opener?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <div
      ref={box}
      class="notice confirmation"
      role="alertdialog"
      aria-labelledby={id}
      data-danger={action.danger}
      onKeyDown={({ key }) => key === 'Escape' && onAnswer(false)}
    >
      <p id={id}>
        <bdi>{action.confirm?.replaceAll('{count}', withSeparators(size))}</bdi>
        {hidden !== 0 && (
          <span class="hint">
            {hidden
              ? `This includes ${withSeparators(hidden)} hidden by the search or filters.`
              : 'This may include some hidden by the search or filters.'}
          </span>
        )}
      </p>
      <div class="row">
        <button
          type="button"
          class="button primary"
          data-once
          data-danger={action.danger}
          onClick={() => onAnswer(true)}
        >
          Confirm
        </button>
        <button ref={back} type="button" class="button" data-once onClick={() => onAnswer(false)}>
          Go back
        </button>
      </div>
    </div>
  );
}
