// biome-ignore-all lint/a11y/useFocusableInteractive: the tree keeps the focus, and names its active row.
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the tree handles the keys for all of its rows.
import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { oneLine } from '../../../base/text.ts';
import { Icon } from '../../../ui/components.tsx';
import type { Picks } from '../../../ui/use-selection.tsx';
import { useVirtual } from '../../../ui/use-virtual.ts';
import { type OutlineNode, pathOf } from './outline.ts';

const ROW_HEIGHT = 28;
const TYPING_MS = 600;
const TWISTY_ICON = 'M6 4l4 4-4 4';

interface ListProps {
  label: string;
  nodes: OutlineNode[];
  rootCount: number;
  found: Set<OutlineNode> | undefined;
  picks: Picks;
  isOpen(node: OutlineNode): boolean;
  setOpen(nodes: OutlineNode[], open: boolean): void;
}

/** The ARIA tree pattern over a window of rows. Focus stays on the tree and names the active row. */
export function TreeList({ label, nodes, rootCount, found, picks, isOpen, setOpen }: ListProps): VNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtual(scroller, nodes.length, ROW_HEIGHT);
  const [activeId, setActiveId] = useState<number>();
  const typing = useRef({ text: '', at: 0 });
  const active = Math.max(
    0,
    nodes.findIndex((node) => node.id === activeId),
  );

  // Opening siblings moves the active row.
  useLayoutEffect(() => void (scroller.current?.matches(':focus-visible') && virtual.reveal(active)), [nodes]);

  function moveTo(index: number): void {
    const place = Math.max(0, Math.min(nodes.length - 1, index));
    setActiveId(nodes[place]?.id);
    virtual.reveal(place);
  }

  function choose(node: OutlineNode): void {
    if (!picks.enabled) {
      setOpen([node], !isOpen(node));
      return;
    }
    const path = pathOf(node);
    const item = { label: node.label, ...(node.detail && { detail: node.detail }), path };
    const line = [...path.slice(-4, -1).map((step) => oneLine(step, 30)), oneLine(node.label, 80)].join(' / ');
    picks.change([[node.id, picks.has(node.id) ? undefined : { item, line }]]);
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
    if (!node || event.altKey || event.ctrlKey || event.metaKey) return;
    const open = node.childCount > 0 && isOpen(node);
    const keys: Record<string, () => unknown> = {
      ArrowDown: () => moveTo(active + 1),
      ArrowUp: () => moveTo(active - 1),
      PageDown: () => moveTo(active + virtual.rowsInView),
      PageUp: () => moveTo(active - virtual.rowsInView),
      Home: () => moveTo(0),
      End: () => moveTo(Infinity),
      ArrowRight: () => (open ? moveTo(active + 1) : setOpen([node], true)),
      ArrowLeft: () => (open ? setOpen([node], false) : node.parent && moveTo(nodes.indexOf(node.parent))),
      Enter: () => (node.childCount > 0 ? setOpen([node], !open) : choose(node)),
      ' ': () => choose(node),
      '*': () =>
        setOpen(
          nodes.filter(({ parent }) => parent === node.parent),
          true,
        ),
      Escape: picks.clear,
    };
    const act = keys[event.key] ?? (event.key.length === 1 ? () => typeAhead(event) : undefined);
    if (!act) return;
    event.preventDefault();
    act();
  }

  function onClick({ target }: MouseEvent, node: OutlineNode): void {
    setActiveId(node.id);
    if ((target as Element).closest('.tree-twisty') && node.childCount > 0) setOpen([node], !isOpen(node));
    else choose(node);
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
              aria-selected={picks.enabled ? picks.has(node.id) : undefined}
              data-active={index === active || undefined}
              title={[node.label, node.detail].filter(Boolean).join('\n')}
              style={{ top: `${virtual.top + place * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px`, '--depth': node.depth }}
              onClick={(event) => onClick(event, node)}
            >
              <span class="tree-twisty">{node.childCount > 0 && <Icon path={TWISTY_ICON} />}</span>
              <span class="tree-label" dir="auto">
                {found?.has(node) ? <mark>{node.label}</mark> : node.label}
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
