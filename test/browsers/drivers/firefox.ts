// Drives headless Firefox over WebDriver BiDi.
import { decode } from 'fast-png';
import { outsidePackage, program } from './outside.ts';

/** Puppeteer's profile turns off updates and telemetry. These are the services that it leaves on. */
const QUIET = {
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disablePrefetch': true,
  'network.trr.mode': 5,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'browser.region.update.enabled': false,
  'browser.region.network.url': '',
  'dom.push.connection.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
};

export async function startFirefox({ locale, env, size, proxyPort, onClose }) {
  const browser = await outsidePackage('puppeteer-core').launch({
    browser: 'firefox',
    executablePath: program(['firefox-esr', 'firefox'], 'firefox-esr'),
    // A release build ignores the profile's server for remote settings without this.
    env: { ...process.env, ...env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
    defaultViewport: size,
    extraPrefsFirefox: {
      ...QUIET,
      'intl.accept_languages': locale,
      'intl.regional_prefs.use_os_locales': true,
      'network.proxy.type': 1,
      'network.proxy.http': '127.0.0.1',
      'network.proxy.http_port': proxyPort,
      'network.proxy.ssl': '127.0.0.1',
      'network.proxy.ssl_port': proxyPort,
      'network.proxy.failover_direct': false,
      'network.proxy.allow_bypass': false,
    },
  });
  onClose(() => browser.close());
  const page = await browser.newPage();
  const viewFrame = () => page.mainFrame().childFrames()[0]?.childFrames()[0];

  return {
    goto: (url) => page.goto(url),
    inHost: (script) => page.evaluate(script),
    inView: async (script) => viewFrame().evaluate(script),
    async drag(from, to) {
      await page.mouse.move(from.x, from.y);
      await page.mouse.down();
      if (to !== from) await page.mouse.move(to.x, to.y, { steps: 4 });
      await page.mouse.up();
    },
    async press(keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    screenshot: async () => decode(await page.screenshot()),
  };
}
