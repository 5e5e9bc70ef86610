// The view of a tree: an outline whose rows have a label and a detail.
import type { VNode } from 'preact';
import type { ViewProps } from '../../../ui/view-props.ts';
import './styles.css';
import { count, oneLine } from '../../../base/text.ts';
import { runNow } from '../../../base/work.ts';
import { Empty } from '../../../ui/components.tsx';
import { openTo } from '../../../ui/outline/layout.ts';
import { type Branch, branchesDownTo, type Outline } from '../../../ui/outline/outline.ts';
import type { OutlineSource } from '../../../ui/outline/source.ts';
import { OutlineView } from '../../../ui/outline/view.tsx';
import type { Entry } from '../../../ui/picking.ts';
import { treePage, treeTop } from '../pages.ts';
import { selectedNode, type TreeNode, type TreePayload, type TreeViewData } from '../types.ts';

/** At first, as many levels are open as show at most this many rows. */
const OPENING_ROWS = 30;
/** The model is told this many of the labels above a selected node. */
const NAMED_ANCESTORS = 3;

export function TreeView(given: ViewProps<TreeViewData>): VNode {
  return <OutlineView given={given} sourceOf={sourceOf} />;
}

function sourceOf({ view, link }: ViewProps<TreeViewData>): OutlineSource<TreeNode> {
  const { top, ask } =
    'whole' in view ? answeredInPage({ nodes: JSON.parse(view.whole) }) : { ...view, ask: link.page };
  const size = count(view.total, 'node');
  return {
    title: view.title,
    words: { name: 'Tree', noun: 'tree', item: 'node', searchLabel: 'Search the tree' },
    top,
    ask,
    keyOf: ({ key }) => key,
    labelOf: ({ label }) => label,
    firstOpen: (outline) => openTo(openingLevels(outline)),
    extent: (matches) => (matches === undefined ? size : `${count(matches, 'match', 'matches')} in ${size}`),
    drawRow,
    tooltipOf: ({ label, detail }) => (detail ? `${label}\n${detail}` : label),
    drawEmpty: () => <Empty>This tree has no nodes.</Empty>,
    onlyLeads: ({ found }) => found === 'leads',
    entryOf,
    fetchWhole: (indexes) => ask({ indexes }),
  };
}

/** With the whole tree here, the page answers for itself, and so works on a host that passes on no calls. */
function answeredInPage(payload: TreePayload): Pick<OutlineSource<TreeNode>, 'top' | 'ask'> {
  return { top: runNow(treeTop(payload, Infinity)), ask: (request) => treePage(payload, request) as Promise<never> };
}

function openingLevels({ top }: Outline<TreeNode>): number {
  let level = [...top.members.values()];
  let rows = top.size;
  for (let levels = 0; ; levels++) {
    const below = level.reduce((sum, { size }) => sum + size, 0);
    rows += below;
    // A lone root says nothing while it is closed.
    const isLoneRoot = levels === 0 && top.size === 1;
    if (below === 0 || (rows > OPENING_ROWS && !isLoneRoot)) return levels;
    level = level.flatMap(({ members }) => [...members.values()]);
  }
}

/** A row with a blank label would look like a gap in the list. */
function shownLabel(label: string): string {
  return label.trim() === '' ? '(empty)' : label;
}

function drawRow({ node: { label, detail, found } }: Branch<TreeNode>): VNode {
  const shown = shownLabel(label);
  return (
    <>
      <span class={shown === label ? 'tree-label' : 'tree-label hint'} dir="auto">
        {found === 'match' ? <mark>{shown}</mark> : shown}
      </span>
      {detail && (
        <span class="tree-detail hint" dir="auto">
          {detail}
        </span>
      )}
    </>
  );
}

function entryOf(branch: Branch<TreeNode>): Entry {
  const { index, id, label, detail } = branch.node;
  const nodes = branchesDownTo(branch).map(({ node }) => node);
  const path = nodes.map((node) => node.label);
  const steps = [
    ...path.slice(-1 - NAMED_ANCESTORS, -1).map((step) => oneLine(shownLabel(step), 30)),
    oneLine(shownLabel(label), 80),
  ];
  const facts = [id !== undefined && `id ${oneLine(JSON.stringify(id), 120)}`, detail && oneLine(detail, 60)];
  const said = facts.filter(Boolean).join(', ');
  const line = steps.join(' / ') + (said && ` (${said})`);
  const partial = nodes.some(({ cut }) => cut);
  return [index, { item: selectedNode(id, path, detail), line, abridged: line.includes('…'), partial }];
}
