import { count } from '../../base/text.ts';
import type { JsonType } from './types.ts';

/** `3 items`, `1 key` or `900 characters`. */
export function sizeText(type: JsonType, size: number): string {
  return count(size, type === 'array' ? 'item' : type === 'object' ? 'key' : 'character');
}
