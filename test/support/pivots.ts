// Reads and works a drawn pivot.
import { expect } from 'vitest';

const ROWS = '.pivot-grid :is(tbody, tfoot) tr';

/** Polls the rows under the headers, each as `name | a | b`. */
export const linesIn = (view) =>
  expect.poll(() =>
    view
      .locator(ROWS)
      .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent).join(' | '))),
  );

/** The figure at this place, from 0, in the first row of this name. */
export const cellIn = (view, name, place) =>
  view.locator(`${ROWS}:has(bdi:text-is("${name}"))`).first().locator('td').nth(place);
