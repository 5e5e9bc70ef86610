// A test file's name says what it needs. See "Commands" in docs/architecture.md for the commands that run each sort.
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin, type TestProjectConfiguration, type TestUserConfig } from 'vitest/config';
import type { TestModule } from 'vitest/node';

const source = fileURLToPath(new URL('./src', import.meta.url));

const resolve = {
  alias: [
    { find: /^mcp-vitrine$/, replacement: `${source}/index.ts` },
    { find: /^mcp-vitrine\/(.+)$/, replacement: `${source}/$1/index.ts` },
  ],
};

const shared: TestUserConfig = {
  // Files may share a worker, so none may leave a changed time zone or a spy to the next.
  unstubEnvs: true,
  unstubGlobals: true,
  restoreMocks: true,
  // With the time-out below, this caps the property tests that fuzz our parsers.
  execArgv: ['--max-old-space-size=2048'],
  // Time-outs only end a hang; they are long so that a busy machine does not fail a test.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { requireAssertions: true, poll: { timeout: 30_000 } },
};

const named = (sort: string): string => `{src,test,examples,scripts}/**/*.${sort}.test.ts`;

/** One plain line, which any CI can read. */
function printTotals(modules: readonly TestModule[]): void {
  const total = (state: 'passed' | 'failed'): number =>
    modules.flatMap(({ children }) => [...children.allTests(state)]).length;
  console.log(`${total('passed')} passed, ${total('failed')} failed`);
}

const noBrowser: Plugin = {
  name: 'no-browser',
  enforce: 'pre',
  resolveId(id) {
    if (id === 'playwright-core') throw new Error('A test that opens a browser belongs in a *.browser.test.ts file.');
  },
};

function project(name: string, files: string, ...others: string[]): TestProjectConfiguration {
  return {
    resolve,
    plugins: name === 'browser' ? [] : [noBrowser],
    // Loading the library takes longer than most files' tests, so a worker keeps its modules, and its browser.
    test: { ...shared, name, isolate: false, include: [files], exclude: ['**/node_modules/**', ...others] },
  };
}

/** What `npm test` runs. They start in the order of their names, so the short unit tests fill the time at the end. */
const projects = [
  project('browser', named('browser')),
  // These start other processes, such as the built command, npm or git.
  project('process', named('process')),
  project('unit', '{src,test,examples,scripts}/**/*.test.ts', named('{browser,process,interop,corpus,long}')),
];

/** The files that `npm test` runs only briefly. See test/support/thorough.ts. */
function thoroughFiles(): string[] {
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .map((path) => `src/${path.replaceAll('\\', '/')}`)
    .filter((path) => path.endsWith('.ts') && readFileSync(path, 'utf8').includes('/support/thorough.ts'));
  const other = files.find((path) => !path.endsWith('.test.ts'));
  if (other) throw new Error(`${other} imports thorough.ts, but is no test file, so it would never run in full.`);
  return files;
}

// `--mode corpus`, `interop` or `long` runs the files named like *.corpus.test.ts in place of the projects.
export default defineConfig(({ mode }) => ({
  resolve,
  test: {
    ...(mode === 'test' ? { projects } : { ...shared, include: [named(mode)] }),
    ...(mode === 'interop' && { include: [named(mode), ...thoroughFiles()] }),
    // Browser tests spend much of their time waiting, so several run at once even on two cores.
    maxWorkers: Math.max(mode === 'test' ? 4 : 2, availableParallelism() >> 1),
    reporters: ['default', { onTestRunEnd: printTotals }],
    // A corpus folder may hold cases of one sort only.
    passWithNoTests: mode === 'corpus',
  },
}));
