// A gallery's view: tiles that can be selected, and opened one at a time.
import type { VNode } from 'preact';
import { useCallback, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count, heading, oneLine } from '../../../base/text.ts';
import { Empty, Problem, Title, useBatches } from '../../../ui/components.tsx';
import { type Listing, useListed } from '../../../ui/use-handover.ts';
import { StatusLine } from '../../../ui/use-selection.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { ImageViewData } from '../../image/types.ts';
import { Thumbnail, useThumbnails } from '../../image/view/thumbnail.tsx';
import type { GalleryViewData } from '../types.ts';
import { LargeView } from './large-view.tsx';
import './styles.css';

const BATCH = 24;
const NAME_LENGTH = 100;

const IMAGES: Listing<GalleryViewData> = {
  subjectOf: ({ title }) => ({ noun: 'image', heading: heading('gallery', title) }),
  namesIn: ({ captions }) => captions,
  entryAt({ captions }, index) {
    const name = nameOf(captions, index);
    const line = `${oneLine(name, NAME_LENGTH)} (index ${index})`;
    return [index, { item: { index, alt: captions[index] ?? '' }, line, abridged: name.length > NAME_LENGTH }];
  },
};

export function GalleryView(given: ViewProps<GalleryViewData>): VNode {
  const { view, link, picks, keys } = useListed(given, IMAGES);
  const [opened, setOpened] = useState<{ key: string | undefined; centre: number }>();
  const openIndex = keys.indexOf(opened?.key as string);
  const open = opened && openIndex >= 0 ? { index: openIndex, centre: opened.centre } : undefined;
  const { captions, parts, title } = view;
  const thumbnails = useThumbnails(link, parts);
  const fetchImage = useCallback(
    async (index: number) => (parts[index]?.view as ImageViewData | undefined) ?? link.child<ImageViewData>(index),
    [parts, link],
  );
  const [shown, more] = useBatches(captions, BATCH);
  const [error, setError] = useState<string>();
  // A refresh's images are fetched anew.
  useLayoutEffect(() => setError(undefined), [link]);
  const tiles = useRef<HTMLUListElement>(null);
  const lastOpen = useRef<number>(undefined);
  const hasJustEnlarged = useRef(false);

  useLayoutEffect(() => {
    const buttons = tiles.current?.querySelectorAll('button') ?? [];
    if (!open && lastOpen.current !== undefined) buttons[Math.min(lastOpen.current, buttons.length - 1)]?.focus();
    lastOpen.current = open?.index;
    // An image that a refresh took away stays closed if it comes back.
    if (!open) setOpened(undefined);
  }, [openIndex]);

  function checkBox(index: number): VNode | null {
    return picks.enabled ? (
      <input
        type="checkbox"
        aria-label={`Select ${nameOf(captions, index)}`}
        checked={picks.shown.has(index)}
        onChange={() => picks.toggle([IMAGES.entryAt(view, index)])}
      />
    ) : null;
  }

  /** Enter runs the action that navigates, if there is one. The space bar still enlarges. */
  function onKeyDown(event: KeyboardEvent, index: number): void {
    if (event.key !== 'Enter' || !picks.open) return;
    event.preventDefault();
    if (!event.repeat) picks.open([IMAGES.entryAt(view, index)]);
  }

  /** The first click of two has enlarged the image, so the second lands on the large view. */
  function onAnyClick(event: MouseEvent): void {
    const isSecond = event.detail === 2 && hasJustEnlarged.current;
    hasJustEnlarged.current = false;
    if (!isSecond || !open || !picks.open) return;
    event.stopPropagation();
    setOpened(undefined);
    picks.open([IMAGES.entryAt(view, open.index)]);
  }

  function enlarge(index: number, tile: Element): void {
    hasJustEnlarged.current = true;
    const { top, height } = tile.getBoundingClientRect();
    setOpened({ key: keys[index], centre: top + height / 2 - (tiles.current as Element).getBoundingClientRect().top });
  }

  return (
    <section class="stack">
      <Title text={title} />
      {captions.length === 0 ? (
        <Empty>This gallery has no images.</Empty>
      ) : (
        <div class="layers" onClickCapture={onAnyClick}>
          <ul ref={tiles} class="tiles gallery" inert={Boolean(open)}>
            {shown.map((_, index) => (
              <li key={keys[index]} class="gallery-tile">
                <button
                  type="button"
                  class="gallery-open"
                  onClick={(event) => enlarge(index, event.currentTarget)}
                  onKeyDown={(event) => onKeyDown(event, index)}
                >
                  <Thumbnail source={thumbnails} index={index} onError={setError} />
                  <span class="hint two-lines" dir="auto">
                    {nameOf(captions, index)}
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
              fetchImage={fetchImage}
              checkBox={checkBox(open.index)}
              onChange={(index) =>
                setOpened(index === undefined ? undefined : { key: keys[index], centre: open.centre })
              }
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

function nameOf(captions: readonly string[], index: number): string {
  return captions[index]?.trim() || `Image ${index + 1}`;
}
