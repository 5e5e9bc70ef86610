// Keeps the docs' code equal to the type-checked files that it comes from. `--write` updates the docs.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const FENCE = /^(```\w+(?: source=([^\s#]+)(?:#(\S+))?)?)\n([\s\S]*?)^```$/gm;
const MARKER = /^\s*(\/\/|#) #(end)?region/;

function snippet(path: string, region: string | undefined): string {
  let lines = readFileSync(path, 'utf8').trimEnd().split(/\r?\n/);
  if (region) {
    const start = lines.findIndex((line) => line.trim().endsWith(`#region ${region}`));
    if (start < 0) throw new Error(`${path} has no region "${region}".`);
    const end = lines.findIndex((line, index) => index > start && line.includes('#endregion'));
    // The lines of a template literal may be indented less.
    const indent = new RegExp(`^ {0,${(lines[start] as string).search(/\S/)}}`);
    lines = lines.slice(start + 1, end < 0 ? undefined : end).map((line) => line.replace(indent, ''));
  }
  return `${lines
    .filter((line) => !MARKER.test(line))
    .join('\n')
    .trim()}\n`;
}

const pages = ['README.md', ...readdirSync('docs', { recursive: true }).map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
);
const faults: string[] = [];
for (const page of pages) {
  const before = readFileSync(page, 'utf8');
  const after = before.replace(FENCE, (fence, opening: string, path?: string, region?: string) => {
    if (path) return `${opening}\n${snippet(path, region)}\`\`\``;
    if (/^```(ts|typescript)$/.test(opening)) faults.push(`${page} has a TypeScript snippet with no source file.`);
    return fence;
  });
  if (after === before) continue;
  if (process.argv.includes('--write')) writeFileSync(page, after);
  else faults.push(`${page} has drifted from its source files. Run: npm run docs`);
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
