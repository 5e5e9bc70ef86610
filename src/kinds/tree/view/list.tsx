// biome-ignore-all lint/a11y/useFocusableInteractive: the tree keeps the focus, and names its active row.
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the tree handles the keys for all of its rows.

import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../../../ui/clamp.ts';
import { isOnTwisty, type KeyActions, Twisty, verticalKeys } from '../../../ui/tree.tsx';
import { isSelectAll, type Picks, useRange } from '../../../ui/use-selection.tsx';
import { useVirtual } from '../../../ui/use-virtual.ts';
import type { Matches, OutlineNode } from './outline.ts';
import { pickedNode } from './picked-node.ts';

const ROW_HEIGHT = 28;
const TYPING_MS = 600;

interface ListProps {
  label: string;
  nodes: OutlineNode[];
  rootCount: number;
  matches: Matches | undefined;
  /** Where the last refresh moved each node, by its id before. */
  moves: ReadonlyMap<number, OutlineNode> | undefined;
  picks: Picks;
  isOpen(node: OutlineNode): boolean;
  setOpen(nodes: OutlineNode[], open: boolean): void;
}

/** The ARIA tree pattern over a window of rows. Focus stays on the tree and names the active row. */
export function TreeList({ label, nodes, rootCount, matches, moves, picks, isOpen, setOpen }: ListProps): VNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtual(scroller, nodes.length, ROW_HEIGHT);
  // The list is made anew for each search, and starts at the node that was selected last.
  const [activeId, setActiveId] = useState(() => [...picks.shown.keys()].at(-1));
  const nodeAt = (place: number): OutlineNode => nodes[place] as OutlineNode;
  // A folder that only leads to a match holds more than is shown, so a range leaves it out.
  const onlyLeads = (place: number): boolean =>
    matches?.ancestors.has(nodeAt(place)) === true && !matches.found.has(nodeAt(place));
  const gestures = useRange(picks, nodes, (places) => places.map(nodeAt).map(pickedNode), onlyLeads);
  const typing = useRef({ text: '', at: 0 });
  const active = Math.max(
    0,
    nodes.findIndex((node) => node.id === activeId),
  );

  useLayoutEffect(() => void (active > 0 && virtual.reveal(active)), [virtual.width > 0]);
  // Opening siblings moves the active row. So may a refresh, but that must not scroll.
  const lastMoves = useRef(moves);
  useLayoutEffect(() => {
    if (moves !== lastMoves.current) setActiveId((before) => moves?.get(before ?? -1)?.id ?? before);
    else if (scroller.current?.matches(':focus-visible')) virtual.reveal(active);
    lastMoves.current = moves;
  }, [nodes]);

  function moveTo(index: number, extend = false): void {
    const place = clamp(index, 0, nodes.length - 1);
    setActiveId(nodes[place]?.id);
    virtual.reveal(place);
    if (extend) gestures.extend(active, place);
    else gestures.leave();
  }

  function choose(node: OutlineNode, place: number): void {
    if (picks.enabled) gestures.toggle(place);
    else setOpen([node], !isOpen(node));
  }

  function typeAhead({ key, timeStamp }: KeyboardEvent): void {
    const text = (timeStamp - typing.current.at < TYPING_MS ? typing.current.text : '') + key.toLowerCase();
    typing.current = { text, at: timeStamp };
    const starts = (node: OutlineNode): boolean => node.label.toLowerCase().startsWith(text);
    const later = nodes.findIndex((node, index) => index >= active + (text.length === 1 ? 1 : 0) && starts(node));
    const next = later < 0 ? nodes.findIndex(starts) : later;
    if (next >= 0) moveTo(next);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const node = nodes[active];
    const selectsAll = picks.enabled && isSelectAll(event);
    if (!node || (!selectsAll && (event.altKey || event.ctrlKey || event.metaKey))) return;
    const open = node.childCount > 0 && isOpen(node);
    const keys: KeyActions = {
      ...verticalKeys(event, virtual, active, moveTo),
      ArrowRight: () => (open ? moveTo(active + 1) : setOpen([node], true)),
      ArrowLeft: () => (open ? setOpen([node], false) : node.parent && moveTo(nodes.indexOf(node.parent))),
      Enter: () => (node.childCount > 0 ? setOpen([node], !open) : choose(node, active)),
      ' ': () => choose(node, active),
      '*': () =>
        setOpen(
          nodes.filter(({ parent }) => parent === node.parent),
          true,
        ),
      Escape: picks.clear,
    };
    if (selectsAll) keys[event.key] = () => gestures.all(nodes.length);
    const act = keys[event.key] ?? (event.key.length === 1 ? () => typeAhead(event) : undefined);
    if (!act) return;
    event.preventDefault();
    act();
  }

  function onClick(event: MouseEvent, node: OutlineNode, place: number): void {
    setActiveId(node.id);
    if (isOnTwisty(event) && node.childCount > 0) setOpen([node], !isOpen(node));
    else if (event.shiftKey && picks.enabled) gestures.extend(activeId === undefined ? place : active, place);
    else choose(node, place);
  }

  return (
    <div
      ref={scroller}
      class="scroller tree"
      role="tree"
      tabIndex={0}
      aria-label={label}
      aria-multiselectable={picks.enabled}
      aria-activedescendant={virtual.indexes.includes(active) ? `${id}-${active}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div class="tree-rows" style={{ height: `${virtual.height}px` }}>
        {virtual.indexes.map((index, place) => {
          const node = nodes[index] as OutlineNode;
          return (
            <div
              key={node.id}
              id={`${id}-${index}`}
              role="treeitem"
              class="tree-row"
              aria-level={node.depth + 1}
              aria-posinset={node.position}
              aria-setsize={node.parent?.childCount ?? rootCount}
              aria-expanded={node.childCount > 0 ? isOpen(node) : undefined}
              aria-selected={picks.enabled ? picks.shown.has(node.id) : undefined}
              data-active={index === active || undefined}
              title={[node.label, node.detail].filter(Boolean).join('\n')}
              style={{ top: `${virtual.top + place * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px`, '--depth': node.depth }}
              onClick={(event) => onClick(event, node, index)}
            >
              <Twisty opens={node.childCount > 0} />
              <span class="tree-label" dir="auto">
                {matches?.found.has(node) ? <mark>{node.label}</mark> : node.label}
              </span>
              {node.detail && (
                <span class="tree-detail hint" dir="auto">
                  {node.detail}
                </span>
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}
