// Calls a part's refresh tool, and tells the model what came of it.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { clip } from '../../base/text.ts';
import { REFRESH_ARGUMENT, REFRESH_META_KEY, type RefreshMark } from '../../protocol/live.ts';
import type { ToolCall } from '../../protocol/part.ts';
import { briefOf, splitByAudience, textOf } from '../../protocol/result-text.ts';
import { resultUri, type Scene } from '../../protocol/view-protocol.ts';
import { callTool } from '../../ui/requests.ts';
import type { Description, DrawnPart } from '../../ui/view-props.ts';
import { ask, hasFailed, sceneAt, sceneIn } from '../ask.ts';
import { type KeptRefresh, resultAt } from '../kept-state.ts';
import type { Origin, Shown } from '../part-tree.ts';

/** What a refresh gave, ready to draw. Without rich content it has no `scene` and no `part`. */
export interface Fresh {
  result: CallToolResult;
  scene: Scene | undefined;
  part: DrawnPart | undefined;
  origin: Origin;
}

/** How the mark gets past this host. One that drops `_meta` may also refuse an argument that the tool does not declare. */
let carrier: 'meta' | 'argument on trial' | 'argument' | 'none' = 'meta';

/** Rejects, with a message fit to show the person, if the tool fails. */
export async function fetchFresh(call: ToolCall, mark: RefreshMark): Promise<Fresh> {
  const began = Date.now();
  const askedAt = performance.now();
  const [result, scene] = await (carrier === 'argument on trial' ? tryArgument(call, mark) : callMarked(call, mark));
  if (carrier === 'meta' && scene?.handle && !scene.isRefresh) carrier = 'argument on trial';
  if (!scene || scene.textOnly) return { result, scene: undefined, part: undefined, origin: { madeAt: began } };
  const { handle, madeAt = began } = scene;
  return { result, scene, part: await rootOf(scene), origin: { handle, madeAt, askedAt } };
}

/** Fetches what a refresh gave before a reload, without calling its tool. Rejects if that is no longer held. */
export async function fetchKept(kept: KeptRefresh): Promise<Fresh> {
  const scene = await sceneAt(kept.handle);
  const { handle, message, madeAt = kept.madeAt } = scene;
  const result = resultAt(handle as string, message ?? 'The result of its last refresh.');
  return { result, scene, part: await rootOf(scene), origin: { handle, madeAt } };
}

async function rootOf({ root, handle }: Scene): Promise<DrawnPart> {
  return root.view ? (root as DrawnPart) : ask<DrawnPart>(handle, { ask: 'part', part: '' });
}

type Answer = [result: CallToolResult, scene: Scene | undefined];

async function tryArgument(call: ToolCall, mark: RefreshMark): Promise<Answer> {
  const marked = await callMarked(call, mark).catch(() => undefined);
  const answer = marked ?? (await callMarked(call, undefined));
  carrier = marked ? 'argument' : 'none';
  return answer;
}

async function callMarked({ tool, arguments: given }: ToolCall, mark: RefreshMark | undefined): Promise<Answer> {
  const args = mark && carrier.startsWith('argument') ? { ...given, [REFRESH_ARGUMENT]: mark } : given;
  const result = await callTool(tool, args, mark && { [REFRESH_META_KEY]: mark });
  const { given: sent, fetchScene } = sceneIn(result);
  const scene = sent ?? (await fetchScene?.());
  if (!hasFailed(result, scene)) return [result, scene];
  const said = scene && !scene.textOnly ? [scene.message, scene.error] : splitByAudience(textOf(result)).slice(0, 1);
  throw new Error(said.filter(Boolean).join('\n') || `${tool} failed.`);
}

/** What has come of a part's refreshes. */
export interface Refreshed {
  /** What stands in place of the part as it was given. */
  fresh: Fresh | undefined;
  failure: string | undefined;
  /** A reload has put the part back to its data from before a refresh. */
  isBehind: boolean;
}

/** Tells the model that a part is no longer as it was `given`, and what the person sees in its place. */
export function describeRefresh(given: Shown, { fresh, failure, isBehind }: Refreshed): Description {
  const { part, origin } = given;
  const result = origin.handle ? resultUri(origin.handle) : 'the result';
  const place = part.path ? `part ${part.path} of ${result}` : result;
  const failed = failure === undefined ? '' : `The last refresh failed, so the data may be old: ${clip(failure, 200)}`;
  const sees = isBehind
    ? `Since a reload, the person sees ${place} again. That data is from before a refresh, so it may be out of date.`
    : `The person still sees ${place}.`;
  if (!fresh) return (room) => clip(`${sees} ${failed}`.trimEnd(), room);
  const time = new Date(fresh.origin.madeAt ?? 0).toISOString();
  const lead = `The view has refreshed ${place}. As of ${time} it shows:`;
  const brief = briefOf(textOf(fresh.result));
  return (room) => {
    const first = [clip(failed, room / 4), lead].filter(Boolean).join('\n');
    return `${first}\n${brief(room - first.length - 1)}`;
  };
}
