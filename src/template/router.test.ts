import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { TemplateRouter } from './router.ts';
import { CompiledTemplate } from './uri-template.ts';

function routerOf(templates) {
  const router = new TemplateRouter();
  for (const template of templates) router.add(new CompiledTemplate(template), template);
  return router;
}

test.each([
  ['x://a/meta', 'x://{id}/meta', 'x://{id}/{part}'],
  ['x://f/a', 'x://f/{id}', 'x://f/{+path}'],
  ['x://f/a', 'x://f/{id}', 'x://f/{ids*}'],
  ['x://f/a.json', 'x://f/{id}.json', 'x://f/{id}'],
  ['x://f?b=1', 'x://f{?b}', 'x://f{?a}'],
  ['x://f/a', 'x://f/{id}', 'x://f/{id}{?a}'],
  ['x://f/a', 'x://f/{a}', 'x://f/{b}'],
])('%s goes to %s before %s, in either order', (uri, winner, loser) => {
  expect(routerOf([loser]).match(uri).value).toBe(loser);
  expect(routerOf([winner, loser]).match(uri).value).toBe(winner);
  expect(routerOf([loser, winner]).match(uri).value).toBe(winner);
});

test.each([
  ['x://{tenant}/kindN/{id}', 'x://t/kind17/1'],
  ['x://{+path}/kindN{?q}', 'x://a/b/kind17?q=1'],
  ['urn:{tenant}:kindN-{id}', 'urn:t:kind17-1'],
  ['x://items?type=kindN{&q}', 'x://items?q=1&type=kind17'],
])('among 2,000 like %s only a few are tried', (pattern, uri) => {
  const router = routerOf(Array.from({ length: 2000 }, (_, index) => pattern.replace('N', index)));
  const tries = vi.spyOn(CompiledTemplate.prototype, 'matchCanonical');
  expect(router.match(uri).value).toBe(pattern.replace('N', 17));
  expect(tries.mock.calls.length).toBeLessThan(6);
  tries.mockRestore();
});

test('a removed route is gone', () => {
  const router = routerOf(['x://{+any}']);
  const remove = router.add(new CompiledTemplate('x://a/{id}'), 'narrow');
  remove();
  remove();
  expect(router.match('x://a/1').value).toBe('x://{+any}');
});

test('the index never hides a match', () => {
  const join = (units) => fc.array(fc.constantFrom(...units), { maxLength: 5 }).map((parts) => parts.join(''));
  const template = join([...'ab/.?é', '%2F', '{x}', '{/y}', '{+z}', '{?q}', '{.e}']);
  fc.assert(
    fc.property(template, join([...'ab/.?#é', '%2F', '%C3%A9', 'q=']), (source, uri) => {
      expect(Boolean(routerOf([source]).match(uri))).toBe(Boolean(new CompiledTemplate(source).match(uri)));
    }),
    { seed: 3, numRuns: 10_000 },
  );
});
