// Prints every benchmark as Markdown, or those that are named. Each runs in a process of its own.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';

const BENCHMARKS = [
  'reads',
  'matching',
  'results',
  'questions',
  'joins',
  'databases',
  'stalls',
  'texts',
  'painting',
  'charts',
  'brushing',
  'scrolling',
  'live',
  'proxy',
  'tasks',
  'reading',
  'reopening',
  'starting',
];

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !BENCHMARKS.includes(name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${BENCHMARKS.join(', ')}.`);

console.log(`Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const name of asked.length > 0 ? asked : BENCHMARKS) {
  const source = `import { ${name} } from './bench/${name}.ts'; await ${name}(); process.exit();`;
  execFileSync(process.execPath, ['--expose-gc', '--import', 'tsx', '--input-type=module', '--eval', source], {
    stdio: 'inherit',
  });
}
