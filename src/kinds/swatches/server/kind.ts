// The server's half of swatches, which are named colours or materials.
import { jsonLength } from '../../../base/json-length.ts';
import { clip, count, heading, listWithin, oneLine } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import { shareRoom } from '../../../content/parts.ts';
import { readImage } from '../../image/server/kind.ts';
import type { SwatchesPayload, SwatchesViewData } from '../types.ts';

const MAX_SWATCHES = 10_000;
const SENT_AHEAD = 48;
const SWATCH_KEYS = ['label', 'color', 'image', 'detail'];

export const swatches: Kind<SwatchesPayload, SwatchesViewData> = {
  keys: ['items', 'title'],
  parse(fields, intake) {
    const swatch = (item: unknown): SwatchesPayload['items'][number] =>
      intake.item(item, SWATCH_KEYS, (given) => ({
        label: intake.required(given, 'label', intake.label),
        ...intake.optional(given, 'color', intake.string),
        ...intake.optional(given, 'image', (image) => readImage(image, intake)),
        ...intake.optional(given, 'detail', intake.label),
      }));
    return {
      items: intake.required(fields, 'items', (value) => intake.boundedList(value, MAX_SWATCHES, 'item', swatch)),
      ...intake.optional(fields, 'title', intake.string),
    };
  },

  summarize: ({ items, title }, room) =>
    listWithin(`${heading('Swatches', title)}: ${count(items.length, 'item')}.`, items, room, (item) => {
      const facts = [item.color, item.image && 'image', item.detail].filter(Boolean).join(', ');
      return `- ${oneLine(item.label, 80)}${facts && `: ${oneLine(facts, 120)}`}`;
    }),

  grid: ({ items }) => ({
    headers: ['label', 'color', 'detail'],
    rows: items.map(({ label, color, detail }) => [label, color ?? null, detail ?? null]),
  }),

  async view({ items, title }, room, parent) {
    let images = 0;
    const shown = items.map(({ label, color, image, detail }) => ({
      label: clip(label, 500),
      color: color && clip(color, 200),
      detail: detail && clip(detail, 500),
      image: image && images++,
    }));
    const left = room - jsonLength({ title, items: shown, parts: [] }, room);
    return { title, items: shown, parts: await shareRoom(Math.min(images, SENT_AHEAD), left, parent) };
  },

  parts: ({ items }) => items.flatMap(({ image }) => image ?? []),
};
