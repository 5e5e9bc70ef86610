// One image of a gallery at full size, with the ways to its neighbours.
// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for form controls.

import type { RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { withSeparators } from '../../../base/text.ts';
import { useAsync } from '../../../ui/async.ts';
import { clamp } from '../../../ui/clamp.ts';
import { CLOSE_ICON, IconButton, Loading, PREVIOUS_ICON, Problem } from '../../../ui/components.tsx';
import { useSize } from '../../../ui/use-size.ts';
import type { ImageViewData } from '../../image/types.ts';
import { Figure } from '../../image/view/view.tsx';

const NEXT_ICON = 'M6 3.5 10.5 8 6 12.5';

interface LargeViewProps {
  index: number;
  total: number;
  tiles: RefObject<HTMLElement | null>;
  /** Of the tile that was chosen, from the top of the tiles. */
  centre: number;
  fetchImage(index: number): Promise<ImageViewData>;
  checkBox: VNode | null;
  onChange(index: number | undefined): void;
}

/**
 * It lies over the tiles, at the one that was chosen. In their place it would make the frame shorter, and the chat
 * would then be scrolled past it.
 */
export function LargeView({ index, total, tiles, centre, fetchImage, checkBox, onChange }: LargeViewProps): VNode {
  const region = useRef<HTMLDivElement>(null);
  const fetchCurrent = useMemo(() => async () => ({ index, image: await fetchImage(index) }), [index, fetchImage]);
  const { previous, value: fetched = previous, error, retry } = useAsync(fetchCurrent);
  const value = fetched?.index === index ? fetched.image : undefined;
  const [{ height }, { height: room }] = [useSize(region), useSize(tiles)];
  const top = clamp(centre - height / 2, 0, room - height);
  useLayoutEffect(() => region.current?.focus({ preventScroll: true }), []);
  useEffect(() => {
    const reveal = (): void => region.current?.scrollIntoView({ block: 'nearest' });
    if (height === 0) return;
    reveal();
    // Over a few tiles the frame has to grow first.
    addEventListener('resize', reveal, { once: true });
    return () => removeEventListener('resize', reveal);
  }, [height > 0]);

  function step(by: number): void {
    if (index + by < 0 || index + by >= total) return;
    // The figure is about to be replaced, and must not take the focus with it.
    if (document.activeElement?.closest('.figure')) region.current?.focus();
    onChange(index + by);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    const target = event.target as Element;
    if (key === 'Escape') onChange(undefined);
    // In a zoomed frame the arrows scroll.
    else if (target.scrollWidth <= target.clientWidth && (key === 'ArrowLeft' || key === 'ArrowRight')) {
      step(key === 'ArrowLeft' ? -1 : 1);
    } else if (key === ' ' && !target.matches('button, input')) {
      event.preventDefault();
      region.current?.querySelector('input')?.click();
    }
  }

  return (
    <div
      ref={region}
      class="stack gallery-large"
      role="group"
      aria-label="Large view"
      tabIndex={-1}
      style={{ marginTop: `${top}px` }}
      onKeyDown={onKeyDown}
    >
      <div class="toolbar">
        <IconButton label="Previous" path={PREVIOUS_ICON} unavailable={index === 0} onClick={() => step(-1)} />
        <span class="hint" role="status">
          {withSeparators(index + 1)} of {withSeparators(total)}
        </span>
        <IconButton label="Next" path={NEXT_ICON} unavailable={index === total - 1} onClick={() => step(1)} />
        {checkBox && (
          // biome-ignore lint/a11y/noLabelWithoutControl: the check box is passed in.
          <label class="row hint">{checkBox} Select</label>
        )}
        <IconButton label="Back to all images" path={CLOSE_ICON} onClick={() => onChange(undefined)} />
      </div>
      {value ? <Figure key={index} image={value} /> : error ? <Problem message={error} retry={retry} /> : <Loading />}
    </div>
  );
}
