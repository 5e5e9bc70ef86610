import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { openView } from '../../../../test/support/browser.ts';

test('a total row is drawn in the order of the columns, even where those are years', async () => {
  const csv = 'Account,2024,2023\nSales,1000,900\nServices,500,400\nRent,20,10\nTotal,1520,1310\n';
  const { view } = await openView(() => RichContent.auto(csv));
  expect(await view.locator('.table-fact-row > span').allInnerTexts()).toEqual([
    'Account: Total',
    '2024: 1520',
    '2023: 1310',
  ]);
});
