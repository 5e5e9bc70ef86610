// Draws each `{ name, spec }` line of the folder's .jsonl files, and checks its summary against the marks.
// `data/…` URLs name files in vega-datasets.
import { readFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { afterAll, expect, test } from 'vitest';
import { z } from 'zod';
import { launchChromium } from '../../scripts/browser.ts';
import { previewOf, show } from '../../scripts/stage.ts';
import { complaintsOf } from '../support/browser.ts';
import { corpusFiles } from '../support/corpus.ts';
import { catchScenegraph, drawnRanges, isAmong, statedRanges } from '../support/drawn-marks.ts';

const cases = corpusFiles(/\.jsonl$/).flatMap((path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    // The folder may hold cases of other sorts too.
    .filter((each) => 'spec' in each),
);

function inlined(_key, value) {
  const [, name, extension] =
    /(?:^|\/)data\/(.+\.(\w+))$/.exec(
      typeof value?.url === 'string' ? value.url : typeof value === 'string' && value.endsWith('.png') ? value : '',
    ) ?? [];
  if (!name) return value;
  const bytes = readFileSync(`node_modules/vega-datasets/data/${name}`);
  if (typeof value === 'string') return `data:image/png;base64,${bytes.toString('base64')}`;
  const { url: _url, format, ...rest } = value;
  return extension === 'json'
    ? { ...rest, format, values: JSON.parse(bytes) }
    : { ...rest, format: { type: extension, ...format }, values: String(bytes) };
}

// One page serves every case, since opening one takes longer than most charts do.
const vitrine = new Vitrine({ timeZone: 'Europe/Berlin' });
vitrine.registerTool('draw', { inputSchema: { index: z.int() } }, ({ index }) =>
  RichContent.chart(JSON.parse(JSON.stringify(cases[index].spec), inlined)),
);
const preview = await previewOf(vitrine.attach(new McpServer({ name: 'corpus', version: '1' })));
const browser = await launchChromium();
const page = await browser.newPage({ timezoneId: 'America/Los_Angeles' });
await page.addInitScript(catchScenegraph);
const complaints = await complaintsOf(page);
const tally = { summaries: 0, ranges: 0, withNone: 0 };
afterAll(async () => {
  await Promise.all([browser.close(), preview.close()]);
  console.log(
    `Checked ${tally.ranges} pairs of extremes in ${tally.summaries} summaries. ${tally.withNone} more say that they have no figures.`,
  );
});

for (const [index, { name }] of cases.entries()) {
  test(name, async () => {
    complaints.length = 0;
    const view = await show(page, preview.url, 'draw', { args: { index } });
    const drawing = view.locator('.chart-frame :is(svg, canvas), [role="alert"]').first();
    await drawing.waitFor({ state: 'attached', timeout: 100_000 });
    expect([...(await view.getByRole('alert').allInnerTexts()), ...complaints]).toEqual([]);
    const drawn = await drawing.evaluate((marks) => {
      if (marks.tagName === 'svg') return marks.querySelectorAll('.role-mark > *').length;
      const { data } = marks.getContext('2d').getImageData(0, 0, marks.width, marks.height);
      return new Set(new Uint32Array(data.buffer)).size - 1;
    });
    expect(drawn).toBeGreaterThan(0);
    const summary = await page.locator('.model > .output').innerText();
    const [stated, ranges] = [statedRanges(summary), await drawing.evaluate(drawnRanges)];
    expect(summary).not.toContain('could not be drawn');
    expect(
      stated.filter((range) => !isAmong(range, ranges)),
      summary,
    ).toEqual([]);
    expect(stated.length).toBeGreaterThanOrEqual(summary.match(/lowest -?\d/g)?.length ?? 0);
    tally.ranges += stated.length;
    tally.summaries += Math.sign(stated.length);
    tally.withNone += Number(summary.includes('no figures'));
    await view.locator('.chart-frame[tabindex]').focus();
    for (const key of ['End', 'Enter', 'Escape']) await page.keyboard.press(key);
    // A mark that encodes no field has nothing to announce.
    const described = await view.locator('.role-mark > [aria-label]').count();
    if (described > 0) expect(await view.getByRole('status').innerText()).not.toBe('');
    expect(complaints).toEqual([]);
  });
}
