// Runs case files in the format of github.com/uri-templates/uritemplate-test.
import { readFileSync } from 'node:fs';
import { uriTemplate } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { corpusFiles } from '../support/corpus.ts';

const groups = corpusFiles(/\.json$/).flatMap((path) => Object.entries(JSON.parse(readFileSync(path, 'utf8'))));

for (const [group, { variables, testcases }] of groups.filter(([, group]) => group?.testcases)) {
  for (const [source, expected] of testcases) {
    test(`${group}: ${source}`, () => {
      if (expected === false) {
        // A prefix on a map is the one fault that only the values show.
        const prefixed = [...source.matchAll(/(\w+):[1-9]\d{0,3}[,}]/g)].map(([, name]) => variables[name]);
        if (prefixed.some((value) => typeof value === 'object')) {
          expect(() => uriTemplate(source).expand(variables)).toThrow('Cannot expand');
        } else expect(() => uriTemplate(source)).toThrow(/at position \d+/);
        return;
      }
      const template = uriTemplate(source);
      const uris = [expected].flat();
      expect(uris).toContain(template.expand(variables));
      for (const uri of uris) expect(uris).toContain(template.expand(template.match(uri).toJSON()));
    });
  }
}
