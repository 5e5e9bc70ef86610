// Measures where things are drawn in a view.

/** The boxes of the elements in whole pixels, as a list for each row that they form. */
export async function rowsOfBoxes(locator) {
  const boxes = await locator.evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  const rows = new Map();
  for (const box of boxes) {
    const whole = Object.fromEntries(Object.entries(box).map(([side, pixels]) => [side, Math.round(pixels)]));
    rows.set(whole.top, [...(rows.get(whole.top) ?? []), whole]);
  }
  return [...rows.values()];
}

export const pageWidth = (view) => view.locator('html').evaluate((html) => html.scrollWidth);
