// The view that trees and JSON share: a search, the list, and a status line. The search and the open nodes are the
// part's state, by key, so a refresh or a reload needs only to fetch the nodes that they name.
import type { VNode } from 'preact';
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { count, heading, oneLine } from '../../base/text.ts';
import type { OutlineNode } from '../../protocol/outline.ts';
import { useAsync, useSettled } from '../async.ts';
import { clamp } from '../clamp.ts';
import { Empty, IconButton, Loading, Problem, Title } from '../components.tsx';
import { withReadCall } from '../describe-picks.ts';
import type { Entry, PickMap } from '../picking.ts';
import { SearchBox, useSearchText } from '../search-box.tsx';
import { useHandover } from '../use-handover.ts';
import { type Picks, StatusLine, useSelection } from '../use-selection.tsx';
import type { Description, ViewProps } from '../view-props.ts';
import { Layout, type OpenNodes, openTo, queryFor, useOpenState, withOpen } from './layout.ts';
import { OutlineList } from './list.tsx';
import { type Branch, branchesDownTo, isBranch, type Outline } from './outline.ts';
import { type Moves, type OutlineSource, Outlines, shiftOf } from './source.ts';
import './styles.css';

const EXPAND_ICON = 'M5 6l3-3 3 3M5 10l3 3 3-3';
const COLLAPSE_ICON = 'M5 3l3 3 3-3M5 13l3-3 3 3';
const TYPING_REST_MS = 200;

interface OutlineViewProps<View, Node extends OutlineNode> {
  given: ViewProps<View>;
  sourceOf(props: ViewProps<View>): OutlineSource<Node>;
}

export function OutlineView<View, Node extends OutlineNode>({ given, sourceOf }: OutlineViewProps<View, Node>): VNode {
  const [outlines, setOutlines] = useState(() => new Outlines(given.link, sourceOf(given)));
  const { link, source, whole } = outlines;
  const [typed, setTyped] = useSearchText(link);
  const search = useSettled(typed.trim(), TYPING_REST_MS);
  const isEmpty = whole.top.size === 0;
  const opened = useOpenState(link, () => (isEmpty ? undefined : source.firstOpen(whole)));
  // A new object has the list scroll to its active row.
  const [jump, setJump] = useState<object>();
  const onJump = (): void => setJump({});

  // What is drawn stays until the outline for a new query is here.
  const query = queryFor(search, opened.read(search));
  const ready = outlines.ready(query);
  const fetchOutline = useCallback(
    (signal: AbortSignal) => outlines.fetch(query, signal),
    [outlines, query.search, query.open],
  );
  const { value: fetched, error, retry } = useAsync(ready ? undefined : fetchOutline);
  const last = useRef(whole);
  const outline = ready ?? fetched ?? (error ? whole : last.current);
  const isWaiting = !ready && !fetched && !error;

  const openNodes = opened.read(outline.query.search);
  const layout = useMemo(() => new Layout(outline, openNodes), [outline, openNodes, outline.arrivals.value]);
  const picks = usePicks(outlines, outline);
  const drawn = useRef(layout);
  drawn.current = layout;

  function setOpen(changed: Outline<Node>, branches: Branch<Node>[], isOpen: boolean): void {
    const keys = branches.flatMap(({ key, size }) => (size > 0 ? key : []));
    if (keys.length > 0) opened.write(changed.query.search, withOpen(opened.read(changed.query.search), keys, isOpen));
  }

  /** Keeps the person's place when the same nodes are listed in another way, and when a search is cleared. */
  async function keepPlace(before: Outline<Node>): Promise<void> {
    const isCleared = before.query.search !== '' && outline.query.search === '';
    if (!isCleared && before.query.search !== outline.query.search) return;
    const selected = isCleared ? outlines.keysOf(picks.shown.keys()) : [];
    // A lone match is as good as one that the person went to.
    const isWanted = before.isVisited || (isCleared && before.matches === 1);
    const activeKey = isWanted ? before.activeBranch?.key : selected.at(-1);
    if (activeKey === undefined) return;
    const keys = [...selected, activeKey];
    await outline.locate(keys);
    const ancestors = keys.flatMap((key) => branchesDownTo(outline.find(key)?.parent));
    if (isCleared) setOpen(outline, ancestors, true);
    outline.visit(outline.find(activeKey) ?? outline.active.value);
    onJump();
  }

  useLayoutEffect(() => {
    const before = last.current;
    last.current = outline;
    // If the way cannot be fetched, the list stays as it was.
    if (before !== outline) keepPlace(before).catch(() => {});
  }, [outline]);

  // A refresh is drawn in one step, once its rows in sight have arrived and the selection has been found in it.
  useHandover(given, link, async (props) => {
    const next = new Outlines(props.link, sourceOf(props));
    const { coming, inSight } = await outlines.prepare(next, () => drawn.current, opened.read);
    const layOut = (): Layout<Node> => new Layout(coming, opened.read(coming.query.search));
    let moves: Moves<Node> = new Map();
    const findSelection = async (picked: PickMap): Promise<Entry[]> => {
      moves = await outlines.followTo(next, outlines.keysOf(picked.keys()));
      // This only keeps them in sight, so its failure must not cost the selection.
      await coming.locate([...moves.values()].map(({ key }) => key)).catch(() => {});
      return [...moves.values()].map((branch) => next.entryOf(branch));
    };
    await picks.carryOver(findSelection, () => {
      const followed = new Map([...inSight, ...moves]);
      setOpen(coming, branchesToShow(followed, drawn.current, layOut()), true);
      coming.shift = shiftOf(inSight, drawn.current, layOut());
      carryActive(followed, drawn.current, layOut());
      last.current = coming;
      setOutlines(next);
    });
  });

  useEffect(() => link.tell(describeSearch(outlines, outline)), [link, outline.query.search, outline.matches]);

  function openAllOrNone(levels: OpenNodes['levels']): void {
    opened.write(search, openTo(levels));
    onJump();
  }

  const active = layout.length > 0 ? layout.slotAt(layout.activeRow) : undefined;
  return (
    <section class="stack">
      <Title text={source.title} />
      {(!isEmpty || typed !== '') && (
        <div class="toolbar">
          <SearchBox label={source.words.searchLabel} value={typed} onChange={setTyped} />
          <IconButton
            label="Expand all"
            path={EXPAND_ICON}
            unavailable={search !== '' && !source.onlyLeads}
            onClick={() => openAllOrNone('all')}
          />
          <IconButton label="Collapse all" path={COLLAPSE_ICON} onClick={() => openAllOrNone(0)} />
        </div>
      )}
      {isEmpty && source.drawEmpty()}
      {!isEmpty && !active && <Empty>Nothing matches.</Empty>}
      {active && (
        <>
          <OutlineList
            key={outline.query.search}
            {...{ outlines, layout, picks, jump, onJump }}
            setOpen={(branches, isOpen) => setOpen(outline, branches, isOpen)}
          />
          {source.drawActive?.(isBranch(active) ? active : undefined)}
        </>
      )}
      {isWaiting && <Loading>{search === outline.query.search ? 'Loading…' : 'Searching…'}</Loading>}
      {!isWaiting && !isEmpty && <StatusLine picks={picks} text={source.extent(outline.matches)} />}
      {error && <Problem message={error} retry={retry} />}
    </section>
  );
}

