// The types of an image, as the server holds it and as the view gets it.
import type { Controls } from '../../protocol/part.ts';

export interface ImagePayload {
  /** Base64. */
  data: string;
  mime: string;
  alt?: string;
  showModel?: boolean;
}

export type ImageDict = { kind: 'image' } & ImagePayload & Controls;

/** The size is the one that the model is told. A browser makes one up for an SVG that has only a `viewBox`. */
export type ImageViewData = ImagePayload & { width?: number | undefined; height?: number | undefined };

/** The size of the image file in bytes. */
export function byteLength({ data }: ImagePayload): number {
  return Math.floor((data.length * 3) / 4) - (data.endsWith('==') ? 2 : data.endsWith('=') ? 1 : 0);
}

/** Whether every browser draws this type. */
export function isWebFormat(mime: string): boolean {
  return /^image\/(a?png|jpe?g|gif|webp|avif|bmp|svg\+xml|x-icon|vnd\.microsoft\.icon)$/.test(mime);
}
