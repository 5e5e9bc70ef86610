import type { Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/client';
import { useEffect, useRef, useState } from 'preact/hooks';
import { count, messageOf } from '../../base/text.ts';
import type { ServerStatus } from '../status.ts';
import { forward } from './connection.ts';

/** A server's list may have no end. */
const MAX = { items: 50_000, pages: 2_000 };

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

type Page<Item> = [items: Item[], nextCursor: string | undefined];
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
      await loadWhole(load).then(
        (whole) => setList({ ...whole, generation }),
        (error: unknown) => setList((before) => ({ ...before, problem: messageOf(error) })),
      );
    }
    work.isLoading = false;
  }
  useEffect(() => void refresh(), [status?.listVersion]);
  return { ...list, retry: refresh };
}

async function loadWhole<Item>(load: LoadPage<Item>): Promise<{ items: Item[]; problem?: string }> {
  const items: Item[] = [];
  const cursors = new Set<string | undefined>();
  for (let cursor: string | undefined; ; ) {
    cursors.add(cursor);
    const [page, next] = await load({ cursor });
    for (const item of page) items.push(item);
    if (!next) return { items };
    if (cursors.has(next))
      return { items, problem: 'The server gave the same cursor twice, so this list may not be whole.' };
    if (items.length >= MAX.items || cursors.size >= MAX.pages)
      return { items, problem: `The list goes on after these ${count(items.length, 'item')}.` };
    cursor = next;
  }
}
