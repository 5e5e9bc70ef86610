// Draws a part of an author's kind: the stage for its script, the selection and any failure.
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { heading } from '../../../base/text.ts';
import { Problem, Title } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { useOutdated } from '../../../ui/use-handover.ts';
import { StatusLine } from '../../../ui/use-selection.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { OwnViewData } from '../types.ts';
import { confineClasses } from './confine-classes.ts';
import { selectionOf } from './own-selection.ts';
import { Stage } from './stage.ts';
import './styles.css';

export function OwnView({ view: given, link }: ViewProps<OwnViewData>): VNode {
  const { theme, locale } = useHost();
  const [, redraw] = useState({});
  const [stage] = useState(() => new Stage(() => redraw({})));
  const [reruns, setReruns] = useState(0);
  const rerun = (): void => setReruns((before) => before + 1);
  const parent = useRef<HTMLDivElement>(null);
  // A refresh that brings the same data leaves the drawing, and what the person has done to it, alone.
  const text = useMemo(() => JSON.stringify(given), [given]);
  const view = useMemo(() => given, [text]);
  useLayoutEffect(() => confineClasses(parent.current as HTMLElement, view.own), []);
  useLayoutEffect(
    () => stage.run(parent.current as Element, { view, theme, locale, refresh: link.refresh, rerun }),
    [view, theme, locale, reruns],
  );

  useOutdated(link, stage.isOutdatedFor(view));

  const { picks, lost, errors, refusal } = stage;
  const name = heading(view.own, view.title);
  useLayoutEffect(() => link.select(selectionOf(picks, view, link)), [picks, view, link]);
  const thrown = errors.filter((error) => error !== refusal);
  const failure = thrown.length > 0 && `The script of the ${name} failed: ${thrown.join('\nLater: ')}`;
  useLayoutEffect(() => link.tell(failure ? () => failure : undefined), [failure]);
  const clear = (): void => {
    stage.select(new Map());
    rerun();
  };
  return (
    <section class="stack">
      <Title text={view.title} />
      <div class="own-stage" ref={parent} />
      {picks.size + lost > 0 && <StatusLine text="" picks={{ shown: picks, hidden: 0, lost, waiting: false, clear }} />}
      {failure && <Problem message={failure} />}
      {refusal && <Problem message={refusal} />}
    </section>
  );
}
