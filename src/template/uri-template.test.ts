import { type } from 'arktype';
import fc from 'fast-check';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { uriTemplate } from './uri-template.ts';
import { InvalidVarsError } from './vars.ts';

const vars = (template, uri) => uriTemplate(template).match(uri);

test.each([
  ['shop://items{?page,size}', 'shop://items?size=5', { size: '5' }],
  ['shop://items{?page,size}', 'shop://items', {}],
  ['shop://items{?page,size}', 'shop://items?', {}],
  ['shop://items{?page,size}', 'shop://items?size=5&utm=100%&page=a+b', { page: 'a+b', size: '5' }],
  ['shop://items{?page}', 'shop://items?page=1&page=2', { page: '1' }],
  ['shop://items{?page}', 'shop://items?page', { page: '' }],
  ['shop://items{?page}', 'shop://items?page=%zz', undefined],
  ['shop://items{?page}', 'shop://itemsx?page=1', undefined],
  ['shop://items{?state}', 'shop://items?state=open#top', { state: 'open' }],
  ['shop://items{?url}', 'shop://items?url=https://a/b?c=d', { url: 'https://a/b?c=d' }],
  ['shop://items{?a}{&b}', 'shop://items?b=2&a=1', { a: '1', b: '2' }],
  ['shop://items{?a}{&b}', 'shop://items?b=2', { b: '2' }],
  ['shop://items?v=1&q={q}{&n}', 'shop://items?n=3&q=a/b&v=1', { q: 'a/b', n: '3' }],
  ['shop://items?v=1{&n}', 'shop://items?v=2', undefined],
  ['shop://items{?tag*}', 'shop://items?tag=a&utm=1&tag=b', { tag: ['a', 'b'] }],
  ['shop://items{?id,rest*}', 'shop://items?b=1&id=7&a=2', { id: '7', rest: { b: '1', a: '2' } }],
  ['shop://items{?q:2}', 'shop://items?q=abc', undefined],
  ['u://p/{id}', 'u://p/na%C3%AFve', { id: 'naïve' }],
  ['u://p/{id}', 'u://p/naïve', { id: 'naïve' }],
  ['u://p/{id}', 'u://p/a@b.org', { id: 'a@b.org' }],
  ['u://p/{id}', 'u://p/%2520', { id: '%20' }],
  ['u://p/{id}', 'u://p/a%2Fb', { id: 'a/b' }],
  ['u://p/{id}', 'u://p/7#top', { id: '7' }],
  ['u://p/{id}', 'u://p/a/b', undefined],
  ['u://p/{id}', 'u://p/7?x=1', undefined],
  ['u://p/{id}', 'u://p/%zz', undefined],
  ['u://p/{id}', 'u://p/%FF', undefined],
  ['u://p/{id}', 'u://p/\udc2f', undefined],
  ['u://p/{id}.json', 'u://p/7-json', undefined],
  ['u://p/{id}.json', 'u://p/a@b.c.json', { id: 'a@b.c' }],
  ['u://p/résumé/{id}', 'u://p/résumé/1', { id: '1' }],
  ['u://p/résumé/{id}', 'u://p/r%c3%a9sum%C3%A9/1', { id: '1' }],
  ['u://p/r%C3%A9sum%C3%A9/{id}', 'u://p/résumé/1', { id: '1' }],
  ['u://p/{id,fmt}', 'u://p/7,csv', { id: '7', fmt: 'csv' }],
  ['u://p/{name}{.ext}', 'u://p/a.tar.gz', { name: 'a.tar', ext: 'gz' }],
  ['u://p{/dirs*}{/file}', 'u://p/a/b/c', { dirs: ['a', 'b'], file: 'c' }],
  ['u://p/{+path}{?v}', 'u://p/a/b?v=1', { path: 'a/b', v: '1' }],
  ['u://p/{+path}', 'u://p/a%2Fb/c%20d', { path: 'a%2Fb/c d' }],
  ['u://p/{a:2}{b}', 'u://p/😀😀😀', { a: '😀😀', b: '😀' }],
  ['u://p/{a:2}', 'u://p/abc', undefined],
  ['u://p/{id:1}/{id}', 'u://p/a/abc', { id: 'abc' }],
  ['u://p/{id:1}/{id}', 'u://p/x/abc', undefined],
  ['u://p/{id}/{id}', 'u://p/a/b', undefined],
  ['u://p{;a*,b*}', 'u://p;b=1;b=2', { b: ['1', '2'] }],
  ['u://p{;x,xy}', 'u://p;xy=1', { xy: '1' }],
  ['u://p{.keys*}', 'u://p.a=1.5.b=2', { keys: { a: '1.5', b: '2' } }],
])('%s with %s', (template, uri, values) => {
  expect(vars(template, uri)?.toJSON()).toEqual(values);
});

