// Follows the cursors of another server's list to its end, which a list may not have.
import { count, messageOf } from './text.ts';

const MAX = { items: 50_000, pages: 2_000 };

export type Page<Item> = [items: Item[], nextCursor: string | undefined];

export interface WholeList<Item> {
  items: Item[];
  /** Why it is not whole. */
  problem?: string;
}

/** Stops early after a page with an item that `isSought`. */
export async function wholeList<Item>(
  load: (cursor: string | undefined) => Promise<Page<Item>>,
  isSought: (item: Item) => boolean = () => false,
): Promise<WholeList<Item>> {
  const items: Item[] = [];
  const cursors = new Set<string | undefined>();
  let firstPage = '';
  for (let cursor: string | undefined; ; ) {
    cursors.add(cursor);
    let [page, next]: Page<Item> = [[], undefined];
    // An empty cursor is a cursor like any other. But some servers write it for none, and then refuse it or start over.
    try {
      [page, next] = await load(cursor);
    } catch (error) {
      if (cursor !== '') throw error;
      return {
        items,
        problem: `The server refused its own empty cursor, so this list may not be whole. ${messageOf(error)}`,
      };
    }
    if (cursor === undefined) firstPage = JSON.stringify(page);
    else if (cursor === '' && page.length > 0 && JSON.stringify(page) === firstPage) return { items };
    for (const item of page) items.push(item);
    if (next == null || page.some(isSought) || (next === '' && cursor === '' && page.length === 0)) return { items };
    if (cursors.has(next))
      return { items, problem: 'The server gave the same cursor twice, so this list may not be whole.' };
    if (items.length >= MAX.items || cursors.size >= MAX.pages)
      return { items, problem: `The list goes on after these ${count(items.length, 'item')}.` };
    cursor = next;
  }
}
