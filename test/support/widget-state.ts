// Opens a view on a host that keeps its state over a reload.
import { expect } from 'vitest';
import { digestOf } from '../../src/base/hashes.ts';
import { openView } from './browser.ts';

/** A host that puts `window.openai` in the view, as ChatGPT does. `reload` hands back what was saved, or else `state`. */
export async function openWithWidgetState(make, options) {
  const opened = await openView(make, options);
  const { page } = opened;
  const host = { saved: null, given: 0 };
  await page.exposeFunction('keepWidgetState', (state) => {
    host.saved = state;
  });
  const reload = async (state = host.saved) => {
    await page.addInitScript(
      ({ widgetState, turn }) => {
        // The scripts of earlier reloads run too, in no fixed order.
        if (turn > (window.openai?.turn ?? 0))
          window.openai = { turn, widgetState, setWidgetState: (next) => window.keepWidgetState(next) };
      },
      { widgetState: state, turn: ++host.given },
    );
    await page.reload();
  };
  /** Reloads with these values as the root part's state, sealed as the page would have sealed them. */
  const reloadWith = async (values) => {
    await expect.poll(() => host.saved).not.toBeNull();
    const { handle } = host.saved.privateContent;
    const version = await opened.view.locator('html').getAttribute('data-version');
    const state = JSON.stringify(Object.entries(values));
    await reload({ privateContent: { handle, state, seal: digestOf(JSON.stringify([version, handle, state])) } });
  };
  await reload();
  return {
    ...opened,
    host,
    reload,
    reloadWith,
    saves: (words) => expect.poll(() => JSON.stringify(host.saved)).toContain(words),
  };
}