test.each([
  ['a{b', 3],
  ['a}', 1],
  ['{}', 1],
  ['{a b}', 2],
  ['{=a}', 1],
  ['{a:0}', 2],
  ['{a:10000}', 2],
  ['{a:2*}', 4],
  ['{a..b}', 2],
  ['{a,}', 3],
  ['a b', 1],
  ['a%2', 1],
  ['a%FF', 1],
  ['{a}'.repeat(129), 385],
  ['a'.repeat(8193), 8192],
])('malformed template %#: refused with its position', (template, position) => {
  expect(() => uriTemplate(template)).toThrow(`at position ${position}:`);
});

test.each([
  ['{x}', { x: "'()*!" }, '%27%28%29%2A%21'],
  ['{+x}', { x: '<"% %C3%A9[]\n' }, '%3C%22%25%20%C3%A9[]%0A'],
  ['{;a,b*}', { a: ['', 'x'], b: { k: '' } }, ';a=,x;k'],
  ['é{#x}{#y}', { x: '' }, '%C3%A9#'],
  ['{constructor}{?n}', { n: 0 }, '?n=0'],
])('expands %s', (template, values, uri) => {
  expect(uriTemplate(template).expand(values)).toBe(uri);
});

test('a prefix cannot be taken of a list or map', () => {
  expect(() => uriTemplate('{x:1}').expand({ x: { a: 'b' } })).toThrow('Cannot expand "{x:1}"');
});

test('64 KiB is the longest URI', () => {
  expect(vars('{id}', 'a'.repeat(65_536))).toBeDefined();
  expect(vars('{id}', 'a'.repeat(65_537))).toBeUndefined();
});

// A backtracking matcher would not finish these within the test's time-out.
test.each([
  ['x://{+a}/{+b}/{+c}/{+d}/end/{e}', `x://${'/'.repeat(65_000)}`],
  ['x://{a}{b}{c}{d:9999}{e*}', `x://${'a'.repeat(65_000)}/`],
  ['x://{.a*}{.b*}{;c*}{;d*}', `x://${'.a=;'.repeat(16_000)}/`],
])('%s refuses a long near miss', (template, uri) => {
  expect(vars(template, uri)).toBeUndefined();
});

describe('Vars', () => {
  const found = vars('x://{plain}/{empty}{/items*}{?absent,pairs,rest*}', 'x://1,2%2C3//a/b?pairs=k,v&__proto__=p');

  test('get, lookup and has tell absent from empty', () => {
    const names = ['plain', 'empty', 'items', 'absent'];
    expect(names.map((name) => found.get(name))).toEqual(['1,2,3', '', '', '']);
    expect(names.map((name) => found.lookup(name))).toEqual(['1,2,3', '', '', undefined]);
    expect(names.map((name) => found.has(name))).toEqual([true, true, true, false]);
  });

  test('list and map', () => {
    expect(['plain', 'items', 'absent'].map((name) => found.list(name))).toEqual([['1', '2,3'], ['a', 'b'], []]);
    expect([found.map('pairs'), found.map('absent')]).toEqual([{ k: 'v' }, {}]);
    expect(Object.entries(found.map('rest'))).toEqual([['__proto__', 'p']]);
    expect(() => found.map('items')).toThrow(InvalidVarsError);
  });

  test('a reserved variable is decoded once', () => {
    expect(vars('{+path}', 'a%2Fb%2520').get('path')).toBe('a/b%20');
  });

  test('int takes safe base-10 integers only', () => {
    const int = (text) => vars('x{?n}', text === undefined ? 'x' : `x?n=${text}`).int('n');
    expect(['7', '-7', '007', '-0', '9007199254740991'].map(int)).toEqual([7, -7, 7, 0, Number.MAX_SAFE_INTEGER]);
    for (const text of [undefined, '', '1.5', '1e3', '0x10', '12abc', '%201', '1%0A', '9007199254740992']) {
      expect(() => int(text)).toThrow(expect.objectContaining({ name: 'InvalidVarsError', variable: 'n' }));
    }
  });

  test.each([
    ['Zod', z.object({ n: z.coerce.number() })],
    ['Valibot', v.object({ n: v.pipe(v.string(), v.decimal(), v.transform(Number)) })],
    ['ArkType', type({ n: 'string.numeric.parse' })],
  ])('parse with %s', (_, schema) => {
    expect(vars('{n}', '12').parse(schema)).toEqual({ n: 12 });
    expect(() => vars('{n}', 'x').parse(schema)).toThrow(expect.objectContaining({ variable: 'n' }));
  });

  test('parse refuses an asynchronous schema', () => {
    expect(() => found.parse(z.any().refine(async () => true))).toThrow('synchronous');
  });
});

