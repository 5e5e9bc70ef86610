import type { Kind } from '../kind.ts';
import type { RichDict } from '../model.ts';
import { shareRoom } from '../share-room.ts';
import { count, heading } from '../text.ts';

export const gallery: Kind<'gallery'> = {
  parse(fields, intake) {
    const image = (value: unknown): RichDict<'image'> => {
      const part = intake.part(value);
      return part.kind === 'image' ? part : intake.expected('an image', part.kind);
    };
    return {
      images: intake.required(fields, 'images', (value) => intake.list(value, image)),
      ...intake.optional(fields, 'title', intake.string),
    };
  },
  summarize: ({ images, title }) => `${heading('Gallery', title)}: ${count(images.length, 'image')}.`,
  grid: ({ images }) => ({ headers: ['part', 'alt'], rows: images.map(({ alt }, index) => [index, alt ?? null]) }),
  view: ({ images, title }, room, viewPart) => ({ title, parts: shareRoom(images.length, room - 200, viewPart) }),
  parts: ({ images }) => images,
};
