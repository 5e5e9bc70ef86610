import { clip } from '../../../base/text.ts';
import { type JsonNode, PAGE_NODES } from '../types.ts';
import { type HeldJson, isContainer, type Place, typeOf } from './held-json.ts';
import { sketch, wholeJson } from './sketch.ts';

const TEXT_LENGTH = 300;
const PREVIEW_LENGTH = 160;

/** A string is shown from the character at `start`. */
export function nodeOf(held: HeldJson, { step, value }: Place, at: number, start = 0): JsonNode {
  const node = { step, at, type: typeOf(value) };
  if (typeof value === 'string') {
    if (start === 0 && value.length <= TEXT_LENGTH) return { ...node, text: value };
    return {
      ...node,
      text: (start > 0 ? '…' : '') + clip(value.slice(start), TEXT_LENGTH),
      cut: true,
      size: value.length,
    };
  }
  if (!isContainer(value)) return { ...node, text: JSON.stringify(value) };
  const whole = wholeJson(held, value, PREVIEW_LENGTH);
  const text = whole ?? sketch(held, value, PREVIEW_LENGTH);
  return { ...node, text, ...(!whole && { cut: true }), size: held.sizeOf(value) };
}

/** One page of a place's members. */
export function memberPage(held: HeldJson, parent: Place, offset: number): Place[] {
  const places: Place[] = [];
  for (const place of held.members(parent, offset)) if (places.push(place) === PAGE_NODES) break;
  return places;
}
