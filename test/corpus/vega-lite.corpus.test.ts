// Draws each `{ name, spec }` line of the folder's .jsonl files. `data/…` URLs name files in vega-datasets.
import { readFileSync } from 'node:fs';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { openView } from '../support/browser.ts';
import { corpusFiles } from '../support/corpus.ts';

const cases = corpusFiles(/\.jsonl$/).flatMap((path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line)),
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

for (const { name, spec } of cases) {
  test(name, async () => {
    const { view } = await openView(() => RichContent.chart(JSON.parse(JSON.stringify(spec), inlined)), {
      wait: false,
    });
    await view.locator('.chart-frame .marks, [role="alert"]').first().waitFor({ timeout: 100_000 });
    expect(await view.getByRole('alert').allInnerTexts()).toEqual([]);
    const drawn = await view.locator('.marks').evaluate((marks) => {
      if (marks.tagName === 'svg') return marks.querySelectorAll('.role-mark > *').length;
      return (
        new Set(new Uint32Array(marks.getContext('2d').getImageData(0, 0, marks.width, marks.height).data.buffer))
          .size - 1
      );
    });
    expect(drawn).toBeGreaterThan(0);
  });
}
