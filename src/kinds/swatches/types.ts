// The types of swatches, as the server holds them and as the view gets them.
import type { Part } from '../../protocol/part.ts';
import type { ImageDict } from '../image/types.ts';

export interface SwatchInput<Image> {
  label: string;
  /** Any CSS colour. */
  color?: string | undefined;
  image?: Image | undefined;
  detail?: string | undefined;
}

export interface SwatchesPayload {
  items: SwatchInput<ImageDict>[];
  title?: string;
}

/** An item's `image` is the index of its part. `parts` are the first few, some with their views. */
export interface SwatchesViewData {
  items: SwatchInput<number>[];
  parts: Part[];
  title?: string;
}
