// Loads the server's lists of tools, resources and templates, and draws them at the side of the page.
import type { Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf, withSeparators } from '../../base/text.ts';
import { type Page, wholeList } from '../../base/whole-list.ts';
import { Problem, useBatches } from '../../ui/components.tsx';
import type { ServerStatus } from '../api.ts';
import type { Choice } from './address.ts';
import { forward } from './connection.ts';

export interface List<Item> {
  /** Absent until it has loaded. It stays while a newer one loads. */
  items?: Item[] | undefined;
  /** The generation of the server that gave the items. */
  generation?: number | undefined;
  /** Why it is missing, old or not whole. */
  problem?: string | undefined;
  retry(): void;
}

export interface Lists {
  tool: List<Tool>;
  resource: List<Resource>;
  template: List<ResourceTemplateType>;
}

type LoadPage<Item> = (params: object) => Promise<Page<Item>>;

/** The server's lists, whole, and loaded again whenever they may have changed. */
export function useLists(status: ServerStatus | undefined): Lists {
  return {
    tool: useList(status, (params) => forward('tools/list', params).then((page) => [page.tools, page.nextCursor])),
    resource: useList(status, (params) =>
      forward('resources/list', params).then((page) => [page.resources, page.nextCursor]),
    ),
    template: useList(status, (params) =>
      forward('resources/templates/list', params).then((page) => [page.resourceTemplates, page.nextCursor]),
    ),
  };
}

function useList<Item>(status: ServerStatus | undefined, load: LoadPage<Item>): List<Item> {
  const [list, setList] = useState<Omit<List<Item>, 'retry'>>({});
  const latest = useRef(status);
  latest.current = status;
  const work = useRef({ isLoading: false, isOutdated: false }).current;

  // A load is never cut short for a newer one, or a list that changes often would never be drawn.
  async function refresh(): Promise<void> {
    work.isOutdated = true;
    if (work.isLoading) return;
    work.isLoading = true;
    while (work.isOutdated) {
      work.isOutdated = false;
      const generation = latest.current?.generation;
      await wholeList((cursor) => load({ cursor })).then(
        (whole) => setList({ ...whole, generation }),
        (error: unknown) => setList((before) => ({ ...before, problem: messageOf(error) })),
      );
    }
    work.isLoading = false;
  }
  useEffect(() => void refresh(), [status?.listVersion]);
  return { ...list, retry: refresh };
}

const FILTERED_FROM = 12;
const BATCH = 300;

interface ListingsProps {
  lists: Lists;
  choice: Choice | undefined;
  /** Whether to say why a list did not load. It is false while the server is down, which the page says already. */
  showsProblems: boolean;
  onChoose(kind: Choice['kind'], id: string): void;
}

/** The server's tools, resources and templates. */
export function Listings({ lists, choice, showsProblems, onChoose }: ListingsProps): VNode {
  const [filter, setFilter] = useState('');
  const sections = [
    { kind: 'tool', title: 'Tools', ids: lists.tool.items?.map(({ name }) => name) ?? [] },
    { kind: 'resource', title: 'Resources', ids: lists.resource.items?.map(({ uri }) => uri) ?? [] },
    { kind: 'template', title: 'Templates', ids: lists.template.items?.map(({ uriTemplate }) => uriTemplate) ?? [] },
  ] as const;
  const all = sections.flatMap(({ ids }) => ids);
  const matches = (id: string): boolean => `${id} ${readable(id)}`.toLowerCase().includes(filter.trim().toLowerCase());
  return (
    <nav>
      {(all.length >= FILTERED_FROM || filter) && (
        <input
          class="input"
          type="search"
          aria-label="Filter the lists"
          placeholder="Filter"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <div class="stack listings">
        {filter && !all.some(matches) && <p class="hint">Nothing matches.</p>}
        {sections.map(({ kind, title, ids }) => (
          <Listing
            key={kind}
            title={title}
            ids={ids.filter(matches)}
            current={choice?.kind === kind ? choice.id : undefined}
            problem={showsProblems ? lists[kind].problem : undefined}
            retry={lists[kind].retry}
            onChoose={(id) => onChoose(kind, id)}
          />
        ))}
      </div>
    </nav>
  );
}

interface ListingProps {
  title: string;
  ids: string[];
  current: string | undefined;
  problem: string | undefined;
  retry(): void;
  onChoose(id: string): void;
}

/** One list. It is one stop for Tab, and the arrow keys move within it. */
function Listing({ title, ids, current, problem, retry, onChoose }: ListingProps): VNode | null {
  const [shown, more] = useBatches(ids, BATCH);
  const chosen = useRef<HTMLButtonElement>(null);
  const at = current === undefined ? -1 : shown.indexOf(current);
  useLayoutEffect(() => chosen.current?.scrollIntoView({ block: 'nearest' }), [current, at >= 0]);
  if (ids.length === 0 && !problem) return null;
  return (
    <section>
      <h2 class="side-title">
        {title}
        <span class="hint">{withSeparators(ids.length)}</span>
      </h2>
      <div role="toolbar" aria-orientation="vertical" aria-label={title} onKeyDown={moveFocus}>
        {shown.map((id, index) => (
          <button
            key={id}
            ref={index === at ? chosen : undefined}
            type="button"
            class="choice"
            aria-current={index === at}
            tabIndex={index === Math.max(at, 0) ? 0 : -1}
            title={id}
            onClick={() => onChoose(id)}
          >
            {readable(id)}
          </button>
        ))}
      </div>
      {more}
      {problem && <Problem message={problem} retry={retry} />}
    </section>
  );
}

/** Decodes a URI for display, so that `S%C3%A3o` reads as `São`. */
function readable(id: string): string {
  try {
    return decodeURI(id);
  } catch {
    return id;
  }
}

function moveFocus(event: KeyboardEvent): void {
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll('button')];
  const at = buttons.indexOf(event.target as HTMLButtonElement);
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: buttons.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  buttons[to]?.focus();
}
