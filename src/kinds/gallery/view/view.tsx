import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count, heading, oneLine } from '../../../base/text.ts';
import { Empty, Problem, Title } from '../../../ui/components.tsx';
import { useBatches } from '../../../ui/show-more.tsx';
import { StatusLine, useSelection } from '../../../ui/use-selection.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { ImageViewData } from '../../image/types.ts';
import { Thumbnail, useThumbnails } from '../../image/view/thumbnail.tsx';
import type { GalleryViewData } from '../types.ts';
import { LargeView } from './large-view.tsx';
import './styles.css';

const BATCH = 24;
const NAME_LENGTH = 100;

export function GalleryView({ view: { captions, parts, title }, link }: ViewProps<GalleryViewData>): VNode {
  const thumbnails = useThumbnails(link, parts);
  const picks = useSelection(link, { noun: 'image', heading: heading('gallery', title) });
  const [shown, more] = useBatches(captions, BATCH);
  const [open, setOpen] = useState<{ index: number; centre: number }>();
  const [error, setError] = useState<string>();
  const tiles = useRef<HTMLUListElement>(null);
  const lastOpen = useRef<number>(undefined);

  useLayoutEffect(() => {
    const buttons = tiles.current?.querySelectorAll('button') ?? [];
    if (!open && lastOpen.current !== undefined) buttons[Math.min(lastOpen.current, buttons.length - 1)]?.focus();
    lastOpen.current = open?.index;
  }, [open]);

  const nameOf = (index: number): string => captions[index] || `Image ${index + 1}`;
  function checkBox(index: number): VNode | null {
    const [alt = '', name] = [captions[index], nameOf(index)];
    const line = `${oneLine(name, NAME_LENGTH)} (index ${index})`;
    const picked = { item: { index, alt }, line, abridged: name.length > NAME_LENGTH };
    return picks.enabled ? (
      <input
        type="checkbox"
        aria-label={`Select ${name}`}
        checked={picks.shown.has(index)}
        onChange={() => picks.toggle([[index, picked]])}
      />
    ) : null;
  }

  function enlarge(index: number, tile: Element): void {
    const { top, height } = tile.getBoundingClientRect();
    setOpen({ index, centre: top + height / 2 - (tiles.current as Element).getBoundingClientRect().top });
  }

  return (
    <section class="stack">
      <Title text={title} />
      {captions.length === 0 ? (
        <Empty>This gallery has no images.</Empty>
      ) : (
        <div class="layers">
          <ul ref={tiles} class="tiles gallery" inert={Boolean(open)}>
            {shown.map((_, index) => (
              <li key={index} class="gallery-tile">
                <button type="button" class="gallery-open" onClick={(event) => enlarge(index, event.currentTarget)}>
                  <Thumbnail source={thumbnails} index={index} onError={setError} />
                  <span class="hint two-lines" dir="auto">
                    {nameOf(index)}
                  </span>
                </button>
                {!open && checkBox(index)}
              </li>
            ))}
          </ul>
          {open && (
            <LargeView
              {...open}
              total={captions.length}
              tiles={tiles}
              fetchImage={async (index) => (parts[index]?.view as ImageViewData | undefined) ?? link.child(index)}
              checkBox={checkBox(open.index)}
              onChange={(index) => setOpen(index === undefined ? undefined : { ...open, index })}
            />
          )}
        </div>
      )}
      {more}
      {captions.length > 0 && <StatusLine picks={picks} text={count(captions.length, 'image')} />}
      {error && <Problem message={`Some images cannot be shown. ${error}`} />}
    </section>
  );
}
