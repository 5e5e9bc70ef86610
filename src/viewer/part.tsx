// Draws one part: fetches it if need be, gives it a node in the tree of parts, and links its kind's view to that node.
import type { ComponentChildren, VNode } from 'preact';
import { useCallback, useContext, useErrorBoundary, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { JsonObject } from '../base/json.ts';
import { messageOf } from '../base/text.ts';
import type { Grid } from '../data/table-source.ts';
import type * as Engine from '../kinds/table/view/engines/table.ts';
import type { Part } from '../protocol/part.ts';
import { useAsync } from '../ui/async.ts';
import { Loading, Notice, Problem } from '../ui/components.tsx';
import { loadEngine } from '../ui/engines.ts';
import { untilReleased } from '../ui/gestures.ts';
import { MembershipContext } from '../ui/linking.ts';
import { tellModel } from '../ui/model-context.ts';
import { useOutdated } from '../ui/use-handover.ts';
import { type DrawnPart, type PartLink, type PartProps, useNested } from '../ui/view-props.ts';
import { openerOf, runnerOf } from './actions/runner.ts';
import { ask } from './ask.ts';
import { Controls } from './controls.tsx';
import { keptState } from './kept-state.ts';
import { refresherOf, useRefresh } from './live/refresher.ts';
import { NO_ORIGIN, type Origin, OriginContext, OuterPart, PartNode, type Shown } from './part-tree.ts';
import { type Step, StepContext } from './trail/trail.ts';
import { viewOf } from './views.ts';

/**
 * Draws a part, fetching it first if need be. A part that fails shows why, and leaves the others alone. When a refresh
 * gives it a new part, the last stays until that has arrived.
 */
export function PartView({ part, name, isHidden, fallback, onRefreshed }: PartProps): VNode {
  const origin = useContext(OriginContext);
  const fetchPart = useMemo(
    () =>
      part.view
        ? undefined
        : () => ask<DrawnPart>(origin.handle, { ask: 'part', part: part.path }).finally(untilReleased),
    [origin, part],
  );
  const { value = part.view ? (part as DrawnPart) : undefined, error, retry } = useAsync(fetchPart);
  const last = useRef<Shown>(undefined);
  last.current = useMemo(() => (value ? { part: value, origin } : last.current), [value, origin]);
  const [crash, recover] = useErrorBoundary();
  // Other data may draw where the last could not.
  useLayoutEffect(() => {
    if (crash) recover();
  }, [value]);
  // State from before a reload is handed out once, so a part that it broke is drawn again without it.
  const mayStartAfresh = useRef(keptState()?.wasRestored);
  useLayoutEffect(() => {
    if (!crash || !mayStartAfresh.current) return;
    mayStartAfresh.current = false;
    recover();
  }, [crash]);
  useOutdated(useContext(OuterPart), last.current !== undefined && !value && error === undefined);

  if (crash) return <Problem message={`This ${part.kind} could not be drawn: ${messageOf(crash)}`} />;
  const problem = (lead: string): VNode => (
    <Problem message={`This ${part.kind} ${lead}. ${error}`} retry={origin.handle ? retry : undefined} />
  );
  if (last.current) {
    return (
      <Drawn given={last.current} name={name} isHidden={isHidden} onRefreshed={onRefreshed}>
        {error !== undefined && problem('is out of date')}
      </Drawn>
    );
  }
  if (error === undefined) return <Loading />;
  return (
    <div class="stack">
      {problem('cannot be shown')}
      {fallback}
    </div>
  );
}

interface DrawnProps extends Pick<PartProps, 'name' | 'isHidden' | 'onRefreshed'> {
  given: Shown;
  /** Drawn under the content. */
  children: ComponentChildren;
}

/** A part with its controls. A refresh gives the kind's view new props, so that it keeps what the person has done. */
function Drawn({ given, name, isHidden = false, onRefreshed, children }: DrawnProps): VNode {
  const { Outcome } = useNested();
  const outer = useContext(OuterPart);
  const step = useContext(StepContext) as Step;
  const [node] = useState(() => new PartNode(step, outer, name));
  node.name = name;
  // An action's answer, or a chart's data table, is not linked as the part around it is.
  const linked = useContext(MembershipContext);
  const membership = node.parent && linked;
  const refreshing = useRefresh(node, given);
  const { fresh } = refreshing;
  const { part, origin } = fresh ?? given;
  const actions = part?.actions ?? [];
  node.path = given.part.path;
  node.actions = actions;
  useLayoutEffect(() => {
    if (!outer) step.show(part, () => refresherOf(node).askNearest());
  }, [part]);
  useLayoutEffect(() => {
    node.isHidden.value = isHidden;
  }, [isHidden]);
  useLayoutEffect(() => fresh && onRefreshed?.(fresh.scene), [fresh]);
  useLayoutEffect(() => {
    const leave = node.join();
    return () => {
      leave();
      runnerOf(node).leave();
    };
  }, [node]);

  if (refreshing.isRestoring) return <Loading />;
  return (
    <div class="stack" data-kind={part?.kind}>
      <OuterPart.Provider value={node}>
        <OriginContext.Provider value={origin}>
          {!onRefreshed && fresh?.scene?.notice && <Notice>{fresh.scene.notice}</Notice>}
          {part ? (
            <MembershipContext.Provider value={membership}>
              <Content key={part.kind} part={part} origin={origin} node={node} />
            </MembershipContext.Provider>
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

function linkTo({ kind, path }: Part, { handle, askedAt }: Origin, node: PartNode): PartLink {
  const refresher = refresherOf(node);
  let held: { asked: string; handle: Promise<string> } | undefined;
  const link: PartLink = {
    page: (query, signal) => ask(handle, { ask: 'page', part: path, query }, signal),
    async child<View>(index: number, query?: JsonObject): Promise<View> {
      const part = path === '' ? String(index) : `${path}.${index}`;
      if (query) return ask(handle, { ask: 'page', part, query });
      return (await ask<DrawnPart<View>>(handle, { ask: 'part', part })).view;
    },
    // A refresh may give the part another kind, whose state has another shape.
    state: (key, initial) => node.state(`${kind} ${key}`, initial),
    select(selection) {
      node.selection.value = selection;
      tellModel('choices', node.selection, node.whileInSight(selection?.describe));
    },
    tell: (description) => tellModel('choices', node, node.whileInSight(description)),
    tellLinked: (subject, description, topic = node) => tellModel(subject, topic, node.whileInSight(description)),
    address: handle ? { handle, ...(path && { part: path }) } : undefined,
    holdRows(query) {
      const asked = JSON.stringify(query);
      if (held?.asked !== asked) held = { asked, handle: ask(handle, { ask: 'hold', part: path, query }) };
      return held.handle;
    },
    refresh: () => refresher.askNearest(),
    mayRefresh: () => refresher.mayRefresh,
    askedAt,
    markOutdated: () => node.markOutdated(),
    hasActions: node.hasActions,
    open: openerOf(node),
  };
  return link;
}

/** The table is no part of the result, so it has no handle, and no action hears of what is selected in it. */
export function GridView({ grid }: { grid: Grid }): VNode {
  const makePart = useCallback(async () => {
    const { viewOfGrid } = await loadEngine<typeof Engine>('table');
    return { kind: 'table', path: '', view: await viewOfGrid(grid) };
  }, [grid]);
  const { previous, value: part = previous, error } = useAsync(makePart);
  if (!part) return error ? <Problem message={error} /> : <Loading />;
  return (
    <OriginContext.Provider value={NO_ORIGIN}>
      <PartView part={part} />
    </OriginContext.Provider>
  );
}
