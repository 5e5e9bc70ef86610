// Asks the server for what the page lacks, and finds the scene in a tool's result.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { messageOf } from '../base/text.ts';
import { heldHandle, textOf } from '../protocol/result-text.ts';
import {
  ERROR_LEAD,
  RESULT_GONE,
  SCENE_META_KEY,
  type Scene,
  stampOf,
  type ViewRequest,
} from '../protocol/view-protocol.ts';
import { sleep } from '../ui/async.ts';
import { fetchSlice } from './routes.ts';

export const PAGE_VERSION = document.documentElement.dataset.version as string;

const PARALLEL_SLICES = 4;

let hasSeenStripped = false;
let hasSeenGone = false;
const underWay = new Map<Promise<unknown>, string>();

/** Asks the server about a held result, and puts the slices of its answer together. */
export async function ask<Answer>(
  handle: string | undefined,
  request: Omit<ViewRequest, 'handle'>,
  signal?: AbortSignal,
): Promise<Answer> {
  if (!handle) throw new Error('The server could not store this result, so the rest of it cannot be fetched.');
  const answer = fetchAll({ handle, ...request }, signal);
  underWay.set(answer, handle);
  try {
    return JSON.parse(await answer);
  } catch (error) {
    hasSeenGone ||= messageOf(error) === RESULT_GONE;
    throw error;
  } finally {
    underWay.delete(answer);
  }
}

/** Whether the server has failed to find a result that the page was drawing from. */
export function hasLostResult(): boolean {
  return hasSeenGone;
}

/** Resolves once nothing is being fetched from a result, which includes the next page of an export. */
export async function untilIdle(handle: string | undefined): Promise<void> {
  const running = [...underWay].flatMap(([answer, from]) => (from === handle ? answer : []));
  if (running.length === 0) return;
  await Promise.allSettled(running);
  await sleep(0);
  return untilIdle(handle);
}

/**
 * A result's scene from `_meta` if the host passed that on, else a way to fetch it by its handle. A chat that is opened
 * again may bring a scene from before the server was upgraded, so one of another version is fetched anew.
 */
export function sceneIn(result: CallToolResult): { given?: Scene; fetchScene?: () => Promise<Scene> } {
  const given = result._meta?.[SCENE_META_KEY] as Scene | undefined;
  if (given?.version === PAGE_VERSION) return { given };
  if (given) return { fetchScene: () => sceneAt(given.handle).catch(refuseOtherVersion) };
  const handle = heldHandle(textOf(result));
  hasSeenStripped ||= handle !== undefined;
  return handle ? { fetchScene: () => sceneAt(handle) } : {};
}

/** The server's name for the tool that gave a result, if the host passed its scene on. */
export function toolOf(result: CallToolResult): string | undefined {
  return (result._meta?.[SCENE_META_KEY] as Scene | undefined)?.tool;
}

export async function sceneAt(handle: string | undefined): Promise<Scene> {
  const scene = await ask<Scene>(handle, { ask: 'scene' });
  return scene.version === PAGE_VERSION ? scene : refuseOtherVersion();
}

function refuseOtherVersion(): never {
  throw new Error(
    'This view and its result are of different versions. Reopen the view. ' +
      'If that does not help, restart the host and run the tool again.',
  );
}

/** A host that strips `_meta` may strip `isError` too, and then only a skill's error shows that it failed. */
export function hasFailed(result: CallToolResult, scene: Scene | undefined): boolean {
  if (result.isError !== undefined || !hasSeenStripped) return result.isError === true;
  return scene && !scene.textOnly ? scene.error !== undefined : `\n${textOf(result)}`.includes(`\n${ERROR_LEAD}`);
}

async function fetchAll(request: ViewRequest, signal: AbortSignal | undefined): Promise<string> {
  const { total, text } = await fetchSlice({ ...request, slice: 0 }, signal);
  const stamp = stampOf(text);
  const texts = [text];
  let next = 1;
  const fetchRest = async (): Promise<void> => {
    while (next < total) {
      const slice = next++;
      texts[slice] = (await fetchSlice({ ...request, slice, ...(stamp && { stamp }) })).text;
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_SLICES }, fetchRest)).finally(() => {
    next = total;
  });
  return texts.join('');
}
