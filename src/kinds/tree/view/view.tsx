import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { count, heading } from '../../../base/text.ts';
import { onceUnlessFailed, useAsync, useSettled } from '../../../ui/async.ts';
import { Empty, IconButton, Loading, Problem, Title } from '../../../ui/components.tsx';
import { SearchBox } from '../../../ui/search-box.tsx';
import { COLLAPSE_ICON } from '../../../ui/tree.tsx';
import { useHandover } from '../../../ui/use-handover.ts';
import { StatusLine, useSelection } from '../../../ui/use-selection.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { TreeViewData } from '../types.ts';
import { completed, editionOf, fetchOutline } from './edition.ts';
import { TreeList } from './list.tsx';
import { ancestorsOf, type OutlineNode, searchOutline, visibleNodes } from './outline.ts';
import { canBeKnownAgain, pickedNode } from './picked-node.ts';
import { sameNodes } from './same-nodes.ts';
import './styles.css';

const EXPAND_ICON = 'M5 6l3-3 3 3M5 10l3 3 3-3';

/** Nodes above `depth` are open, except where the person chose otherwise. A new search starts afresh. */
interface Opened {
  depth?: number;
  chosen: Map<number, boolean>;
}

export function TreeView(given: ViewProps<TreeViewData>): VNode {
  const [edition, setEdition] = useState(() => editionOf(given));
  const { view, link, top, openingDepth } = edition;
  const [typed, setTyped] = useState('');
  const search = useSettled(typed.trim(), 150);
  const [kept, setKept] = useState<{ from: Opened; opened: Opened }>();

  // The rest is fetched when it is first needed.
  const [reached, setReached] = useState(false);
  const lacksRoots = useMemo(() => top.filter(({ depth }) => depth === 0).length < view.rootCount, [edition]);
  const needsAll = top.length < view.total && (reached || lacksRoots || typed !== '');
  // Nodes that a search has found may be selected, so they stay once it is cleared.
  useEffect(() => void (typed !== '' && setReached(true)), [typed]);
  const fetchAll = useMemo(() => onceUnlessFailed(() => fetchOutline(link, view.total)), [link, view]);
  const { value: all, error, retry } = useAsync(needsAll ? fetchAll : undefined);
  const nodes = all ?? top;

  const matches = useMemo(() => (search ? searchOutline(nodes, search) : undefined), [nodes, search]);
  const countHidden = useMemo(() => {
    const listed = matches && new Set(matches.nodes.map(({ id }) => id));
    return listed && (async (ids: number[]) => ids.filter((id) => !listed.has(id)).length);
  }, [matches]);
  const picks = useSelection(link, {
    noun: 'node',
    heading: heading('tree', view.title),
    countHidden,
    fetchWhole: (ids) => link.page({ ids }),
  });
  // Whenever the search changes, the way to each selected node is opened.
  const fresh = useMemo((): Opened => {
    const ways = ancestorsOf(picks.shown.size > 0 ? nodes.filter(({ id }) => picks.shown.has(id)) : []);
    return { chosen: new Map([...ways].map(({ id }) => [id, true])) };
  }, [search]);
  const opened = kept?.from === fresh ? kept.opened : fresh;
  const setOpened = (next: Opened): void => setKept({ from: fresh, opened: next });
  const isOpen = (node: OutlineNode): boolean =>
    opened.chosen.get(node.id) ??
    (matches && opened.depth === undefined ? matches.ancestors.has(node) : node.depth < (opened.depth ?? openingDepth));
  const visible = useMemo(() => visibleNodes(matches?.nodes ?? nodes, isOpen), [nodes, matches, opened]);

  const latest = useRef({ nodes, opened, setOpened });
  latest.current = { nodes, opened, setOpened };
  useHandover(given, link, async (props) => {
    const mayShowMore = reached || lacksRoots || picks.shown.size > 0 || opened.chosen.size > 0;
    const next = mayShowMore ? await completed(editionOf(props)) : editionOf(props);
    const moves = sameNodes(latest.current.nodes, next.top);
    const swap = (): void => {
      const { opened: before, setOpened: change } = latest.current;
      const chosen = [...before.chosen].flatMap(([id, open]) => (moves.has(id) ? [[moves.get(id)?.id, open]] : []));
      change({ ...before, chosen: new Map(chosen as [number, boolean][]) });
      setEdition({ ...next, moves, ...(view.total > 0 && { openingDepth }) });
    };
    await picks.carryOver(
      (picked) =>
        [...picked.keys()]
          .flatMap((id) => moves.get(id) ?? [])
          .filter(canBeKnownAgain)
          .map(pickedNode),
      swap,
    );
  });

  function setOpen(changed: OutlineNode[], open: boolean): void {
    if (changed.some(({ loaded, childCount }) => loaded < childCount)) setReached(true);
    setOpened({ ...opened, chosen: new Map([...opened.chosen, ...changed.map(({ id }) => [id, open] as const)]) });
  }

  function openTo(depth: number): void {
    if (depth > 0) setReached(true);
    setOpened({ depth, chosen: new Map() });
  }

  const waiting = needsAll && !all && error === undefined;
  const size = count(view.total, 'node');
  return (
    <section class="stack">
      <Title text={view.title} />
      {(view.total > 1 || typed !== '') && (
        <div class="toolbar">
          <SearchBox label="Search the tree" value={typed} onChange={setTyped} />
          <IconButton label="Expand all" path={EXPAND_ICON} onClick={() => openTo(Infinity)} />
          <IconButton label="Collapse all" path={COLLAPSE_ICON} onClick={() => openTo(0)} />
        </div>
      )}
      {visible.length > 0 && (
        <TreeList
          key={search}
          label={view.title || 'Tree'}
          nodes={visible}
          rootCount={view.rootCount}
          matches={matches}
          moves={edition.moves}
          picks={picks}
          isOpen={isOpen}
          setOpen={setOpen}
        />
      )}
      {visible.length === 0 && !waiting && !error && (
        <Empty>{search ? 'Nothing matches.' : 'This tree has no nodes.'}</Empty>
      )}
      {waiting && <Loading>Loading {size}…</Loading>}
      {!waiting && view.total > 0 && (
        <StatusLine
          picks={picks}
          text={matches ? `${count(matches.found.size, 'match', 'matches')} in ${count(nodes.length, 'node')}` : size}
        />
      )}
      {error && <Problem message={error} retry={retry} />}
    </section>
  );
}
