// The server's half of a gallery, whose images are parts of their own and are fetched as they come into sight.
import { jsonLength } from '../../../base/json-length.ts';
import { clip, count, heading, listWithin, oneLine } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import { shareRoom } from '../../../content/parts.ts';
import { mimeOf } from '../../image/server/format.ts';
import { imageFacts, readImage } from '../../image/server/kind.ts';
import type { GalleryPayload, GalleryViewData } from '../types.ts';

const MAX_IMAGES = 10_000;
const SENT_AHEAD = 24;

export const gallery: Kind<GalleryPayload, GalleryViewData> = {
  keys: ['images', 'title'],
  parse: (fields, intake) => ({
    images: intake.required(fields, 'images', (value) =>
      intake.boundedList(value, MAX_IMAGES, 'image', (item) => readImage(item, intake)),
    ),
    ...intake.optional(fields, 'title', intake.string),
  }),

  summarize: ({ images, title }, room) =>
    listWithin(
      `${heading('Gallery', title)}: ${count(images.length, 'image')}.`,
      images,
      room,
      (image, index) => `${index}: ${oneLine(image.alt ?? 'untitled', 80)} (${imageFacts(image)})`,
    ),

  grid: ({ images }) => ({
    headers: ['part', 'alt', 'mime'],
    rows: images.map((image, index) => [index, image.alt ?? null, mimeOf(image)]),
  }),

  async view({ images, title }, room, parent) {
    const frame = { title, captions: images.map(({ alt }) => clip(alt ?? '', 500)) };
    const left = room - jsonLength({ ...frame, parts: [] }, room);
    return { ...frame, parts: await shareRoom(Math.min(images.length, SENT_AHEAD), left, parent) };
  },

  parts: ({ images }) => images,
};
