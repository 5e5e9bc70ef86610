// Makes sure that there is a Chromium for the browser tests.
import { spawnSync } from 'node:child_process';
import which from 'which';
import { findChromium } from './browser.ts';

function run(command: string, ...args: string[]): void {
  console.error(`No Chromium yet. Running: ${command} ${args.join(' ')}`);
  spawnSync(command, args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

if (!findChromium() && process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true })) {
  run('apt-get', 'update', '-qq');
  run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core');
}
if (!findChromium()) run(process.execPath, 'node_modules/playwright-core/cli.js', 'install', 'chromium');
if (!findChromium()) {
  console.error(
    'The browser tests need Chromium, and it could not be installed. Install it, as with\n' +
      '  sudo apt-get install chromium     (Debian)\n' +
      '  brew install --cask google-chrome (macOS)\n' +
      'or set CHROMIUM_PATH to a Chromium, Chrome or Edge.',
  );
  process.exitCode = 1;
}
