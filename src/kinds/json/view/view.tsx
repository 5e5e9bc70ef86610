// The view of JSON: an outline whose rows have a key and a value, with the active row's path and text under it.
import type { ComponentChildren, VNode } from 'preact';
import { pathTo } from '../../../base/json.ts';
import { count, literalPattern } from '../../../base/text.ts';
import { type OpenNodes, openTo } from '../../../ui/outline/layout.ts';
import type { Branch, Outline } from '../../../ui/outline/outline.ts';
import type { OutlineSource } from '../../../ui/outline/source.ts';
import { OutlineView } from '../../../ui/outline/view.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import { HeldJson } from '../held-json.ts';
import { jsonPage, jsonTop } from '../pages.ts';
import { sizeText } from '../sketch.ts';
import type { JsonNode, JsonTop, JsonViewData } from '../types.ts';
import { FullText, PathBar } from './details.tsx';
import { selectionOf } from './selection.ts';
import './styles.css';

/** At first, as much is open as shows about this many rows. */
const OPENING_ROWS = 14;
/** A longer string may not fit in its row in a narrow frame. */
const SHORT_TEXT = 16;

export function JsonView(given: ViewProps<JsonViewData>): VNode {
  return <OutlineView given={given} sourceOf={sourceOf} />;
}

function sourceOf({ view, link }: ViewProps<JsonViewData>): OutlineSource<JsonNode> {
  const { root, top, ask } = 'whole' in view ? answeredInPage(view.whole) : { ...view, ask: link.page };
  return {
    title: view.title,
    words: { name: 'JSON', noun: 'JSON', item: 'value', searchLabel: 'Search keys and values' },
    top,
    ask,
    keyOf: ({ path, step }, parentPath) => path ?? pathTo(parentPath, step),
    labelOf: ({ path, step }) => path ?? String(step),
    firstOpen,
    extent: (matches) => (matches === undefined ? sizeText(root.type, top.size) : count(matches, 'match', 'matches')),
    drawRow,
    rowClass: 'json',
    drawActive: (branch) => (
      <>
        <PathBar path={branch?.key ?? ''} />
        {branch?.node.type === 'string' && branch.node.text.length > SHORT_TEXT && (
          <FullText key={branch.key} path={branch.key} facts={branch.node} ask={ask} />
        )}
      </>
    ),
    drawEmpty: () => <FullText path="" facts={root} ask={ask} />,
    questionFor: (search) => ({ search }),
    ...selectionOf(link, ask),
  };
}

/** With the whole value here, the page answers for itself, and so works on a host that passes on no calls. */
function answeredInPage(text: string): JsonTop & Pick<OutlineSource<JsonNode>, 'ask'> {
  const held = new HeldJson(JSON.parse(text));
  return { ...jsonTop(held, Infinity), ask: (request) => jsonPage(held, request) as Promise<never> };
}

/** Opens the small members of objects while there is room, and the main list of an envelope however long it is. */
function firstOpen({ top }: Outline<JsonNode>): OpenNodes {
  const open: string[] = [];
  let rows = top.size;
  const waiting = [top];
  for (const { members } of waiting) {
    const containers = [...members.values()].filter(({ size }) => size > 0);
    for (const branch of containers) {
      // The list in an envelope is what the person came for. If it is last, it pushes nothing out of sight.
      const isLast = branch.node.at === members.size - 1;
      const isLargest = containers.every((each) => each === branch || each.size < branch.size);
      const isMain = isLast && isLargest && rows <= OPENING_ROWS;
      // The items of a list are alike, so it would be odd to open only the first few.
      const isOneOfMany = typeof branch.node.step === 'number' && members.size > 1;
      const fits = rows + branch.size <= OPENING_ROWS && !isOneOfMany;
      if (branch.members.size === 0 || !(isMain || fits)) continue;
      open.push(branch.key);
      rows += branch.size;
      waiting.push(branch);
    }
  }
  return { ...openTo(0), open };
}

function drawRow({ node, size }: Branch<JsonNode>, isOpen: boolean, search: string): VNode {
  const { step, type, text, path } = node;
  const key = String(step).trim() === '' ? JSON.stringify(step) : String(step);
  const isIndex = path === undefined && typeof step === 'number';
  return (
    <>
      <span class={`json-key${isIndex ? ' json-index' : ''}${path ? ' json-match' : ''}`}>
        <bdi dir="ltr">{marked(path ?? key, search)}</bdi>
      </span>
      {size > 0 && <span class="json-size">{sizeText(type, size)}</span>}
      {!isOpen && (
        <span class="json-value" data-type={type}>
          {marked(type === 'string' ? JSON.stringify(text) : text, search)}
        </span>
      )}
    </>
  );
}

function marked(text: string, search: string): ComponentChildren {
  if (!search) return text;
  // Splitting at a group gives the text around the matches and the matches by turns.
  const pieces = text.split(new RegExp(`(${literalPattern(search)})`, 'iu'));
  return pieces.map((piece, index) => (index % 2 === 1 ? <mark key={index}>{piece}</mark> : piece));
}
