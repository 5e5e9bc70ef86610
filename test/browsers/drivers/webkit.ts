// Drives WebKitGTK's MiniBrowser over WebDriver, on a display of its own.
import { vi } from 'vitest';
import { freePort, launch } from '../../support/processes.ts';
import { startDisplay } from './display.ts';
import { outsidePackage, program } from './outside.ts';

export async function startWebKit({ env, size, proxyPort, onClose }) {
  const { By, Key, WebDriver } = outsidePackage('selenium-webdriver');
  const { Executor, HttpClient } = outsidePackage('selenium-webdriver/http');
  const driverPath = program(['WebKitWebDriver'], 'webkit2gtk-driver');
  const display = await startDisplay({ size, folder: env.HOME, onClose });
  const port = await freePort();
  const server = launch(driverPath, ['--host=127.0.0.1', `--port=${port}`], /^/, {
    env: {
      ...env,
      DISPLAY: display.name,
      GDK_BACKEND: 'x11',
      // GTK would otherwise start a bus that outlives the browser.
      DBUS_SESSION_BUS_ADDRESS: 'disabled:',
      NO_AT_BRIDGE: '1',
      // There is no graphics card, and emulating one is slow.
      WEBKIT_DISABLE_COMPOSITING_MODE: '1',
    },
  });
  // The driver prints nothing when it is ready.
  server.started.catch(() => {});
  onClose(server.stop);
  const address = `http://127.0.0.1:${port}`;
  await vi.waitFor(() => fetch(`${address}/status`), { timeout: 30_000 });

  const proxy = `127.0.0.1:${proxyPort}`;
  const driver = WebDriver.createSession(new Executor(new HttpClient(address)), {
    proxy: { proxyType: 'manual', httpProxy: proxy, sslProxy: proxy, noProxy: ['127.0.0.1'] },
  });
  await driver.getSession();
  onClose(() => driver.quit());
  await driver
    .manage()
    .window()
    .setRect({ x: 0, y: 0, ...size });

  let isInView = false;
  const toHost = async () => {
    if (isInView) await driver.switchTo().defaultContent();
    isInView = false;
  };
  const toView = async () => {
    if (isInView) return;
    await driver.switchTo().defaultContent();
    for (const frame of ['.frame', 'iframe']) await driver.switchTo().frame(await driver.findElement(By.css(frame)));
    isInView = true;
  };
  const codeOf = (key) => (key.length === 1 ? key : Key[key.replace(/\B[A-Z]/, '_$&').toUpperCase()]);
  const evaluate = (script) => driver.executeScript(`return ${script}`);

  return {
    goto: (url) => toHost().then(() => driver.get(url)),
    inHost: (script) => toHost().then(() => evaluate(script)),
    inView: (script) => toView().then(() => evaluate(script)),
    async drag(from, to) {
      await toHost();
      const actions = driver
        .actions({ async: true })
        .move({ ...from, duration: 0 })
        .press();
      if (to !== from)
        for (const share of [0.25, 0.5, 0.75, 1])
          actions.move({
            x: Math.round(from.x + (to.x - from.x) * share),
            y: Math.round(from.y + (to.y - from.y) * share),
            duration: 0,
          });
      await actions.release().perform();
    },
    press: (keys) =>
      driver
        .actions({ async: true })
        .sendKeys(...keys.map((key) => codeOf(key)))
        .perform(),
    // The driver's own screenshots at times never come. The page fills the screen below the toolbar.
    screenshot: async () => display.pixels(size.height - (await toHost().then(() => evaluate('innerHeight')))),
  };
}
