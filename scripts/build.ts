// Builds the package into dist/, and the demo server into examples/demo/dist/.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import { buildPreview } from './build-preview.ts';
import { buildViewer } from './build-viewer.ts';
import { thirdPartyNotices } from './notices.ts';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const subpaths = Object.keys(manifest.exports).filter((path) => /^\.\/[\w-]+$/.test(path));

const shared: BuildOptions = {
  bundle: true,
  format: 'esm',
  platform: 'neutral',
  mainFields: ['module', 'main'],
  target: 'es2023',
  // V8 checks each regular expression as it parses a file, which for Unicode properties is slow. This makes them calls.
  supported: { 'regexp-unicode-property-escapes': false },
  external: ['node:*', ...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })],
};

rmSync('dist', { recursive: true, force: true });
const viewer = await buildViewer();
const preview = await buildPreview();

// Entries share chunks, so each class exists once.
const others = Object.fromEntries(subpaths.map((path) => [path.slice(2), `src/${path.slice(2)}/index.ts`]));
const library = await build({
  ...shared,
  entryPoints: { index: 'src/index.ts', cli: 'src/cli/main.ts', ...others },
  outdir: 'dist',
  splitting: true,
  // Less to parse at start-up. Names and short lines keep a stack trace readable.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 120,
  chunkNames: 'chunks/[name]-[hash]',
  metafile: true,
});
chmodSync('dist/cli.js', 0o755);

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'], { stdio: 'inherit' });
writeFileSync('dist/NOTICES.md', thirdPartyNotices([...viewer.metafiles, ...preview, library.metafile]));

await build({
  ...shared,
  entryPoints: ['examples/demo/server.ts'],
  outfile: 'examples/demo/dist/server.js',
  packages: 'external',
});

console.error(`Built dist/. The viewer is ${viewer.bytes.toLocaleString('en')} bytes.`);
