// An author's script is run, confined and blamed through parts of the platform that differ between engines.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { addKanban } from '../../examples/demo/kanban.ts';
import { openView } from './view.ts';

export function testOwnKinds(browser) {
  test("the demo's board draws, calls a tool, and gives an action its selection", async () => {
    const cards = [{ id: 1, title: 'Rig the gulls', column: 'To do', due: '2027-01-22' }];
    const make = (kanban) =>
      kanban({ columns: ['To do', 'Done'], cards, moveTool: 'move' }).withActions([{ label: 'Use', tool: 'use' }]);
    const view = await openView(browser, make, { prepare: addKanban, tools: ['move', 'use'] });
    await view.sees('Jan 22, 2027');
    await view.click('button', '→');
    await view.click('label', 'Rig the gulls');
    await view.click('button', 'Use');
    await expect.poll(() => view.calls).toEqual([{ id: 1, column: 'Done' }, { selection: cards }]);
    expect(await view.run(() => getComputedStyle(document.querySelector('.kanban li')).cursor)).toBe('grab');
    expect(await view.misfit()).toEqual({ overflow: 0, scrollBars: 0 });
  });

  test.each([
    ['a listener', /failed: (No one|This browser tells only its console why\.)$/],
    ['a promise', /failed: No one$/],
  ])("the error of %s shows in its own part, and the page's classes stay out", async (how, message) => {
    const script = (element, [name, how]) => {
      element.append(Object.assign(document.createElement('button'), { textContent: name, className: 'row' }));
      element.onclick = () => {
        if (how === 'a listener') throw new Error(`No ${name}`);
        return Promise.reject(new Error(`No ${name}`));
      };
    };
    const prepare = (vitrine) => vitrine.kind('own', { schema: z.any(), summarize: String, script });
    const make = (own) => RichContent.dashboard([own(['one', how]), own(['two', how])]);
    const view = await openView(browser, make, { prepare });
    await view.click('button', 'one');
    await expect.poll(() => view.texts('.dashboard-cell')).toEqual([expect.stringMatching(message), 'two']);
    expect(await view.run(() => getComputedStyle(document.querySelector('button.row')).display)).toBe('inline-block');
    expect(await view.takeComplaints()).toHaveLength(1);
  });
}
