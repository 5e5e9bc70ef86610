// What the host is told when notifications may have been lost: that all it follows may have changed.
import type { Fields } from '../../base/intake.ts';
import { type Packet, packetOf } from '../message.ts';

export const LISTS: readonly string[] = ['tools', 'prompts', 'resources'];

/** `params` go into each notification. */
export function missedNews(lists: string[], uris: Iterable<unknown>, params: Fields = {}): Packet[] {
  return [
    ...lists.map((list) => packetOf({ method: `notifications/${list}/list_changed`, params })),
    ...[...uris].map((uri) => packetOf({ method: 'notifications/resources/updated', params: { ...params, uri } })),
  ];
}
