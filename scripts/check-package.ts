// Checks the built package, and that its public surface is the one in api/. `--write` accepts a changed surface.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), 'vitrine-package-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// Packing would run the build again, so a copy without scripts is packed.
cpSync('dist', join(scratch, 'dist'), { recursive: true });
writeFileSync(join(scratch, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
execFileSync(resolve('node_modules/.bin/publint'), ['--strict'], { cwd: scratch, stdio: 'inherit' });
execFileSync(resolve('node_modules/.bin/attw'), ['--pack', '--profile', 'esm-only', '--format', 'ascii'], {
  cwd: scratch,
  stdio: 'inherit',
});

mkdirSync('api', { recursive: true });
for (const [subpath, { types }] of Object.entries<{ types?: string }>(manifest.exports)) {
  if (!types) continue;
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve(),
      mainEntryPointFilePath: resolve(types),
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          files: [resolve(types)],
          compilerOptions: { module: 'nodenext', target: 'es2023', skipLibCheck: true, types: ['node'] },
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: subpath.slice(2) || 'index',
        reportFolder: resolve('api'),
        reportTempFolder: scratch,
        // Types that are only reachable through the exports are promised too. Other entries would repeat the root's.
        includeForgottenExports: subpath === '.',
      },
      messages: { extractorMessageReporting: { default: { logLevel: 'none' as never } } },
    },
  });
  if (Extractor.invoke(config, { localBuild: process.argv.includes('--write') }).succeeded) continue;
  console.error(`The public surface of "${subpath}" has changed. If that is meant, run: npm run api`);
  process.exitCode = 1;
}
