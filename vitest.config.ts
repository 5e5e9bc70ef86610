import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestModule, type TestSpecification } from 'vitest/node';

const source = fileURLToPath(new URL('./src', import.meta.url));

/** One plain line, which any CI can read. */
function printTotals(modules: readonly TestModule[]): void {
  const total = (state: 'passed' | 'failed'): number =>
    modules.flatMap(({ children }) => [...children.allTests(state)]).length;
  console.log(`${total('passed')} passed, ${total('failed')} failed`);
}

/** The examples take as long as half of the rest, so started last they would run on alone. */
class ExamplesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (moduleId.endsWith('/examples.test.ts') ? 0 : 1);
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}

// `--mode corpus`, `interop` or `long` runs the files named like *.corpus.test.ts in place of the rest.
export default defineConfig(({ mode }) => ({
  resolve: {
    alias: [
      { find: /^mcp-vitrine$/, replacement: `${source}/index.ts` },
      { find: /^mcp-vitrine\/(.+)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  test: {
    include: [`{src,test,examples,scripts}/**/*${mode === 'test' ? '' : `.${mode}`}.test.ts`],
    exclude: ['**/node_modules/**', ...(mode === 'test' ? ['**/*.{interop,corpus,long}.test.ts'] : [])],
    // Browser tests spend much of their time waiting, so two run at once even on two cores.
    maxWorkers: Math.max(2, availableParallelism() >> 1),
    // With the time-out below, this caps the property tests that fuzz our parsers.
    execArgv: ['--max-old-space-size=2048'],
    sequence: { sequencer: ExamplesFirst },
    reporters: ['default', { onTestRunEnd: printTotals }],
    // A corpus folder may hold cases of one sort only.
    passWithNoTests: mode === 'corpus',
    // Time-outs only end a hang; they are long so that a busy machine does not fail a test.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000 } },
  },
}));
