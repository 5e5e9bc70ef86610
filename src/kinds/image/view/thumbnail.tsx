// Small images in a part, each fetched when it first comes into view.
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Part } from '../../../protocol/part.ts';
import { useAsync } from '../../../ui/async.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import type { ImagePayload } from '../types.ts';
import { Picture } from './picture.tsx';

const PARALLEL_FETCHES = 3;

type ImageSource = (index: number) => Promise<ImagePayload>;

/** The thumbnails of the images inside a part: those sent ahead, and the rest fetched once each, a few at a time. */
export function useThumbnails(link: PartLink, ahead: Part[]): ImageSource {
  return useMemo(() => {
    const images = new Map<number, Promise<ImagePayload>>();
    const lanes = Array.from({ length: PARALLEL_FETCHES }, (): Promise<unknown> => Promise.resolve());
    let turn = 0;
    return (index) => {
      const known = (ahead[index]?.view as ImagePayload | undefined) ?? images.get(index);
      if (known) return Promise.resolve(known);
      const lane = turn++ % PARALLEL_FETCHES;
      const image = (lanes[lane] as Promise<unknown>).then(() => link.child<ImagePayload>(index, { thumbnail: true }));
      lanes[lane] = image.catch(() => images.delete(index));
      images.set(index, image);
      return image;
    };
  }, [link, ahead]);
}

/** An image that is fetched when it first scrolls into view. Its caption is beside it, so it has no `alt`. */
export function Thumbnail({
  source,
  index,
  onError,
}: {
  source: ImageSource;
  index: number;
  onError(message: string): void;
}): VNode {
  const frame = useRef<HTMLSpanElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
    );
    observer.observe(frame.current as Element);
    return () => observer.disconnect();
  }, []);
  const {
    previous,
    value = previous,
    error,
  } = useAsync(useMemo(() => (seen ? () => source(index) : undefined), [seen, source, index]));
  useEffect(() => void (error && onError(error)), [error]);
  return (
    <span ref={frame} class="thumbnail">
      {value && <Picture image={value} alt="" />}
    </span>
  );
}
