// Reads and works the charts of a linked dashboard in the browser, by what Vega has drawn.
import { expect } from 'vitest';

/** Runs in the page. Each mark has Vega's record, and whether it is faded. */
function marksOf(frame) {
  return [...frame.querySelectorAll('.role-mark[class*=marks] > path')].flatMap((element) => {
    const { mark, fillOpacity = 1, strokeOpacity = 1 } = element.__data__;
    const items = mark.marktype === 'line' ? mark.items : [element.__data__];
    const plain = (datum) => Object.entries(datum).map(([key, value]) => [key, value instanceof Date ? +value : value]);
    return items.map(({ datum }) => ({
      ...Object.fromEntries(plain(datum).filter(([key]) => key !== '$members')),
      isFaded: fillOpacity < 0.5 || strokeOpacity < 0.5,
    }));
  });
}

export function chartsOf({ page, view }) {
  const frame = (index) => view.locator('.chart-frame').nth(index);
  const mark = (index, at) => frame(index).locator('.role-mark[class*=marks] > path').nth(at);
  const rested = () => expect.poll(() => view.locator('[data-waiting]').count()).toBe(0);
  return {
    frame,
    mark,
    rested,
    marks: (index) => frame(index).evaluate(marksOf),
    labels: (index) => frame(index).locator('.role-axis-label text, .role-legend-label text').allTextContents(),
    /** A mark may be too small for a pointer to hit. */
    async click(index, at, shiftKey = false) {
      for (const type of ['mousedown', 'click']) await mark(index, at).dispatchEvent(type, { shiftKey });
    },
    /** Presses over one mark and moves to another, without letting go. */
    async dragOver(index, from, to) {
      const [plot, first, last] = await Promise.all(
        [frame(index).locator('.background').first(), mark(index, from), mark(index, to)].map((each) =>
          each.evaluate((element) => element.getBoundingClientRect().toJSON()),
        ),
      );
      const corner = await view.locator('html').boundingBox();
      const y = corner.y + plot.y + plot.height / 2;
      await page.mouse.move(corner.x + first.x + first.width / 2, y - 10);
      await page.mouse.down();
      await page.mouse.move(corner.x + last.x + last.width / 2, y, { steps: 3 });
    },
    async untilReady(index) {
      await frame(index).hover();
      await expect.poll(() => frame(index).getAttribute('data-ready')).toBe('');
    },
  };
}
