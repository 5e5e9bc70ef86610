import type { RichDict } from '../model.ts';

export interface SwatchInput<Image> {
  label: string;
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
  view: SwatchesPayload;
}