describe('properties', () => {
  const text = fc.oneof(
    // No hexadecimal digits: after `%` they would make bytes that are not UTF-8, which never match.
    fc.string({ unit: fc.constantFrom(..."xyZ-._~/?#&=;,:@+'% é😀", '%2F'), maxLength: 5 }),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const map = fc.dictionary(fc.constantFrom('k', 'l m', 'é/', 'n='), text, { maxKeys: 3, noNullPrototype: true });
  const variable = fc.oneof(
    fc.tuple(fc.constantFrom('', '*'), fc.oneof(text, fc.array(text, { maxLength: 3 }), map, fc.constant(undefined))),
    fc.tuple(fc.constantFrom(':1', ':3'), fc.option(text.filter((value) => !value.includes('%2F')))),
  );
  const expression = (operators) =>
    fc.tuple(fc.constantFrom(...operators), fc.array(variable, { minLength: 1, maxLength: 3 }));

  function assemble(expressions, literals) {
    const values = {};
    const template = expressions.map(([operator, variables], outer) => {
      const list = variables.map(([modifier, value], inner) => {
        values[`v${outer}${inner}`] = value;
        return `v${outer}${inner}${modifier}`;
      });
      return `${literals[outer] ?? ''}{${operator}${list}}`;
    });
    return [uriTemplate(`x://${template.join('')}`), values];
  }

  test('whatever is expanded matches', () => {
    const expressions = fc.array(expression(['', ...'+#./;?&']), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(expressions, fc.array(fc.constantFrom('', '/', '-', 'é', '.x')), (parts, literals) => {
        const [template, values] = assemble(parts, literals);
        const uri = template.expand(values);
        expect(template.match(uri), `${template} ${uri}`).toBeDefined();
      }),
      { seed: 6570, numRuns: 3000 },
    );
  });

  test('what matches expands back to the same URI', () => {
    // Two exploded maps in a row can repeat a key, which one map cannot give back.
    const oneMap = (parts) =>
      parts
        .flatMap(([, variables]) => variables)
        .filter(([modifier, value]) => modifier === '*' && value?.constructor === Object).length < 2;
    const path = fc.array(expression(['', ...'./;']), { maxLength: 3 });
    const expressions = fc.tuple(path, expression('?&#+')).map(([parts, last]) => [...parts, last]);
    fc.assert(
      fc.property(expressions.filter(oneMap), fc.array(fc.constantFrom('', '/', '-', 'é')), (parts, literals) => {
        // Without a delimiter after it, the last name of `{;list*}` would run on into what follows.
        const delimited = parts.map((_, index) => (parts[index - 1]?.[0] === ';' ? '/' : literals[index]));
        const [template, values] = assemble(parts, delimited);
        const uri = template.expand(values);
        expect(template.expand(template.match(uri).toJSON()), `${template}`).toBe(uri);
      }),
      { seed: 6570, numRuns: 3000 },
    );
  });

  test('any text is a template or a SyntaxError, and any URI matches or does not', () => {
    const noise = (marks) => fc.string({ unit: fc.constantFrom(...marks), maxLength: 12 });
    const templates = noise(['{', '}', '{a}', '{+b}', '{?c*}', '{;d}', '{/e*,a:1}', ...'a/?#&=%,*:']);
    let matched = 0;
    fc.assert(
      fc.property(templates, noise([...'a/?#&=%,;\ud800', '%2F', '__proto__']), (source, uri) => {
        let template: ReturnType<typeof uriTemplate>;
        try {
          template = uriTemplate(source);
        } catch (error) {
          return void expect(error).toBeInstanceOf(SyntaxError);
        }
        const found = template.match(uri);
        if (found) expect(Object.getPrototypeOf(found.toJSON()), String(++matched)).toBe(Object.prototype);
      }),
      { seed: 2, numRuns: 10_000 },
    );
    expect(matched).toBeGreaterThan(100);
  });
});
