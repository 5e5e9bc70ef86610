import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { ServerContext } from '@modelcontextprotocol/server';
import type { SkillResult } from 'mcp-vitrine';

const RUNNER = fileURLToPath(new URL('./scripts/run.py', import.meta.url));

/** Runs one skill from scripts/ in a new headless Blender. Cancelling the request ends that Blender. */
export async function runSkill(
  scene: string,
  skill: string,
  args: object,
  { mcpReq }: ServerContext,
): Promise<SkillResult> {
  const flags = ['--background', '--factory-startup', '--disable-autoexec', '--python', RUNNER];
  const blender = spawn(process.env.BLENDER ?? 'blender', [...flags, '--', scene, skill, JSON.stringify(args)], {
    stdio: ['ignore', 'pipe', 'pipe'],
    signal: mcpReq.signal,
    killSignal: 'SIGKILL',
  });
  const progressToken = mcpReq._meta?.progressToken;
  let result: SkillResult | undefined;
  let stderr = '';
  blender.stderr.on('data', (chunk) => {
    stderr = (stderr + chunk).slice(-2_000);
  });
  // Blender prints much else, so our lines are marked.
  createInterface(blender.stdout).on('line', (line) => {
    const [, mark, json = ''] = /^@(result|progress) (.*)/.exec(line) ?? [];
    if (mark === 'result') result = JSON.parse(json);
    if (mark === 'progress' && progressToken !== undefined) {
      mcpReq
        .notify({ method: 'notifications/progress', params: { progressToken, ...JSON.parse(json) } })
        .catch(() => {});
    }
  });
  await once(blender, 'close').catch((cause: NodeJS.ErrnoException) => {
    throw cause.code === 'ENOENT' ? new Error('Blender was not found. Put it on PATH, or set BLENDER.') : cause;
  });
  if (!result) throw new Error(`Blender ended without a result. ${stderr}`);
  return result;
}