function usePicks<Node extends OutlineNode>(outlines: Outlines<Node>, outline: Outline<Node>): Picks {
  const { link, source } = outlines;
  const countHidden = useMemo(() => {
    if (outline.query.search === '') return undefined;
    return async (ids: number[]): Promise<number> => {
      const keys = outlines.keysOf(ids);
      await outline.locate(keys);
      return keys.filter((key) => !outline.find(key)).length;
    };
  }, [outline]);
  const picks = useSelection(source.selectionLink ?? link, {
    noun: source.words.item,
    heading: heading(source.words.noun, source.title),
    countHidden,
    fetchWhole: source.fetchWhole,
  });
  useLayoutEffect(() => source.onSelected?.(outlines.keysOf(picks.shown.keys())), [source, picks.shown]);
  return picks;
}

/**
 * What must be opened so that what was open around these nodes stays so. A node whose key has changed is under the same
 * ancestors as before, which have new keys too. Any other has at most moved to another parent, which stays as it is.
 */
function branchesToShow<Node extends OutlineNode>(
  moves: Moves<Node>,
  before: Layout<Node>,
  after: Layout<Node>,
): Branch<Node>[] {
  const wanted = [...moves].flatMap(([oldKey, { key }]) => {
    const [old, moved] = [before.outline.find(oldKey), after.outline.find(key)];
    if (!old || !moved || !before.shows(old)) return [];
    const ancestors = key === oldKey ? [] : branchesDownTo(moved.parent);
    return before.isOpen(old) ? [...ancestors, moved] : ancestors;
  });
  return wanted.filter((branch) => !after.isOpen(branch));
}

/** The active node stays so through a refresh. If it has gone, whatever is now in its place takes over. */
function carryActive<Node extends OutlineNode>(moves: Moves<Node>, before: Layout<Node>, after: Layout<Node>): void {
  const { outline } = before;
  if (!outline.isVisited || after.length === 0) return;
  const key = outline.activeBranch?.key;
  const same = key === undefined ? undefined : after.outline.find(moves.get(key)?.key ?? key);
  const row = clamp(before.activeRow + after.outline.shift, 0, after.length - 1);
  after.outline.visit(same ?? after.slotAt(row));
}

function describeSearch<Node extends OutlineNode>(
  { link, source }: Outlines<Node>,
  { query: { search }, matches }: Outline<Node>,
): Description | undefined {
  if (matches === undefined) return undefined;
  const searched = `The person has searched the ${heading(source.words.noun, source.title)} for "${oneLine(search, 80)}"`;
  const first = `${searched}, and found ${count(matches, 'match', 'matches')}.`;
  const question = source.questionFor?.(search);
  return question && link.address ? withReadCall(first, link.address, question) : () => first;
}
