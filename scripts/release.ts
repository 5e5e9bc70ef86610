// The last release, built from this repository's history, for the tests that hold today's code to it.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';

const COMMIT = 'e29230b5bf789bcd022605e5c195d471eaf1322f';

export const RELEASE_FOLDER: string = resolve('.scratch/released', COMMIT);

/** A shallow clone or an exported copy does not have it. */
export function hasRelease(): boolean {
  return spawnSync('git', ['cat-file', '-e', COMMIT]).status === 0;
}

/** Builds it once, with its own locked dependencies. The folder appears only when the build is whole. */
export function buildRelease(): void {
  if (existsSync(RELEASE_FOLDER)) return;
  console.error('Building the last release…');
  const cwd = `${RELEASE_FOLDER}.partial`;
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  execFileSync('tar', ['-x'], { cwd, input: execFileSync('git', ['archive', COMMIT], { maxBuffer: Infinity }) });
  const npm = (...args: string[]): unknown =>
    execFileSync(process.execPath, [process.env.npm_execpath as string, '--prefix', cwd, '--silent', ...args], {
      cwd,
      stdio: 'inherit',
    });
  npm('ci', '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund');
  npm('run', 'build');
  renameSync(cwd, RELEASE_FOLDER);
}
