import type { ComponentChildren, VNode } from 'preact';
import { useContext, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { Notice, Problem } from '../ui/components.tsx';
import { type PartProps, useNested } from '../ui/nested.ts';
import { ActionRunner, OuterRunner } from './actions/runner.ts';
import { Controls } from './controls.tsx';
import { OuterRefresher, type Refresher } from './live/refresher.ts';
import { useRefresh } from './live/use-refresh.ts';
import { linkTo } from './part-link.ts';
import { OuterSelection, Selections } from './selections.ts';
import { OriginContext, type Shown } from './shown.ts';
import { viewOf } from './views.ts';

interface DrawnProps extends Pick<PartProps, 'onRefreshed'> {
  given: Shown;
  /** Drawn under the content. */
  children: ComponentChildren;
}

/** A part with its controls. A refresh gives the kind's view new props, so that it keeps what the person has done. */
export function Drawn({ given, onRefreshed, children }: DrawnProps): VNode {
  const { Outcome } = useNested();
  const refreshing = useRefresh(given);
  const { fresh, refresher } = refreshing;
  const { part, origin } = fresh ?? given;
  const actions = part?.actions ?? [];
  useLayoutEffect(() => fresh && onRefreshed?.(fresh.scene), [fresh]);

  const outer = useContext(OuterSelection);
  const [selections] = useState(() => new Selections(outer));
  Object.assign(selections, { path: given.part.path, hasOwnActions: actions.length > 0 });
  useLayoutEffect(() => selections.join(), [selections]);
  const outerRunner = useContext(OuterRunner);
  const [runner] = useState(() => new ActionRunner(selections, refresher, outerRunner));
  useLayoutEffect(() => () => runner.leave(), [runner]);

  return (
    <div class="stack" data-kind={part?.kind}>
      <OuterRefresher.Provider value={refresher}>
        <OuterSelection.Provider value={selections}>
          <OriginContext.Provider value={origin}>
            {!onRefreshed && fresh?.scene?.notice && <Notice>{fresh.scene.notice}</Notice>}
            {part ? (
              <OuterRunner.Provider value={runner}>
                <Content key={part.kind} part={part} origin={origin} selections={selections} refresher={refresher} />
              </OuterRunner.Provider>
            ) : (
              fresh && <Outcome result={fresh.result} isAnswer />
            )}
          </OriginContext.Provider>
        </OuterSelection.Provider>
        {children}
        <OuterRunner.Provider value={undefined}>
          <Controls
            actions={actions}
            runner={runner}
            selections={selections}
            refreshing={refreshing}
            madeAt={origin.madeAt}
          />
        </OuterRunner.Provider>
      </OuterRefresher.Provider>
    </div>
  );
}

function Content({
  part,
  origin,
  selections,
  refresher,
}: Shown & { selections: Selections; refresher: Refresher }): VNode {
  const link = useMemo(() => linkTo(part, origin, selections, refresher), [part, origin]);
  useLayoutEffect(
    () => () => {
      link.select(undefined);
      link.tell(undefined);
    },
    [],
  );
  const Kind = viewOf(part);
  if (!Kind) return <Problem message={`This page cannot draw a ${part.kind}. Reopen the view.`} />;
  return <Kind view={part.view} link={link} />;
}
