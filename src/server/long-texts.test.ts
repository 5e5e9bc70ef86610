// Texts that V8 does not hash. How fast they are answered is in bench/texts.ts.
import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { call, connect, handleOf, textOf } from '../../test/support/connect.ts';

const START = 'x'.repeat(17_000);
const labels = (length) => Array.from({ length }, (_, index) => START + String(index).padStart(3, '0'));

async function serve(content) {
  const vitrine = new Vitrine();
  vitrine.registerTool('make', {}, () => content);
  const client = await connect(vitrine);
  const result = await call(client, 'make');
  const read = (question) => call(client, 'vitrine_read_result', { handle: handleOf(result), ...question });
  return { summary: textOf(result), read: async (question) => textOf(await read(question)) };
}

test('cells that differ only at their ends are sorted, grouped and told apart by those', async () => {
  const ends = ['b', 'a', '', 'B', 'a'];
  const { read } = await serve(RichContent.table(ends.map((end, place) => ({ text: START + end, place }))));
  expect(await read({ sort: { column: 'text' }, columns: ['place'] })).toContain('place\n2\n3\n1\n4\n0');
  const groups = await read({ groupBy: ['text'], aggregate: [{ op: 'count' }] });
  expect(groups.match(/(?<=\| )\d$/gm)).toEqual(['1', '1', '2', '1']);
  expect(groups).toMatch(/case/);
});

const bars = (texts) => ({
  mark: 'bar',
  data: { values: texts.map((text, amount) => ({ text, amount })) },
  encoding: { x: { field: 'text' }, y: { field: 'amount' } },
});
const chartJs = (texts) => ({ type: 'bar', data: { labels: texts, datasets: [{ data: [...texts.keys()] }] } });

test.each([bars, chartJs])(
  'a chart has figures for a few long labels, and says that it has none for many',
  async (specOf) => {
    expect((await serve(RichContent.chart(specOf(labels(30))))).summary).toContain('highest 29');
    expect((await serve(RichContent.chart(specOf(labels(502))))).summary).toContain('no figures for its marks');
  },
);
