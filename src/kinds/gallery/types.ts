// The types of a gallery, as the server holds it and as the view gets it.
import type { Part } from '../../protocol/part.ts';
import type { ImageDict } from '../image/types.ts';

export interface GalleryPayload {
  images: ImageDict[];
  title?: string;
}

/** `parts` are the first few images, some with their views. */
export interface GalleryViewData {
  captions: string[];
  parts: Part[];
  title?: string;
}
