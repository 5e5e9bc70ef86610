// What is asked of every kind's examples in a browser.

import { RichContentKind } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { settled } from '../../scripts/stage.ts';
import { violationsIn } from '../../test/support/axe.ts';
import { openView } from '../../test/support/browser.ts';
import { isThorough } from '../../test/support/thorough.ts';
import { examplesOf } from '../kinds/example.ts';

/** These judge a whole page, and a view is a fragment of the host's. */
const PAGE_RULES = { 'page-has-heading-one': { enabled: false }, 'heading-order': { enabled: false } };

for (const kind of Object.values(RichContentKind)) {
  const examples = await examplesOf(kind);

  describe(kind, () => {
    test.each(examples)(
      '$name draws, fits its frame, is accessible and stays text',
      async ({ name, content, shows }) => {
        const { page, view, sees } = await openView(content);
        const main = view.locator('main');
        for (const [theme, width] of [
          ['light', '720'],
          ['dark', '360'],
        ]) {
          if (theme === 'dark') {
            await page.getByLabel('Theme').selectOption(theme);
            await page.getByLabel('Width').selectOption(width);
          }
          await expect
            .poll(() => view.evaluate(() => `${document.documentElement.dataset.theme} ${innerWidth}`))
            .toBe(`${theme} ${width}`);
          if (theme === 'light') for (const words of shows) await sees(words);
          else await settled(page, view);
          expect(await view.getByRole('alert').allInnerTexts()).toEqual([]);
          expect(await view.evaluate(() => document.documentElement.scrollWidth)).toBe(Number(width));
          // axe takes longer than all the rest, so a brief run gives it one example of each kind.
          if (isThorough || name === examples[0].name)
            expect(await violationsIn(main, { rules: PAGE_RULES })).toEqual([]);
        }
        if (name !== 'markup') return;
        // Tooltips and links are made on use. Anything that ran would log an error, which fails the test.
        for (const target of await view.locator('.mark-rect path, [role="link"], [role="gridcell"]').all()) {
          // A chart may still be redrawn for its new width, and a forced click does not wait for the new mark.
          await expect.poll(() => target.click({ force: true }).then(() => true)).toBe(true);
        }
        expect(
          await view.locator('body').locator('img[src="x"], main script, [onerror], [onfocus], [href]').count(),
        ).toBe(0);
        expect(await page.locator('[data-event="Link"]', { hasText: 'javascript' }).count()).toBe(0);
      },
    );
  });
}
