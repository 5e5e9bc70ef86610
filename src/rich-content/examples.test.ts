// What is asked of every kind's examples on the server.

import { RichContent, RichContentKind } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { summarize } from '../../test/support/content.ts';
import { examplesOf, SAMPLES } from '../kinds/example.ts';

for (const kind of Object.values(RichContentKind)) {
  const examples = await examplesOf(kind);

  describe(kind, () => {
    test('has an example for each sample text', () => {
      expect(examples.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(SAMPLES)));
    });

    test.each(examples)('$name survives JSON and is summarised', async ({ content, says }) => {
      const rich = await content();
      const dict = rich.toDict();
      expect(dict.kind).toBe(kind);
      expect(RichContent.fromDict(JSON.parse(JSON.stringify(dict))).toDict()).toEqual(dict);
      for (const words of says) expect(await summarize(rich, 1800)).toContain(words);
      for (const room of [0, 30, 200]) expect((await summarize(rich, room)).length).toBeLessThanOrEqual(room);
    });
  });
}
