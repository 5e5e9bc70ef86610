import { firstThatFit, jsonLength } from '../../../base/json-length.ts';
import type { PartAccess } from '../../../content/kind.ts';
import type { JsonNode, JsonPayload, JsonViewData } from '../types.ts';
import { HeldJson, type Place } from './held-json.ts';
import { memberPage, nodeOf } from './nodes.ts';

/** Enough for a small value to need no request. More would only slow a large one. */
const MAX_ROOM = 40_000;
/** Deeper members are fetched, so that a reply never nests deeply. */
const MAX_DEPTH = 12;

/** The top levels, with as many of their first members as fit. */
export function firstView(payload: JsonPayload, room: number, part: PartAccess): JsonViewData {
  const held = HeldJson.of(payload, part);
  const view = { title: payload.title, root: nodeOf(held, held.root, 0) };
  let left = Math.min(room, MAX_ROOM) - jsonLength(view, Infinity);
  const waiting: [Place, JsonNode, number][] = [[held.root, view.root, 0]];
  for (const [parent, node, depth] of waiting) {
    const places = depth < MAX_DEPTH ? memberPage(held, parent, 0) : [];
    if (places.length === 0) continue;
    left -= ',"members":'.length;
    const members = firstThatFit(places.length, left, (at) => nodeOf(held, places[at] as Place, at));
    if (members.length > 0) node.members = members;
    if (members.length < places.length) break;
    left -= jsonLength(members, Infinity);
    for (const member of members) waiting.push([places[member.at] as Place, member, depth + 1]);
  }
  return view;
}
