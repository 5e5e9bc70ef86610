// Puts the answer to an action in the place of the view that the action was run from.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { JsonObject } from '../../base/json.ts';
import { SCENE_META_KEY } from '../../protocol/view-protocol.ts';
import { repeatsSecret } from '../../ui/run-for-person.ts';
import { hasFailed, sceneIn } from '../ask.ts';
import { positionNow } from './position.ts';
import type { Step } from './trail.ts';

/**
 * Says whether it did so. A failure stays under its button, and so do an empty answer, one that cannot be fetched, and
 * one that comes after the person has gone to another view.
 */
export async function navigate(from: Step, label: string, args: JsonObject, result: CallToolResult): Promise<boolean> {
  const { given, fetchScene } = sceneIn(result);
  const scene = given ?? (await fetchScene?.().catch(() => undefined));
  if (hasFailed(result, scene) || (!scene && (fetchScene || !result.content?.length))) return false;
  const position = await positionNow();
  if (!from.isInSight) return false;
  from.position = position;
  const fetched = { ...result, _meta: { [SCENE_META_KEY]: scene } };
  const handle = scene?.textOnly ? undefined : scene?.handle;
  from.trail.open(fetched, { label, handle, hasSecret: repeatsSecret(args, fetched) || undefined });
  return true;
}
