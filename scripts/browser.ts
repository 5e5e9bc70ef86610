import { existsSync } from 'node:fs';
import { type Browser, chromium } from 'playwright-core';
import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'msedge'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

/** CHROMIUM_PATH, else a Chromium on PATH, else Playwright's own or the Mac's Chrome. */
export function findChromium(): string | undefined {
  const { CHROMIUM_PATH: setting } = process.env;
  if (setting && !existsSync(setting)) throw new Error(`CHROMIUM_PATH names ${setting}, which does not exist.`);
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true }));
  return (
    [setting, ...onPath, chromium.executablePath(), MAC_CHROME].find((path) => path && existsSync(path)) ?? undefined
  );
}

export function launchChromium(...flags: string[]): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('No Chromium was found. Run npm test once, or set CHROMIUM_PATH.');
  return chromium.launch({ executablePath, args: ['--disable-quic', '--disable-gpu', ...flags] });
}
