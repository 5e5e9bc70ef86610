import type { Part, RichDict } from '../model.ts';

export interface GalleryPayload {
  images: RichDict<'image'>[];
  title?: string;
}

export interface GalleryModel {
  payload: GalleryPayload;
  view: { parts: Part[]; title?: string };
}
