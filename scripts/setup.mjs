// Installs the dependencies unless they are all there. Plain JavaScript, since it runs before tsx is installed.
import { spawnSync } from 'node:child_process';

const npm = (stdio, ...args) =>
  spawnSync(process.execPath, [process.env.npm_execpath, ...args, '--include=dev'], { stdio }).status;

if (npm('ignore', 'ls') !== 0) {
  console.error('Installing dependencies…');
  process.exitCode = npm('inherit', 'ci', '--ignore-scripts', '--loglevel=error') ?? 1;
}
