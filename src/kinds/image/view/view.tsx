// An image's view, which zooms, pans and saves it. A gallery shows its open image in the same way.
// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.
// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for form controls.

import type { TargetedPointerEvent, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../base/text.ts';
import { clamp } from '../../../ui/clamp.ts';
import { DOWNLOAD_ICON, IconButton, Problem } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { download } from '../../../ui/requests.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { ImageViewData } from '../types.ts';
import { Picture, type PixelSize } from './picture.tsx';
import './styles.css';

const ZOOM_STEP = 1.5;
const MAX_ZOOM = 32;
/** An icon is drawn large enough to judge. */
const LEAST_VECTOR_WIDTH = 192;
const OUT_ICON = 'M3.5 8h9';
const IN_ICON = 'M3.5 8h9M8 3.5v9';
const FIT_ICON = 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10';

export function ImageView({ view }: ViewProps<ImageViewData>): VNode {
  return <Figure image={view} />;
}

/** An image that fits its frame until the person zooms. */
export function Figure({ image }: { image: ImageViewData }): VNode {
  const { offers } = useHost();
  const frame = useRef<HTMLDivElement>(null);
  const dragging = useDragToScroll();
  const [drawn, setDrawn] = useState<PixelSize>();
  const stated = image.width && image.height ? { width: image.width, height: image.height } : undefined;
  const isVector = image.mime === 'image/svg+xml';
  const size = drawn && (isVector ? (stated ?? drawn) : drawn);
  const [zoom, setZoom] = useState<{ scale: number; centre: [number, number] }>();
  const [error, setError] = useState<string>();

  function zoomBy(factor: number): void {
    const box = frame.current as HTMLElement;
    const shown = (box.firstElementChild?.clientWidth ?? 0) / (size?.width ?? 1);
    const centre: [number, number] = [
      (box.scrollLeft + box.clientWidth / 2) / box.scrollWidth,
      (box.scrollTop + box.clientHeight / 2) / box.scrollHeight,
    ];
    setZoom({ scale: clamp((zoom?.scale ?? shown) * factor, 1 / MAX_ZOOM, MAX_ZOOM), centre });
  }

  useLayoutEffect(() => {
    const box = frame.current as HTMLElement;
    if (zoom)
      box.scrollTo(
        zoom.centre[0] * box.scrollWidth - box.clientWidth / 2,
        zoom.centre[1] * box.scrollHeight - box.clientHeight / 2,
      );
  }, [zoom]);

  function save(): void {
    setError(undefined);
    const stem = image.alt?.replace(/\.\w{3,4}$/, '');
    const extension = image.mime.replace(/^image\/(x-)?|\+.*/g, '');
    download(stem || 'image', extension, image.mime, { blob: image.data }).catch((failure: unknown) =>
      setError(messageOf(failure)),
    );
  }

  const style = zoom &&
    size && {
      width: `${size.width * zoom.scale}px`,
      maxWidth: 'none',
      maxHeight: 'none',
      imageRendering: zoom.scale >= 3 && !isVector ? 'pixelated' : 'auto',
    };
  // An SVG that has only a viewBox has no width of its own to start from.
  const fitted =
    isVector && stated
      ? {
          width: `min(${Math.max(LEAST_VECTOR_WIDTH, stated.width)}px, (var(--scroll-height) - 2px) * ${stated.width / stated.height})`,
        }
      : undefined;
  return (
    <div class="stack figure">
      <div
        ref={frame}
        class="scroller figure-frame"
        role="group"
        tabIndex={0}
        aria-label="Image frame"
        data-zoomed={zoom && true}
        {...dragging}
      >
        <Picture image={image} alt={image.alt || 'Image'} style={style ?? fitted} onSize={setDrawn} />
      </div>
      <div class="toolbar">
        <p class="figure-caption">
          <bdi class="two-lines">{image.alt}</bdi>
          {size && (stated || !isVector) && (
            <span class="hint">
              {size.width} × {size.height}
              {zoom && ` at ${Math.round(zoom.scale * 100)}%`}
            </span>
          )}
        </p>
        <IconButton label="Zoom out" path={OUT_ICON} unavailable={!size} onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <IconButton label="Zoom in" path={IN_ICON} unavailable={!size} onClick={() => zoomBy(ZOOM_STEP)} />
        <IconButton label="Fit" path={FIT_ICON} unavailable={!zoom} onClick={() => setZoom(undefined)} />
        {offers.download && <IconButton label="Download image" path={DOWNLOAD_ICON} once onClick={save} />}
      </div>
      {error && <Problem message={error} />}
    </div>
  );
}

type Handler = (event: TargetedPointerEvent<HTMLElement>) => void;

/** Handlers that let a mouse drag what a scroller holds. A finger does that already. */
function useDragToScroll(): { onPointerDown: Handler; onPointerMove: Handler } {
  const grip = useRef({ x: 0, y: 0 });
  return {
    onPointerDown({ currentTarget: box, target, pointerId, pointerType, button, clientX, clientY }) {
      // A press on the scroller itself may be one on its scroll bar.
      if (pointerType === 'touch' || button !== 0 || target === box) return;
      box.setPointerCapture(pointerId);
      grip.current = { x: box.scrollLeft + clientX, y: box.scrollTop + clientY };
    },
    onPointerMove({ currentTarget: box, pointerId, pointerType, clientX, clientY }) {
      if (pointerType === 'touch' || !box.hasPointerCapture(pointerId)) return;
      box.scrollTo(grip.current.x - clientX, grip.current.y - clientY);
    },
  };
}
