// Installs the SQLite driver of the tests, unless the locked version is there and loads in this Node.
import { spawnSync } from 'node:child_process';

const cwd = 'test/sqlite';
const PROBE = `
  const locked = require('./package-lock.json').packages['node_modules/better-sqlite3'].version;
  assert.equal(require('./node_modules/better-sqlite3/package.json').version, locked);
  require('./node_modules/better-sqlite3')(':memory:').close();
`;

const works = (): boolean => spawnSync(process.execPath, ['--input-type=commonjs', '-e', PROBE], { cwd }).status === 0;

if (!works()) {
  console.error('Installing better-sqlite3, which may take two minutes to compile…');
  const args = [process.env.npm_execpath as string, 'ci', '--prefix=.', '--ignore-scripts=false', '--loglevel=error'];
  spawnSync(process.execPath, args, { cwd, stdio: 'inherit' });
  if (!works()) {
    console.error('better-sqlite3 could not be installed. Compiling it needs python3, make and a C++ compiler.');
    process.exitCode = 1;
  }
}
