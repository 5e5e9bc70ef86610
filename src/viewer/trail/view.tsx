// Draws the host's result and the views that were opened from it, under the breadcrumbs that lead back.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Ref, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { IconButton, PREVIOUS_ICON } from '../../ui/components.tsx';
import { Outcome } from '../outcome.tsx';
import { scrollBackTo } from './position.ts';
import { type Step, StepContext, Trail } from './trail.ts';
import './styles.css';

/** So much of a view that has just been opened is brought into sight, in pixels. */
const OPENING_HEIGHT = 120;

export function TrailView({ result }: { result: CallToolResult }): VNode {
  const [trail] = useState(() => new Trail(result));
  const { steps, current } = trail;
  const here = useRef<HTMLElement>(null);
  const last = useRef(current);
  useLayoutEffect(() => trail.tell(), [current, steps.map(({ name }) => name).join()]);
  useLayoutEffect(() => {
    const left = last.current;
    last.current = current;
    if (left === current) return;
    const isBack = current.depth < left.depth;
    const position = isBack ? current.position : undefined;
    // An answer may come while the person types in the chat, or has scrolled on. They are then left alone.
    if (document.hasFocus()) {
      const { focused } = position ?? {};
      const target = focused?.isConnected && focused !== document.body ? focused : (here.current ?? firstStop());
      (target as HTMLElement | null)?.focus({ preventScroll: true });
    }
    const isWatched = isBack || left.position?.height !== 0;
    return scrollBackTo(position ?? { scrolled: 0, top: 0, height: isWatched ? OPENING_HEIGHT : 0 });
  }, [current]);
  return (
    <>
      {steps.length > 1 && <Breadcrumbs trail={trail} here={here} />}
      {steps.map((step) => (
        <StepView key={step.depth} step={step} isInSight={step === current} />
      ))}
    </>
  );
}

/** Where the focus goes in a first view that has none to return to, as after a reload. */
function firstStop(): Element | null {
  return document.querySelector('.step :is(button, input, [tabindex="0"])');
}

function StepView({ step, isInSight }: { step: Step; isInSight: boolean }): VNode {
  const outcome = useMemo(() => <Outcome result={step.result} isAnswer={step.depth > 0} />, [step]);
  return (
    <div class="step" inert={!isInSight}>
      <StepContext.Provider value={step}>{outcome}</StepContext.Provider>
    </div>
  );
}

/** `here` is the last of them, which takes the focus, so that a screen reader says where the person has come. */
function Breadcrumbs({ trail, here }: { trail: Trail; here: Ref<HTMLElement> }): VNode {
  const { steps, current } = trail;
  return (
    <nav class="trail" aria-label="Breadcrumbs">
      <IconButton label="Back" path={PREVIOUS_ICON} once onClick={() => trail.backTo(steps.at(-2) as Step)} />
      <ol>
        {steps.map((step) => (
          <li key={step.depth} title={step.name}>
            {step === current ? (
              <span ref={here} tabIndex={-1} aria-current="page" dir="auto">
                {step.name}
              </span>
            ) : (
              <button type="button" dir="auto" data-once onClick={() => trail.backTo(step)}>
                {step.name}
              </button>
            )}
          </li>
        ))}
      </ol>
    </nav>
  );
}
