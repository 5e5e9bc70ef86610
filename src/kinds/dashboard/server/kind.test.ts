import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { call, connect, handleOf, textOf } from '../../../../test/support/connect.ts';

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
