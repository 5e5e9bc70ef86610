// Runs the outside test cases in a folder: RFC 6570 case files (.json), Vega-Lite specifications (.jsonl), CSV and TSV
// files that a tables.json labels, and analysts' questions (questions.jsonl).
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const [given, ...rest] = process.argv.slice(2);
const folder = given && resolve(process.env.INIT_CWD ?? '', given);
if (folder && existsSync(folder)) {
  const args = ['node_modules/vitest/vitest.mjs', 'run', '--mode', 'corpus', ...rest];
  process.exitCode =
    spawnSync(process.execPath, args, { stdio: 'inherit', env: { ...process.env, CORPUS: folder } }).status ?? 1;
} else {
  console.error(`${folder ? `There is no folder ${folder}. ` : ''}Usage: npm run test:corpus -- FOLDER`);
  process.exitCode = 2;
}
