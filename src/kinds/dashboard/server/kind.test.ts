import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { call, connect, handleOf, textOf } from '../../../../test/support/connect.ts';
import { gridOf, summarize } from '../../../../test/support/content.ts';

test("the model's list of parts has a chart's title, as it has any other", async () => {
  const parts = [
    RichContent.chart({ title: 'Bars', data: { values: [] }, mark: 'bar' }),
    RichContent.tree([], { title: 'Scene' }),
    RichContent.markdown('Notes'),
  ];
  const vitrine = new Vitrine();
  vitrine.registerTool('overview', {}, () => RichContent.dashboard(parts));
  const client = await connect(vitrine);
  const handle = handleOf(await call(client, 'overview'));
  expect(textOf(await call(client, 'vitrine_read_result', { handle }))).toContain(
    'part | kind | title\n0 | chart | Bars\n1 | tree | Scene\n2 | markdown | \n',
  );
});

test('tabs are named by their titles, else by what the parts are, and no two have one name', async () => {
  const table = (title) => RichContent.table([{ a: 1 }], { title });
  const parts = [
    table('Sales'),
    table(),
    table(' '),
    table('Table 1'),
    RichContent.markdown('## Read **this**\nText'),
    RichContent.markdown('Text'),
    RichContent.form({ type: 'object', title: 'Settings', properties: {} }),
    RichContent.json(1),
  ];
  const tabs = RichContent.fromDict({ kind: 'dashboard', components: parts, layout: 'tabs' });
  expect(tabs.toDict().layout).toBe('tabs');
  const names = (await gridOf(tabs)).rows.map(([, , name]) => name);
  expect(names).toEqual(['Sales', 'Table 2', 'Table 3', 'Table 1', 'Read this', 'Notes', 'Settings', 'JSON']);
  const summary = await summarize(tabs, 1_700);
  expect(summary).toMatch(/^Dashboard: 8 parts in tabs\. The person sees one at a time, starting with part 0\.\n/);
  expect(summary).toContain('\nPart 0: Table "Sales"');
  expect(summary).toContain('\nPart 5 (tab "Notes"): ');
});

test('a layout that is not known is refused', () => {
  expect(() => RichContent.dashboard([], { layout: 'rows' })).toThrow(
    'Invalid dashboard: expected "grid" or "tabs", got "rows" (at layout)',
  );
});
