import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonical } from './canonical.ts';
import { segmentSplitter } from './segments.ts';
import { thoroughSplitter } from './sequence.ts';
import { parseTemplate } from './syntax.ts';

test.each([
  ['x://frame-{n}.png', 'x://frame-1.png.png', ['1.png']],
  ['x://{name}.{extension}/{id}', 'x://a.tar.gz/7', ['a.tar', 'gz', '7']],
  ['x://{owner}/{+path}.json', 'x://a/b/c.json', ['a', 'b/c']],
  ['x://frame-{n}.png', 'x://frame-1/2.png', undefined],
  ['x://ab{n}ba', 'x://aba', undefined],
])('%s is matched against %s the quick way', (template, uri, values) => {
  const split = segmentSplitter(parseTemplate(template), () => expect.unreachable());
  expect(split(uri)?.map(({ text }) => text)).toEqual(values);
});

test('the quick way gives what the thorough one does', () => {
  // The low half of this emoji is what an escaped slash becomes.
  const text = fc.array(fc.constantFrom('a', 'a', '.', '-', ':', ',', '%2F', '%F0%9F%90%AF', '/', '?', '#'), {
    maxLength: 3,
  });
  const piece = fc.record({ literal: text, symbol: fc.constantFrom('', '', '', '', '+'), value: text });
  let matched = 0;
  const property = fc.property(fc.array(piece, { maxLength: 4 }), text, (given, ending) => {
    const written = (each) =>
      given.map((one, index) => one.literal.join('') + each(one, index)).join('') + ending.join('');
    const pieces = parseTemplate(`x:${written(({ symbol }, index) => `{${symbol}v${index}}`)}`);
    const thorough = thoroughSplitter(pieces);
    const quick = segmentSplitter(pieces, thorough);
    if (!quick) return;
    const uri = canonical(`x:${written(({ value }) => value.join(''))}`);
    for (const each of [uri, uri.slice(0, -1), `${uri}a`]) expect(quick(each)).toEqual(thorough(each));
    if (quick(uri)?.length > 1) matched++;
  });
  fc.assert(property, { seed: 1, numRuns: 20_000 });
  expect(matched).toBeGreaterThan(1_000);
});
