import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, summarize } from '../../test/support/content.ts';

const names = ['Big Film', 'Château, Nuit'];
const records = many(400, (id) => ({ id, project: names[id % 2] }));
const encoding = { x: { field: 'project' }, y: { aggregate: 'count' } };

test.each([
  ['table', RichContent.table(records)],
  ['chart', RichContent.chart({ data: { values: records }, mark: 'bar', encoding })],
  ['form', RichContent.form({ type: 'object', properties: { project: { enum: names } } })],
])('a value with a comma reads as one in the summary of a %s', async (_, rich) => {
  expect(await summarize(rich, 1_800)).toContain('Big Film, "Château, Nuit"');
});
