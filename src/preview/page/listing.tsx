import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../base/text.ts';
import { Problem } from '../../ui/components.tsx';

interface ListingProps<Item> {
  title: string;
  load(cursor: string | undefined): Promise<[items: Item[], nextCursor: string | undefined]>;
  labelOf(item: Item): string;
  current: unknown;
  onChoose(item: Item): void;
  onLoaded?(items: Item[]): void;
}

/** One of the server's lists, a page at a time. */
export function Listing<Item>({ title, load, labelOf, current, onChoose, onLoaded }: ListingProps<Item>): VNode | null {
  const [{ items, cursor, error }, setState] = useState<{ items: Item[]; cursor?: string | undefined; error?: string }>(
    { items: [] },
  );
  const more = (): unknown =>
    load(cursor).then(
      ([page, next]) => {
        setState({ items: [...items, ...page], cursor: next });
        onLoaded?.(page);
      },
      (failure: unknown) => setState({ items, cursor, error: messageOf(failure) }),
    );
  useEffect(() => void more(), []);
  if (items.length === 0 && !cursor && !error) return null;
  return (
    <section>
      <h2 class="side-title">{title}</h2>
      {items.map((item, index) => (
        <button
          key={index}
          type="button"
          class="choice"
          aria-current={item === current}
          title={labelOf(item)}
          onClick={() => onChoose(item)}
        >
          {labelOf(item)}
        </button>
      ))}
      {cursor && (
        <button type="button" class="button" onClick={more}>
          More
        </button>
      )}
      {error && <Problem message={error} retry={more} />}
    </section>
  );
}
