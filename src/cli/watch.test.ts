import { realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { project } from '../../test/support/workshop.ts';
import { LoopBreaker } from './watch.ts';
import { WatchedFiles } from './watched-files.ts';

const FILES = [
  ...['.env.local', 'app/main.py', 'app/tools/maps.py', 'app/page.html', 'shared/index.tsx'],
  ...['data/a.csv', 'data/state.json', 'data/out/b.csv', 'data/2024/c.csv'],
];
const NEVER_WATCHED = [
  ...['node_modules/a/index.js', '.git/hook.js', 'app/.main.py.swp', 'app/#main.py#', 'app/__pycache__/a.py'],
  ...['.env.swp', 'data/a.csv~', 'data/4913', 'data/a.csv.tmp.1', 'data/a.log.1', 'data/a.sqlite-wal', 'data/a.db'],
  `data/${'0'.repeat(32)}.vitrine`,
  ...['vitrine', 'vitrine.json'].map((ending) => `data/${'0'.repeat(32)}.${ending}`),
];
const ALL_CODE = ['.env.local', 'app/main.py', 'app/tools/maps.py', 'shared/index.tsx'];
const APP_CODE = ['app/main.py', 'app/tools/maps.py'];
const TABLES = ['data/a.csv', 'data/out/b.csv', 'data/2024/c.csv'];

test.each([
  ['python app/main.py', {}, APP_CODE],
  ['python -m app', {}, ALL_CODE],
  ['npm start', { watch: true }, [...ALL_CODE, 'app/page.html', ...TABLES]],
  ['python app/main.py', { watch: ['data'] }, [...APP_CODE, ...TABLES, 'data/state.json']],
  ['python app/main.py', { watch: ['data/state.json'] }, [...APP_CODE, 'data/state.json']],
  ['python app/main.py', { watch: ['data'], ignore: ['out', '*.json', './data/2024/'] }, [...APP_CODE, 'data/a.csv']],
  ['npm start', { watch: true, ignore: ['data/**/*.csv', 'app'] }, ['.env.local', 'shared/index.tsx']],
])('%s with %j watches the right files', async (command, options, expected) => {
  const cwd = realpathSync((await project(Object.fromEntries(FILES.map((path) => [path, ''])))).cwd);
  const before = process.cwd();
  process.chdir(cwd);
  onTestFinished(() => process.chdir(before));
  const files = new WatchedFiles(command.split(' '), options);
  const watched = [...FILES, ...NEVER_WATCHED].filter((path) => files.hasFile(join(cwd, path)));
  expect(watched.sort()).toEqual(expected.toSorted());
});

/** A breaker on a fake clock. `change` waits, makes a change, and restarts the server if the breaker allows it. */
function breakerAtWork() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const breaker = new LoopBreaker();
  breaker.noteStart();
  function change(afterMs, path, isNew = false) {
    vi.advanceTimersByTime(afterMs);
    const { edited, stale } = breaker.sort([{ path, isNew }]);
    if (edited.length === 0) return stale[0];
    vi.advanceTimersByTime(300);
    breaker.noteStart();
    return 'restart';
  }
  return { breaker, change };
}

test.each([
  ['new code soon after each start', 50, (count) => [`made/${count}.js`, true], 10, `made${sep}`],
  ['a file twice a second', 500, () => ['state.yaml'], 5, 'state.yaml'],
  ['a file every five seconds', 5_000, () => ['state.yaml'], 5, 'state.yaml'],
])('a server that writes %s stops being restarted, and edits still count', (_, everyMs, written, restarts, named) => {
  const { change } = breakerAtWork();
  const outcomes = Array.from({ length: 100 }, (_, count) => change(everyMs, ...written(count)));
  expect(outcomes).toEqual([...Array(restarts).fill('restart'), ...Array(100 - restarts).fill(named)]);
  expect(change(50, 'tools.rb')).toBe('restart');
});

test('a person who saves code every few seconds is never stopped', () => {
  const { change } = breakerAtWork();
  expect(new Set(Array.from({ length: 100 }, () => change(2_500, 'server.ts')))).toEqual(new Set(['restart']));
});

test('after a loop, a pause allows one restart and the Restart button allows all', () => {
  const { breaker, change } = breakerAtWork();
  for (let count = 0; count < 5; count++) change(50, 'a.csv');
  expect([50, 11_000, 50].map((ms) => change(ms, 'a.csv'))).toEqual(['a.csv', 'restart', 'a.csv']);
  breaker.reset();
  expect([50, 50].map((ms) => change(ms, 'a.csv'))).toEqual(['restart', 'restart']);
});

test('the new files of one checkout count as one change', () => {
  const changes = Array.from({ length: 50 }, (_, count) => ({ path: `src/${count}.ts`, isNew: true }));
  expect(breakerAtWork().breaker.sort(changes)).toEqual({ edited: changes.map(({ path }) => path), stale: [] });
});
