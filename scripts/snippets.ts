// Checks the docs: their code must equal the type-checked files that it comes from, and their links must lead somewhere.
// `--write` updates the code.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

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

/** A page without its blocks of code, in which nothing is a link or a heading. */
function proseOf(page: string): string {
  return readFileSync(page, 'utf8').replace(FENCE, '');
}

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(page: string): string[] {
  const headings = proseOf(page).match(/(?<=^#+ ).+/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

/** The page's links within the repository whose file or heading does not exist. */
function brokenLinksOf(page: string): string[] {
  const links = proseOf(page).match(/(?<=\]\()[^\s):]+(?=\))/g) ?? [];
  return links.filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(target)) return true;
    return anchor !== undefined && !anchorsOf(target).includes(anchor);
  });
}

const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs', { recursive: true }).map((name) => `docs/${name}`),
  ...readdirSync('examples').map((name) => `examples/${name}/README.md`),
].filter((path) => path.endsWith('.md') && existsSync(path));

const faults: string[] = [];
for (const page of pages) {
  for (const link of brokenLinksOf(page)) faults.push(`${page} has a broken link: ${link}`);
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
