// Gathers the licences of the packages that the build bundles, for dist/NOTICES.md.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const STANDARD_TEXTS: Record<string, { path: string; pattern: RegExp }> = {
  MIT: { path: 'LICENSE', pattern: /Permission is hereby.*\S/s },
  'Apache-2.0': {
    path: 'node_modules/playwright-core/LICENSE',
    pattern: /Apache License.*END OF TERMS AND CONDITIONS/s,
  },
};

/** The licence of every package that one of these bundled files is from. Throws if one has none to show. */
export function thirdPartyNotices(paths: string[]): string {
  const folders = new Set(paths.flatMap((path) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(path)?.[0] ?? []));
  const notices = [...new Set([...folders].map(notice))].sort();
  return `# Third-party notices\n\nmcp-vitrine's viewer, preview and library bundle code from these packages.\n\n${notices.join('\n')}`;
}

function notice(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (files.length === 0) {
    // The package names its licence and ships no text, so the standard text stands in.
    const standard = STANDARD_TEXTS[license];
    if (!standard) throw new Error(`${name} is bundled, but has no licence to quote.`);
    texts.push(
      `Copyright (c) ${author ?? `the authors of ${name}`}`,
      standard.pattern.exec(readFileSync(standard.path, 'utf8'))?.[0] ?? '',
    );
  }
  return `## ${name} ${version} (${license})\n\n~~~~text\n${texts.join('\n\n')}\n~~~~\n`;
}
