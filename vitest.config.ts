import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = fileURLToPath(new URL('./src', import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^mcp-vitrine$/, replacement: `${source}/index.ts` },
      { find: /^mcp-vitrine\/(.+)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  test: {
    include: ['{src,test,examples,scripts}/**/*.test.ts'],
    exclude: ['**/node_modules/**', '**/*.interop.test.ts', '**/*.corpus.test.ts'],
    // Time-outs only end a hang; they are long so that a busy machine does not fail a test.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000 } },
  },
});
