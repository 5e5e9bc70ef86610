import type { ComponentChildren, VNode } from 'preact';
import { useContext, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { Notice, Problem } from '../ui/components.tsx';
import { type PartProps, useNested } from '../ui/nested.ts';
import { runnerOf } from './actions/runner.ts';
import { Controls } from './controls.tsx';
import { useRefresh } from './live/refresher.ts';
import { linkTo } from './part-link.ts';
import { OriginContext, OuterPart, PartNode, type Shown } from './part-tree.ts';
import { viewOf } from './views.ts';

interface DrawnProps extends Pick<PartProps, 'name' | 'onRefreshed'> {
  given: Shown;
  /** Drawn under the content. */
  children: ComponentChildren;
}

/** A part with its controls. A refresh gives the kind's view new props, so that it keeps what the person has done. */
export function Drawn({ given, name, onRefreshed, children }: DrawnProps): VNode {
  const { Outcome } = useNested();
  const outer = useContext(OuterPart);
  const [node] = useState(() => new PartNode(outer, name));
  const refreshing = useRefresh(node, given);
  const { fresh } = refreshing;
  const { part, origin } = fresh ?? given;
  const actions = part?.actions ?? [];
  node.path = given.part.path;
  node.hasOwnActions = actions.length > 0;
  useLayoutEffect(() => fresh && onRefreshed?.(fresh.scene), [fresh]);
  useLayoutEffect(() => {
    const leave = node.join();
    return () => {
      leave();
      runnerOf(node).leave();
    };
  }, [node]);

  return (
    <div class="stack" data-kind={part?.kind}>
      <OuterPart.Provider value={node}>
        <OriginContext.Provider value={origin}>
          {!onRefreshed && fresh?.scene?.notice && <Notice>{fresh.scene.notice}</Notice>}
          {part ? (
            <Content key={part.kind} part={part} origin={origin} node={node} />
          ) : (
            fresh && <Outcome result={fresh.result} isAnswer />
          )}
        </OriginContext.Provider>
        {children}
        <Controls actions={actions} node={node} refreshing={refreshing} madeAt={origin.madeAt} />
      </OuterPart.Provider>
    </div>
  );
}

function Content({ part, origin, node }: Shown & { node: PartNode }): VNode {
  const link = useMemo(() => linkTo(part, origin, node), [part, origin]);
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
