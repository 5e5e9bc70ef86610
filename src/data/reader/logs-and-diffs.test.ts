import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many } from '../../../test/support/content.ts';

const linesOf = (line, length = 12) => many(length, (index) => `${line(index, `10:00:${10 + index}`)}\n`).join('');
const readAs = (text) => {
  const { kind, language } = RichContent.auto(text).toDict();
  return language ?? kind;
};
const CHANGES = 'diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+new\n';
const TABLE = `| name | meaning |\n|---|---|\n${linesOf((index) => `| a${index} | ${'b'.repeat(400)} |`)}`;

test.each([
  ['Docker Compose', 'log', linesOf((index, time) => `${['api-1', 'db-1 '][index % 2]} | 2026-03-07T${time}Z ready`)],
  ['zap', 'log', linesOf((_, time) => `2026-03-07T${time}Z\tINFO\tmain.go:1\tdone\t{"a": "b", "c": "d"}`)],
  ['nginx', 'log', linesOf((_, time) => `2001:db8::1 - - [07/Mar/2026:${time} +0000] "GET / HTTP/1.1" 200 5`)],
  ['BuildKit', 'log', linesOf((index) => `#${index} DONE 2.${index}s`)],
  ['the kernel', 'log', linesOf((index) => `[    ${index}.370000] usb 1-1: new device`)],
  ['Jest in colour', 'log', `\x1b[42m PASS \x1b[0m a.test.ts\n${linesOf(() => '  \x1b[32m✓\x1b[0m works')}`],
  ['pytest', 'log', linesOf((index) => `tests/test_a.py::test_${index} PASSED [ 9%]`)],
  [
    'GitHub Actions',
    'log',
    linesOf((index, time) => `build\tRun npm test\t2026-03-07T${time}.1234567Z module ${index}`),
  ],
  [
    'go test',
    'log',
    linesOf((index) => `=== RUN   Test${index}\n    a_test.go:1: got 1\n--- FAIL: Test${index} (0.00s)`),
  ],
  [
    'one failure of Jest',
    'log',
    `FAIL src/a.test.ts\n  ● adds\n${linesOf((index) => `   ${index} | expect(a).toBe(b);`)}`,
  ],
  ['tsc', 'log', linesOf((index) => `src/a.ts(${index},7): error TS2322: Type 'string' is wrong.`)],
  ['a stack trace', 'log', `java.lang.Error: closed\n${linesOf((index) => `\tat a.B.get(B.java:${index})`)}`],
  ['a patch with a long message', 'diff', `From ${'a'.repeat(40)} Mon\n\n${linesOf(() => 'Why.', 60)}${CHANGES}`],
  ['a rename', 'diff', 'diff --git a/x b/y\nsimilarity index 100%\nrename from x\nrename to y\n'],
  ['a guide that quotes a diff', 'code', linesOf(() => 'Read this first.') + CHANGES],
  [
    'a guide with tables',
    'code',
    linesOf(
      (part) =>
        `## Part ${part}\n\n${`Words on part ${part}. `.repeat(60)}\n\n${TABLE.replace('name', `name ${part}`)}`,
      3,
    ),
  ],
  ['a transcript', 'code', linesOf((index, time) => `[${time}] ${['Host', 'Speaker 2'][index % 2]}: Let us go on.`)],
  ['SQL', 'code', linesOf((index, time) => `INSERT INTO t VALUES (${index}, '2026-03-07 ${time}');`)],
  ['readings with no header', 'table', linesOf((index, time) => `2026-03-07T${time}Z\tprobe\t${index}.5`)],
  ['a log under a header', 'table', `at\tlevel\ttext\n${linesOf((_, time) => `${time}\tINFO\tdone`)}`],
])('%s is read as %s', (_, expected, text) => {
  expect(readAs(text)).toBe(expected);
});
