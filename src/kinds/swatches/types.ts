import type { Part, RichDict } from '../../rich-content/dict.ts';

export interface SwatchInput<Image> {
  label: string;
  /** Any CSS colour. */
  color?: string | undefined;
  image?: Image | undefined;
  detail?: string | undefined;
}

export interface SwatchesPayload {
  items: SwatchInput<RichDict<'image'>>[];
  title?: string;
}

export interface SwatchesModel {
  payload: SwatchesPayload;
  /** An item's `image` is the index of its part. `parts` are the first few, some with their views. */
  view: { items: SwatchInput<number>[]; parts: Part[]; title?: string };
}
