import { RichContent, skillSuccess } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { openActing } from '../../../../test/support/acting.ts';
import { many, openView } from '../../../../test/support/browser.ts';
import { gridOf } from '../../../../test/support/content.ts';

const forest = () =>
  RichContent.tree(
    many(10, (a) => ({
      label: `Zone ${a}`,
      children: many(99, (b) => ({
        label: `Grove ${a}.${b}`,
        children: many(100, (c) => ({ label: `Tree ${a}.${b}.${c}` })),
      })),
    })),
  );

test('100,000 nodes are fetched when needed, open at once, and drawn a few at a time', async () => {
  const { view, sees, requests, button, press } = await openView(forest);
  expect(requests).toEqual([]);
  await button('Expand all').click();
  await sees('Tree 0.0.0');
  await view.getByRole('tree').focus();
  await press('End');
  await sees('Tree 9.98.99');
  expect(await view.getByRole('treeitem').count()).toBeLessThan(30);
  expect(
    await view
      .getByRole('treeitem')
      .last()
      .evaluate((row) => [row.ariaLevel, row.ariaPosInSet, row.ariaSetSize]),
  ).toEqual(['3', '100', '100']);
});

test('search reveals matches with their ancestors', async () => {
  const { view, sees } = await openView(forest);
  await view.getByRole('searchbox').fill('tree 7.55.99');
  await sees('1 match in 100,000 nodes');
  expect(await view.getByRole('treeitem').allInnerTexts()).toEqual(['Zone 7', 'Grove 7.55', 'Tree 7.55.99']);
  await view.getByRole('searchbox').fill('no such');
  await sees('Nothing matches.');
});

test('it follows the ARIA tree keyboard pattern', async () => {
  const { view, press, told } = await openView(forest);
  const active = () => view.locator('[data-active]').evaluate((row) => `${row.textContent} ${row.ariaExpanded}`);
  await view.getByRole('tree').focus();
  const steps = [
    ['ArrowDown', 'Zone 1 false'],
    ['ArrowRight', 'Zone 1 true'],
    ['ArrowRight', 'Grove 1.0 false'],
    ['Enter', 'Grove 1.0 true'],
    ['ArrowLeft', 'Grove 1.0 false'],
    ['Space', 'Grove 1.0 false'],
    ['ArrowLeft', 'Zone 1 true'],
    ['z', 'Zone 2 false'],
    ['*', 'Zone 2 true'],
    ['Home', 'Zone 0 true'],
  ];
  for (const [key, expected] of steps) {
    await press(key);
    await expect.poll(active, { message: key }).toBe(expected);
  }
  await told('Model context').toBe('The person selected 1 node in the tree:\n- Zone 1 / Grove 1.0');
});

test('roots that did not fit are fetched at once', async () => {
  const { view, sees, press } = await openView(() =>
    RichContent.tree(many(20_000, (index) => ({ label: `Root ${index}` }))),
  );
  await view.getByRole('tree').focus();
  await press('End');
  await sees('Root 19999');
});

test('nodes with one label are told apart by their ids', async () => {
  const tree = RichContent.tree([
    { label: 'Scene', children: [7, 'b', { n: 3 }].map((id) => ({ id, label: 'Cube' })) },
  ]);
  const take = ({ selection }) => skillSuccess(JSON.stringify(selection));
  const { view, button, sees, told } = await openView(() => tree.withActions([{ label: 'Take', tool: 'take' }]), {
    tools: { take },
  });
  await view.getByText('Cube').nth(1).click();
  await view
    .getByText('Cube')
    .nth(2)
    .click({ modifiers: ['Shift'] });
  await told('Model context').toContain('- Scene / Cube (id "b")\n- Scene / Cube (id {"n":3})');
  await button('Take').click();
  await sees(JSON.stringify(['b', { n: 3 }].map((id) => ({ id, label: 'Cube', path: ['Scene', 'Cube'] }))));
  expect((await gridOf(tree)).rows[1]).toEqual(['Cube', null, 'Scene', 1, 0, 7, null]);
});

test('a selected node stays in view when its search is cleared, and is counted when another hides it', async () => {
  const { view, sees } = await openView(forest);
  await view.getByRole('searchbox').fill('tree 7.55.99');
  await view.getByText('Tree 7.55.99').click();
  await view.getByRole('searchbox').fill('tree 1.1.1');
  await sees('1 selected, 1 of them hidden');
  await view.getByRole('searchbox').fill('');
  await sees('Tree 7.55.98');
  const [row, frame] = await Promise.all(
    [view.getByRole('treeitem', { selected: true }), view.getByRole('tree')].map((each) => each.boundingBox()),
  );
  expect(row.y >= frame.y && row.y + row.height <= frame.y + frame.height).toBe(true);
});

test('selecting all after a search takes the matches, and not the folders around them', async () => {
  const { view, sees, press, told } = await openView(forest);
  await view.getByRole('searchbox').fill('tree 7.55.99');
  await sees('1 match');
  await view.getByRole('tree').focus();
  await press('Control+a');
  await told('Model context').toBe(
    'The person has searched the tree for "tree 7.55.99", and found 1 match.\n' +
      'The person selected 1 node in the tree:\n- Zone 7 / Grove 7.55 / Tree 7.55.99',
  );
});

test('a closed parent stays closed when a refresh moves a selected node into it', async () => {
  const cup = { id: 1, label: 'Cup' };
  const rocks = many(50, (index) => ({ label: `Rock ${index}` }));
  const shed = (...more) => ({ label: 'Shed', children: [...rocks, ...more] });
  const { view, turnTo, got } = await openActing(RichContent.tree([cup, shed()]), [{ label: 'Use', tool: 'use' }]);
  await view.getByText('Cup').click();
  await turnTo(RichContent.tree([shed(cup), { label: 'Camera' }]));
  expect(await view.getByRole('treeitem').allTextContents()).toEqual(['Shed', 'Camera']);
  expect(await got()).toEqual([{ ...cup, path: ['Shed', 'Cup'] }]);
});
