// Draws an image's bytes in whatever way the host allows.
import { toUint8Array } from 'js-base64';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { useAsync } from '../../../ui/async.ts';
import { type ImagePayload, isWebFormat } from '../types.ts';

export interface PixelSize {
  width: number;
  height: number;
}

interface PictureProps {
  image: ImagePayload;
  alt: string;
  style?: Record<string, string | number> | undefined;
  onSize?(size: PixelSize): void;
}

/** Some hosts ban `data:` images. There the bytes are decoded onto a canvas, which loses only animation and SVG. */
export function Picture(props: PictureProps): VNode {
  const { image, alt, style, onSize } = props;
  const [refused, setRefused] = useState<ImagePayload>();
  const source = useMemo(() => `data:${image.mime};base64,${image.data}`, [image]);
  if (refused === image) return <CanvasPicture {...props} />;
  return (
    <img
      class="picture checkered"
      src={source}
      alt={alt}
      draggable={false}
      style={style}
      onLoad={({ currentTarget }) =>
        onSize?.({ width: currentTarget.naturalWidth, height: currentTarget.naturalHeight })
      }
      onError={() => setRefused(image)}
    />
  );
}

function CanvasPicture({ image, alt, style, onSize }: PictureProps): VNode | null {
  const canvas = useRef<HTMLCanvasElement>(null);
  const decode = useMemo(
    () => async () => createImageBitmap(new Blob([toUint8Array(image.data) as BlobPart], { type: image.mime })),
    [image],
  );
  const { value: bitmap, error } = useAsync(decode);
  useLayoutEffect(() => {
    if (!bitmap) return;
    canvas.current?.getContext('2d')?.drawImage(bitmap, 0, 0);
    onSize?.(bitmap);
  }, [bitmap]);
  if (error !== undefined) {
    return (
      <span class="hint picture-failed" role="alert">
        This image could not be shown:{' '}
        {isWebFormat(image.mime)
          ? `it is damaged, or this host does not allow ${image.mime}.`
          : `most browsers cannot draw ${image.mime}.`}
      </span>
    );
  }
  if (!bitmap) return null;
  const name = alt ? ({ role: 'img', 'aria-label': alt } as const) : {};
  return (
    <canvas
      ref={canvas}
      class="picture checkered"
      width={bitmap.width}
      height={bitmap.height}
      style={style}
      {...name}
    />
  );
}
