import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonical } from './canonical.ts';
import { fullMatcher } from './full-match.ts';
import { quickMatcher } from './quick-match.ts';
import { parseTemplate } from './syntax.ts';

test.each([
  ['x://frame-{n}.png', 'x://frame-1.png.png', ['1.png']],
  ['x://{name}.{extension}/{id}', 'x://a.tar.gz/7', ['a.tar', 'gz', '7']],
  ['x://{owner}/{+path}.json', 'x://a/b/c.json', ['a', 'b/c']],
  ['x://{user}/{name}{.extension}', 'x://a@b/c.tar.gz', ['a@b', 'c.tar', 'gz']],
  ['x://root{/segments*}{/file}', 'x://root/a/b/c', ['a/b', 'c']],
  ['x://root{/segments*}', 'x://root/a,b/c@d', ['a,b/c@d']],
  ['x://{+folder}/frames/{n}', 'x://a/frames/b/frames/17', ['a/frames/b', '17']],
  ['x://{+a}/{+b}/end/{c}', 'x://a/b/c/d', undefined],
  ['x://frame-{n}.png', 'x://frame-1/2.png', undefined],
  ['x://ab{n}ba', 'x://aba', undefined],
])('%s is matched against %s the quick way', (template, uri, values) => {
  const split = quickMatcher(parseTemplate(template), () => expect.unreachable());
  expect(split(uri)?.map(({ text }) => text)).toEqual(values);
});

test('the quick way gives what the full one does', () => {
  // The low half of this emoji is what an escaped slash becomes.
  const text = fc.array(fc.constantFrom('a', 'a', '.', '-', ':', ',', '=', '%2F', '%F0%9F%90%AF', '/', '?', '#'), {
    maxLength: 3,
  });
  const symbol = fc.constantFrom('', '', '', '+', '.', '/', '#');
  const piece = fc.record({ literal: text, symbol, modifier: fc.constantFrom('', '', '*'), value: text });
  let matched = 0;
  const property = fc.property(fc.array(piece, { maxLength: 4 }), text, (given, ending) => {
    const written = (each) =>
      given.map((one, index) => one.literal.join('') + each(one, index)).join('') + ending.join('');
    const pieces = parseTemplate(`x:${written(({ symbol, modifier }, index) => `{${symbol}v${index}${modifier}}`)}`);
    const full = fullMatcher(pieces);
    const quick = quickMatcher(pieces, full);
    const uri = canonical(`x:${written(({ symbol, value }) => symbol.replace('+', '') + value.join(''))}`);
    for (const each of [uri, uri.slice(0, -1), `${uri}a`]) expect(quick(each)).toEqual(full(each));
    if (quickMatcher(pieces, () => undefined)(uri)?.length > 1) matched++;
  });
  fc.assert(property, { seed: 1, numRuns: 20_000 });
  expect(matched).toBeGreaterThan(1_000);
});
