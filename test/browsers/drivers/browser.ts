// Starts a browser in a language and time zone, with a home folder of its own and a proxy that lets nothing out.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { startFirefox } from './firefox.ts';
import { program } from './outside.ts';
import { startWebKit } from './webkit.ts';

interface Point {
  x: number;
  y: number;
}

/** A script is an expression whose value is JSON. Points are in the host's viewport. */
export interface Driver {
  goto(url: string): Promise<unknown>;
  inHost(script: string): Promise<unknown>;
  inView(script: string): Promise<unknown>;
  /** From a point to the same one, this is a click. */
  drag(from: Point, to: Point): Promise<void>;
  /** Each key is a character, or a name such as `Tab`. */
  press(keys: string[]): Promise<void>;
  screenshot(): Promise<{ data: Uint8Array; width: number; height: number; channels: number }>;
}

const STARTERS = { Firefox: startFirefox, WebKit: startWebKit };
const SIZE = { width: 1280, height: 1200 };

export const BROWSERS = Object.keys(STARTERS);

/** Runs a browser for the tests of the enclosing `describe`, which fails if the browser asked for an outside address. */
export function useBrowser(name, { locale, timeZone }) {
  const browser = { name, locale, timeZone };
  const outsideRequests = [];
  const closers = [];
  const onClose = (close) => closers.unshift(close);

  beforeAll(async () => {
    const home = await mkdtemp(join(tmpdir(), 'vitrine-'));
    onClose(() => rm(home, { recursive: true, force: true, maxRetries: 5 }));
    const proxy = await refusingProxy(outsideRequests);
    onClose(() => proxy.close());
    const env = { HOME: home, TZ: timeZone, ...systemLocale(locale, home) };
    browser.driver = await STARTERS[name]({ locale, env, size: SIZE, proxyPort: proxy.address().port, onClose });
  });
  afterAll(async () => {
    const faults = [];
    for (const close of closers) {
      try {
        await close();
      } catch (fault) {
        faults.push(fault);
      }
    }
    expect([...faults, ...outsideRequests]).toEqual([]);
  });
  return browser;
}

/** Notes each request and passes none on. */
async function refusingProxy(requests) {
  const refuse = ({ url, socket }) => {
    requests.push(url);
    socket.destroy();
  };
  const proxy = createServer(refuse).on('connect', refuse);
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return proxy;
}

/** Browsers take the language of `Intl` from the C library, which may have none compiled. */
function systemLocale(locale, folder) {
  const source = locale.replace('-', '_');
  const name = `${source}.UTF-8`;
  try {
    execFileSync(program(['localedef'], 'libc-bin'), ['-i', source, '-f', 'UTF-8', join(folder, name)]);
  } catch (cause) {
    throw new Error(`The locale ${name} could not be compiled. Install Debian's package locales.`, { cause });
  }
  return { LOCPATH: folder, LC_ALL: name, LANG: name, LANGUAGE: source };
}
