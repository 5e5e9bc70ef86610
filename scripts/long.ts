// Runs the suites that take minutes, one at a time. Given a folder of outside cases, it runs all of those too.
import { spawnSync } from 'node:child_process';

const [folder] = process.argv.slice(2);
const runs = [['node_modules/vitest/vitest.mjs', 'run', '--mode', 'long', '--no-file-parallelism']];
if (folder) runs.push(['--import', 'tsx', 'scripts/corpus.ts', folder]);
else console.error('No folder of outside cases was given, so they are left out. Usage: npm run test:long -- FOLDER');

for (const args of runs) if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
