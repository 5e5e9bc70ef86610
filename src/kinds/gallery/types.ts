import type { Part, RichDict } from '../../rich-content/dict.ts';

export interface GalleryPayload {
  images: RichDict<'image'>[];
  title?: string;
}

export interface GalleryModel {
  payload: GalleryPayload;
  /** `parts` are the first few images, some with their views. */
  view: { captions: string[]; parts: Part[]; title?: string };
}
