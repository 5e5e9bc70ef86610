import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { pngRenderer } from 'mcp-vitrine/png';
import { expect, test, vi } from 'vitest';
import { APPS, call, connect, listen } from '../../test/support/connect.ts';
import { scratchFolder } from '../../test/support/scratch.ts';

const bars = {
  data: { values: 'a,b\nx,1\ny,2', format: { type: 'csv' } },
  mark: 'bar',
  encoding: { x: { field: 'a' }, y: { field: 'b', type: 'quantitative' } },
};

function share(png, test) {
  const { data, width, height } = decode(png);
  let found = 0;
  for (let at = 0; at < data.length; at += 4) found += test(data[at], data[at + 1], data[at + 2]);
  return found / (width * height);
}
const blue = (png) => share(png, (red, green, blue) => red === 0 && green === 0x72 && blue === 0xb2);

async function blocks(spec, { capabilities, renderChart = pngRenderer(), onError } = {}) {
  const vitrine = new Vitrine({ renderChart, onError });
  vitrine.registerTool('a', {}, () => RichContent.chart(spec));
  return (await call(await connect(vitrine, { capabilities }), 'a')).content;
}

test('a client without MCP Apps gets the chart as a PNG, with its bars and its text', async () => {
  const [, image] = await blocks({ ...bars, title: { text: 'Hello', color: '#ff0000' } });
  const png = Buffer.from(image.data, 'base64');
  expect(blue(png)).toBeGreaterThan(0.3);
  expect(share(png, (red, green) => red > 200 && green < 60)).toBeGreaterThan(0);
});

test('a chart with links is drawn', async () => {
  const [, image] = await blocks({ ...bars, mark: { type: 'bar', href: 'https://example.org/' } });
  expect(blue(Buffer.from(image.data, 'base64'))).toBeGreaterThan(0.3);
});

test('a client with MCP Apps, or a Chart.js chart, gets none', async () => {
  expect(await blocks(bars, { capabilities: APPS })).toHaveLength(1);
  expect(await blocks({ type: 'bar', data: { datasets: [] } })).toHaveLength(1);
});

test('without a font it says so, and the call still succeeds', async () => {
  const onError = vi.fn();
  expect(await blocks(bars, { renderChart: pngRenderer({ fontFiles: [] }), onError })).toHaveLength(1);
  expect(onError.mock.calls[0][0].message).toContain('found no font');
});

test('a spec reads no file and no URL, even if it gets past the constructor', async () => {
  const folder = await scratchFolder();
  const render = pngRenderer();
  const served = vi.fn((_, response) => response.end('[{"a":"x","b":1}]'));
  await writeFile(join(folder, 'rows.json'), '[{"a":"x","b":1}]');
  await writeFile(join(folder, 'bars.png'), await render(bars));
  for (const url of [`file://${folder}/rows.json`, await listen(served)])
    expect(blue(await render({ ...bars, data: { url } }))).toBe(0);
  const picture = {
    data: { values: [{}] },
    mark: { type: 'image', url: join(folder, 'bars.png'), width: 200, height: 200 },
  };
  expect(blue(await render(picture))).toBe(0);
  expect(served).not.toHaveBeenCalled();
});
