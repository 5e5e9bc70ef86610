// Reads and works a drawn table.
import { readFile } from 'node:fs/promises';
import { expect } from 'vitest';

/** Polls the drawn rows, each as `a | b`. */
export const rowsIn = (view) =>
  expect.poll(() =>
    view
      .locator('.table-body [role="row"]')
      .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent).join(' | '))),
  );

export const footerOf = (view) => expect.poll(() => view.locator('.table-foot [role="gridcell"]').allTextContents());

export async function downloadedLines({ page, button }) {
  const [download] = await Promise.all([page.waitForEvent('download'), button('Download CSV').click()]);
  return (await readFile(await download.path(), 'utf8')).slice(1).split('\r\n').slice(0, -1);
}

/** An `intercept` that holds back the view's requests, or those that `isHeld` picks, between `hold` and `release`. */
export function gate(isHeld = (params) => params.name === 'vitrine_view') {
  let [opened, release] = [Promise.resolve(), () => {}];
  return {
    hold() {
      opened = new Promise((resolve) => (release = resolve));
    },
    release: () => release(),
    intercept: (forward) => async (method, params) => {
      if (isHeld(params)) await opened;
      return forward(method, params);
    },
  };
}
