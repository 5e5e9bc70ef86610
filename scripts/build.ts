// Builds the package into dist/, and the demo server into examples/demo/dist/.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { buildLibrary } from './build-library.ts';
import { buildPreview } from './build-preview.ts';
import { buildSqlChild } from './build-sql-child.ts';
import { buildViewer } from './build-viewer.ts';
import { thirdPartyNotices } from './notices.ts';

rmSync('dist', { recursive: true, force: true });
const viewer = await buildViewer();
const preview = await buildPreview();
const sqlChild = await buildSqlChild();

const library = await buildLibrary();
chmodSync('dist/cli.js', 0o755);

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'], { stdio: 'inherit' });
writeFileSync('dist/NOTICES.md', thirdPartyNotices([...viewer.inputs, ...preview, ...sqlChild, ...library]));

await build({
  bundle: true,
  format: 'esm',
  platform: 'neutral',
  target: 'es2023',
  entryPoints: ['examples/demo/server.ts'],
  outfile: 'examples/demo/dist/server.js',
  packages: 'external',
  external: ['mcp-vitrine'],
});

console.error(`Built dist/. The viewer is ${viewer.bytes.toLocaleString('en')} bytes.`);
