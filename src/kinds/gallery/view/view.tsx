// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for form controls.

import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { count, oneLine, withSeparators } from '../../../base/text.ts';
import { Empty, IconButton, Loading, Problem, Title } from '../../../ui/components.tsx';
import { useBatches } from '../../../ui/show-more.tsx';
import { useAsync } from '../../../ui/use-async.ts';
import { StatusLine, useSelection } from '../../../ui/use-selection.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import { type ImageSource, Thumbnail, useImages } from '../../image/view/thumbnail.tsx';
import { Figure } from '../../image/view/view.tsx';
import type { GalleryViewData } from '../types.ts';
import './styles.css';

const BATCH = 24;
const PREVIOUS_ICON = 'M10 3.5 5.5 8l4.5 4.5';
const NEXT_ICON = 'M6 3.5 10.5 8 6 12.5';
const CLOSE_ICON = 'M4 4l8 8M12 4l-8 8';

export function GalleryView({ view: { captions, parts, title }, link }: ViewProps<GalleryViewData>): VNode {
  const source = useImages(link, parts);
  const picks = useSelection(link, 'image', 'gallery', title);
  const [shown, more] = useBatches(captions, BATCH);
  const [open, setOpen] = useState<number>();
  const [error, setError] = useState<string>();
  const tiles = useRef<HTMLUListElement>(null);
  const lastOpen = useRef<number>(undefined);

  useLayoutEffect(() => {
    const buttons = tiles.current?.querySelectorAll('button') ?? [];
    if (open === undefined && lastOpen.current !== undefined)
      buttons[Math.min(lastOpen.current, buttons.length - 1)]?.focus();
    lastOpen.current = open;
  }, [open]);

  return (
    <section class="stack">
      <Title text={title} />
      {captions.length === 0 && <Empty>This gallery has no images.</Empty>}
      {open !== undefined && <LargeView source={source} index={open} total={captions.length} onChange={setOpen} />}
      <ul ref={tiles} class="tiles gallery" hidden={open !== undefined || captions.length === 0}>
        {shown.map((alt, index) => {
          const name = alt || `Image ${index + 1}`;
          const picked = { item: { index, alt }, line: `${oneLine(name, 100)} (index ${index})` };
          return (
            <li key={index} class="gallery-tile">
              <button type="button" class="gallery-open" onClick={() => setOpen(index)}>
                <Thumbnail source={source} index={index} onError={setError} />
                <span class="hint two-lines" dir="auto">
                  {name}
                </span>
              </button>
              {picks.enabled && (
                <input
                  type="checkbox"
                  aria-label={`Select ${name}`}
                  checked={picks.has(index)}
                  onChange={() => picks.change([[index, picks.has(index) ? undefined : picked]])}
                />
              )}
            </li>
          );
        })}
      </ul>
      {open === undefined && more}
      {open === undefined && captions.length > 0 && <StatusLine picks={picks} text={count(captions.length, 'image')} />}
      {open === undefined && error && <Problem message={`Some images cannot be shown. ${error}`} />}
    </section>
  );
}

interface LargeViewProps {
  source: ImageSource;
  index: number;
  total: number;
  onChange(index: number | undefined): void;
}

function LargeView({ source, index, total, onChange }: LargeViewProps): VNode {
  const region = useRef<HTMLDivElement>(null);
  const { value, error, retry } = useAsync(useMemo(() => () => source(index), [source, index]));
  useLayoutEffect(() => region.current?.focus({ preventScroll: true }), []);

  function step(by: number): void {
    if (index + by < 0 || index + by >= total) return;
    // The figure is about to be replaced, and must not take the focus with it.
    if (document.activeElement?.closest('.figure')) region.current?.focus();
    onChange(index + by);
  }

  function onKeyDown({ key, target }: KeyboardEvent): void {
    const { scrollWidth, clientWidth } = target as Element;
    if (key === 'Escape') onChange(undefined);
    // In a zoomed frame the arrows scroll.
    else if (scrollWidth <= clientWidth && (key === 'ArrowLeft' || key === 'ArrowRight'))
      step(key === 'ArrowLeft' ? -1 : 1);
  }

  return (
    <div
      ref={region}
      class="stack gallery-large"
      role="group"
      aria-label="Large view"
      tabIndex={-1}
      onKeyDown={onKeyDown}
    >
      <div class="toolbar">
        <IconButton label="Previous" path={PREVIOUS_ICON} unavailable={index === 0} onClick={() => step(-1)} />
        <span class="hint" role="status">
          {withSeparators(index + 1)} of {withSeparators(total)}
        </span>
        <IconButton label="Next" path={NEXT_ICON} unavailable={index === total - 1} onClick={() => step(1)} />
        <IconButton label="Back to all images" path={CLOSE_ICON} onClick={() => onChange(undefined)} />
      </div>
      {value ? <Figure key={index} image={value} /> : error ? <Problem message={error} retry={retry} /> : <Loading />}
    </div>
  );
}
